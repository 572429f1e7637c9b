"""Lock-outs, forgotten passwords, and how long a login lasts."""

import time
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.factories import PASSWORD


def log_in(referee, password):
    typed = {"username": referee.username, "password": password}
    return Client().post(reverse("login"), typed).status_code


@pytest.fixture
def locked_out(referee):
    for _ in range(6):
        log_in(referee, "guess")
    assert log_in(referee, PASSWORD) == 429
    return referee


def test_trying_again_does_not_restart_the_lock(locked_out):
    for status in (429, 302):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=6))
        assert log_in(locked_out, PASSWORD) == status


def test_changepassword_lifts_the_lock(locked_out, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: "a-new-causeway")
    call_command("changepassword", locked_out.username)
    assert log_in(locked_out, "a-new-causeway") == 302


@pytest.mark.parametrize("name", [(), ("nobody",)])
def test_changepassword_lists_the_accounts(referee, name):
    with pytest.raises(CommandError, match=f"The accounts are: {referee.username}\n"):
        call_command("changepassword", *name)


def test_a_login_in_weekly_use_lasts_and_an_unused_one_does_not(owner, monkeypatch):
    def visit_after(days):
        wall, clock = timezone.now() + timedelta(days), time.time() + days * 86400
        monkeypatch.setattr(timezone, "now", lambda: wall)
        monkeypatch.setattr(time, "time", lambda: clock)
        return owner.get(reverse("campaigns"))

    for _ in range(20):
        assert settings.SESSION_COOKIE_NAME in visit_after(7).cookies
    expiry = Session.objects.get().expire_date
    assert visit_after(0.5).status_code == 200
    assert Session.objects.get().expire_date == expiry  # most pages write nothing
    assert visit_after(91).status_code == 302
