"""Every form in the route table: sent stale, twice at once, and again with other contents."""

import json
from concurrent.futures import ThreadPoolExecutor
from html import escape
from threading import Barrier

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client

from battles.backup.write import write
from campaign.models import Campaign
from tests import factories
from tests.forms import form_of, send
from tests.routes import every_route
from tests.table import form_data, rolled_back, text_of

ACCOUNTS = ("login", "join", "welcome", "password", "delete_campaign")
TEXT = ("name", "title", "reason", "note", "description", "closing", "coin", "encounters")


def forms(client, campaign):
    for route in every_route(campaign):
        if route.name not in ACCOUNTS and not route.address.startswith("/p/"):
            action, data = form_of(client, route)
            if action:
                yield route, action, data


def rows():
    models = [m for app in ("campaign", "battles") for m in apps.get_app_config(app).get_models()]
    return {m.__name__: m.objects.count() for m in models if m.__name__ != "Receipt"}


def everything():
    return rows(), [write(campaign) for campaign in Campaign.objects.order_by("pk")]


def changed(data, **typed):
    data = data.copy()
    for name, value in typed.items():
        data[name] = value
    return data


def test_a_stale_form_undoes_nothing_and_a_clash_shows_both_values(owner, furnished):
    tried = []
    for route, action, _ in forms(owner, furnished):
        old = form_data(owner.get(route.address))
        boxes = [name for name in TEXT if name in json.loads(old.get("seen", "{}"))]
        if not boxes or route.name in ("add", "army", "copy_army", "ruling"):
            continue
        tried.append(route.name)
        box, theirs, mine = boxes[0], "Theirs\nand more", "Mine\nand more"
        if box in ("name", "title", "coin"):
            theirs, mine = "Theirs", "Mine"
        with rolled_back():
            assert send(owner, action, changed(old, **{box: theirs})).status_code == 302, route
            saved = everything()
            assert send(owner, action, old).status_code == 302, route
            assert everything() == saved, route

            clash = send(owner, action, changed(old, **{box: mine}))
            assert escape(theirs) in clash.text, route
            assert form_data(clash)[box].strip() == mine, route
            assert everything() == saved, route
            assert send(owner, action, changed(form_data(clash), theirs=box)).status_code == 302
            assert everything() == saved, route
            assert send(owner, action, form_data(clash)).status_code == 302
            assert form_data(owner.get(route.address))[box].strip() == mine, route
    assert set(tried) == {
        "edit",
        "edit_calendar",
        "edit_campaign",
        "edit_recap",
        "house_rules",
        "words",
        "step_note",
    }


def test_a_form_sent_again_with_other_contents_is_saved_or_says_why_not(owner, furnished):
    file, saved_twice = write(furnished), []
    for route, action, data in forms(owner, furnished):
        box = next((name for name in (*TEXT, "text") if name in data), None)
        if not box or "once" not in data:
            continue
        with rolled_back():
            send(owner, action, data, file)
            before, again = everything(), changed(data, **{box: f"{data[box]}\n7 levy"})
            if route.name == "import":
                again = changed(
                    form_data(send(owner, action, again)), once=data["once"], confirm=""
                )
            response = send(owner, action, again, file)
            if everything() != before:
                saved_twice.append(route.name)
            else:
                assert response.status_code == 200, route
                assert (
                    'class="wrong"' in response.text
                    or "notice error" in response.text.partition("announcer")[2]
                ), route
                assert "7 levy" in response.text, route
    assert {"add", "campaigns", "import", "set_up", "pay", "rematch"} <= set(saved_twice)


@pytest.mark.django_db(transaction=True)
def test_a_form_sent_twice_at_once_is_saved_once(owner, referee, furnished):
    def at_once(action, data):
        def one(_):
            client = Client()
            client.cookies = owner.cookies
            start.wait()
            try:
                return send(client, action, data, file)
            finally:
                connection.close()

        start = Barrier(2)
        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(one, range(2)))

    file, made = write(factories.campaign_of(referee, "A copy")), set()
    # Those that change the least come first, so that the later ones still find what they need.
    last = ("change_unit", "take_back_posting", "delete_session", "report")
    for route in sorted(every_route(furnished), key=lambda r: r.name in last):
        if route.name in ACCOUNTS or route.address.startswith("/p/") or route.name == "report":
            continue
        action, data = form_of(owner, route)
        if not action:
            continue
        before = rows()
        with rolled_back():
            status, once = send(owner, action, data, file).status_code, rows()
        responses = at_once(action, data)
        if "revision" not in data or "once" in data:  # or else the dice decide how many rows
            assert rows() == once, route
        assert [each.status_code for each in responses] == [status] * 2, route
        if once != before:
            made.add(route.name)
    assert {"add", "campaigns", "import", "set_up", "restore", "settings", "survivors"} <= made


def test_a_ruling_made_for_an_earlier_moment_keeps_its_words(owner, furnished):
    route = next(r for r in every_route(furnished) if r.variant == "note")
    action, data = form_of(owner, route)
    send(owner, action, changed(data, reason="First"))
    refused = send(owner, action, changed(data, reason="Second"))
    assert "has moved on" in text_of(refused)
    assert send(owner, action, form_data(refused)).status_code == 302
    assert "Second" in owner.get(action.partition("rulings")[0]).text
