"""What the preview says of purses, paying short, and skipping a payday."""

import pytest
from django.urls import reverse

from campaign.models import Domain
from campaign.roster import purses
from campaign.roster.known_money import known_balance
from tests import table
from tests.campaign.time.war import (
    address,
    home,
    let_pass,
    place,
    preview,
    purse,
    set_wage,
    take_time_back,
    today,
)
from tests.table import form_data, submit, text_of


@pytest.fixture
def poor(dated, red):
    """It has 200, and each week takes 50 and pays 200."""
    set_wage(dated, 2)
    place(dated, "Mill", domain=red.domain, income=50)
    purses.pay(red.domain, 200)
    return red.domain


def history(client, campaign):
    return text_of(client.get(reverse("history", args=[campaign.pk])))


def test_the_preview_shows_the_purse_after_each_payday(owner, dated, poor):
    told = text_of(preview(owner, dated, 7))
    assert ("That leaves 50 gp in its purse" in told, "Pay what there is" in told) == (True, False)
    told = text_of(preview(owner, dated, 14))
    assert "That leaves it 100 gp in arrears" in told
    assert (told.count("That leaves"), told.count("Pay what there is")) == (2, 1)


@pytest.mark.parametrize(("income", "left"), [("", 0), ("10", 0), ("500", 350)])
def test_paying_what_there_is_stops_at_zero(owner, dated, poor, income, left):
    let_pass(owner, dated, 14, {f"cap-wages-{poor.pk}-15": "on", f"income-{poor.pk}-15": income})
    assert purse(poor) == left
    take_time_back(owner, dated)
    assert purse(poor) == 200


def test_the_purses_follow_what_is_typed(owner, dated, poor):
    typed = {f"wages-{poor.pk}-8": "240", f"cap-wages-{poor.pk}-15": "on", "refresh": ""}
    told = text_of(let_pass(owner, dated, 14, typed))
    assert "That leaves 10 gp in its purse" in told
    assert "It pays 60 gp instead. That leaves 0 gp in its purse" in told
    assert (today(dated), purse(poor)) == (1, 200)


@pytest.mark.parametrize("secret", [30, 70, 500])
def test_paying_what_there_is_gives_no_hidden_sum_away(owner, dated, poor, secret):
    Domain.objects.filter(pk=poor.pk).update(players=True)
    place(dated, "Mine", domain=poor, income=secret, hidden=True)
    told = text_of(preview(owner, dated, 14))
    assert "Its players see 100 gp in arrears. Pay what its players think there is" in told
    let_pass(owner, dated, 14, {f"cap-wages-{poor.pk}-15": "on"})
    assert (known_balance(poor), purse(poor)) == (0, 2 * secret)


def test_a_purse_in_arrears_has_nothing_to_pay(owner, dated, poor):
    purses.pay(poor, -300)
    let_pass(owner, dated, 7, {f"cap-wages-{poor.pk}-8": "on"})
    assert purse(poor) == -50
    assert f"{poor}: wages skipped on Day 8" in history(owner, dated)


def test_a_refused_preview_keeps_the_tick(owner, dated, poor):
    cap = f"cap-wages-{poor.pk}-15"
    assert cap in form_data(let_pass(owner, dated, 14, {cap: "on", f"wages-{poor.pk}-8": "x"}))


def test_arrears_are_on_the_home_page_until_they_are_paid(owner, dated, poor):
    assert "In arrears" not in home(owner, dated)
    table.wait(dated, 14)
    assert f"In arrears {poor} owes 100 gp" in home(owner, dated)
    purses.pay(poor, 100)
    assert "In arrears" not in home(owner, dated)


def test_a_skipped_payday_is_in_history(owner, dated, poor):
    let_pass(owner, dated, 14, {f"keep-wages-{poor.pk}-8": None})
    for told in (history(owner, dated), text_of(owner.get(address("domain_history", poor)))):
        assert f"{poor}: wages skipped on Day 8" in told
        assert f"{poor}: −200 gp in wages" in told
    take_time_back(owner, dated)
    assert f"{poor}: wages no longer skipped on Day 8" in history(owner, dated)


def test_with_wages_and_no_purse_the_pages_say_how_to_open_one(owner, dated, red):
    def pages():
        shown = preview(owner, dated, 7), owner.get(red.domain.get_absolute_url())
        return [
            "wages are paid only from a purse" in text_of(shown[0]),
            "keeps no purse" in text_of(shown[1]),
        ]

    assert pages() == [False, False]
    set_wage(dated, 1)
    assert pages() == [True, True]
    assert "Open a purse" not in text_of(preview(owner, dated, 6))
    purses.pay(red.domain, 5)
    assert pages() == [False, False]


@pytest.fixture
def beaten(dated, red, blue, poor):
    battle = table.begin(dated, red, blue)
    table.fight(battle, 1, 20)
    table.resolve(battle)
    return battle


def test_plunder_beyond_a_purse_asks_first(owner, poor, beaten):
    asked = submit(owner, beaten.url("aftermath"), {"plunder": "250"})
    assert "has only 200 gp in its purse, and would be 50 gp in arrears" in text_of(asked)
    assert purse(poor) == 200
    table.confirm(owner, beaten.url("aftermath"), asked)
    assert purse(poor) == -50


def test_a_correction_asks_only_about_further_plunder(owner, poor, beaten):
    submit(owner, beaten.url("aftermath"), {"plunder": "150"})
    submit(owner, beaten.url("correct_losses"), {"plunder": "200"})
    assert purse(poor) == 0
    asked = submit(owner, beaten.url("correct_losses"), {"plunder": "201"})
    assert ("has nothing in its purse" in text_of(asked), purse(poor)) == (True, 0)


@pytest.mark.parametrize("past", ["keep", "rewrite"])
@pytest.mark.parametrize(("days", "first"), [(1, "15 Seed 871"), (50, "15 Frost 871")])
def test_a_typed_payday_keeps_its_date_when_months_are_corrected(
    owner, campaign, past, days, first
):
    panel = reverse("edit_calendar", args=[campaign.pk])
    own = {"calendar_kind": "own", "months": "Thaw 30, Seed 30, Frost 30", "today": "15 Thaw 871"}
    submit(owner, panel, own | {"next_payday": "15 Seed"})
    table.wait(campaign, days)
    submit(owner, panel, {"months": "Thaw 28, Seed 33, Frost 30", "past": past})
    campaign.refresh_from_db()
    assert campaign.months == "Thaw 28, Seed 33, Frost 30"
    assert campaign.calendar.write(next(purses.paydays(campaign))) == first
