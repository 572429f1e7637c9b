"""Reminders that repeat."""

import pytest
from django.urls import reverse

from tests.campaign.time.war import edit, home, let_pass, lines, preview, take_time_back
from tests.table import submit, text_of


@pytest.fixture
def market(owner, dated):
    typed = {"text": "Market day", "day": "Day 3", "every": "4"}
    submit(owner, reverse("add", args=[dated.pk, "reminders"]), typed)
    return dated.reminders.get()


def next_day(reminder):
    reminder.refresh_from_db()
    return None if reminder.done else reminder.day


def test_it_comes_up_each_time_and_goes_back_with_the_days(owner, dated, market):
    assert home(owner, dated).count("Market day") == 1
    assert lines(preview(owner, dated, 10)) == ["Market day"] * 3
    let_pass(owner, dated, 10)
    assert next_day(market) == 15
    told = text_of(owner.get(reverse("history", args=[dated.pk])))
    assert "Reminder: Market day (next on Day 15)" in told
    take_time_back(owner, dated)
    assert next_day(market) == 3


def test_one_that_is_put_off_keeps_to_its_own_days(owner, dated, market):
    let_pass(owner, dated, 7, {f"keep-reminder-{market.pk}-7": None})
    assert next_day(market) == 7
    let_pass(owner, dated, 1)
    assert next_day(market) == 11


def test_deleting_it_ends_it_for_good(owner, dated, market):
    let_pass(owner, dated, 3)
    edit(owner, "reminders", market, delete="")
    take_time_back(owner, dated)
    assert lines(preview(owner, dated, 30)) == []


@pytest.mark.parametrize("every", ["0", "-1", "1001", "weekly"])
def test_a_bad_repeat_is_refused(owner, market, every):
    assert "from 1 to 1,000" in text_of(edit(owner, "reminders", market, every=every))
