"""Back, and save again: nothing is done twice."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from battles.models import Battle
from campaign.ledger.payments import balances
from tests import factories
from tests.browser.steps import asked, press, send, shown
from tests.table import heads


@pytest.fixture
def army(campaign):
    return factories.army_of(campaign, {"Levy": 30})


@pytest.fixture(scope="module")
def forgetful(browser_type, browser_type_launch_args):
    """A browser in which Back loads the page again, and then refills its boxes."""
    options = browser_type_launch_args | {"ignore_default_args": []}
    with browser_type.launch(**options) as browser:
        yield browser


@pytest.fixture
def tab(request, forgetful, desk):
    scripts = {"java_script_enabled": getattr(request, "param", True)}
    with forgetful.new_context(storage_state=desk.context.storage_state(), **scripts) as context:
        yield context.new_page()


with_scripts_or_without = pytest.mark.parametrize("tab", [True, False], indirect=True)


@with_scripts_or_without
def test_a_grid_is_added_once(tab, server, army):
    tab.goto(server.url + army.get_absolute_url())
    tab.get_by_label("Levy: Fit").fill("+20")
    tab.get_by_label("New unit: Type").first.fill("archers")
    tab.get_by_label("New unit: Fit").first.fill("3")
    send(tab, "Save")
    tab.go_back()
    send(tab, "Save")
    assert heads(army) == [50, 3]


@with_scripts_or_without
def test_a_sum_is_paid_once(tab, server, army):
    tab.goto(server.url + reverse("pay", args=[army.campaign_id, army.domain_id]))
    tab.get_by_label("Amount").fill("20")
    send(tab, "Post it")
    tab.go_back()
    send(tab, "Post it")
    assert balances(domain=army.domain) == {army.domain_id: 20}


def test_a_battle_is_started_once(tab, server, campaign):
    tab.goto(server.url + reverse("set_up", args=[campaign.pk]))
    tab.get_by_label("A typed list").first.fill("30 archers")
    tab.get_by_label("A typed list").last.fill("60 archers")
    for _ in range(2):
        expect(tab.locator("#balance")).to_contain_text("3 : 6")
        send(tab, "Start the battle")
        asked(tab).to_contain_text("Round 1")
        tab.go_back()
    assert Battle.objects.count() == 1


def test_a_grid_that_was_not_saved_is_still_there(tab, server, army):
    tab.goto(server.url + army.get_absolute_url())
    tab.get_by_label("Levy: Fit").fill("+20")
    send(tab, "Paste a list")
    tab.go_back()
    expect(tab.get_by_label("Levy: Fit")).to_have_value("+20")
    press(tab, "Save")
    shown(tab).to_contain_text("Saved.")
    assert heads(army) == [50]
