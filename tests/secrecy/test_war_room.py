"""A domain's war room: what it tells its players, and what it keeps from them."""

from fractions import Fraction

import pytest
from django.test import Client
from django.urls import reverse

from battles.replay.record import Record
from battles.secrecy.sharing import Sharing, share
from campaign import ledger, links
from campaign.models import Domain
from campaign.places import marches
from campaign.roster import purses
from rules.state import Decided
from tests import factories, table
from tests.campaign.time.war import host, place, send, set_wage, settle
from tests.secrecy.scenes import SECRET
from tests.table import text_of


@pytest.fixture
def ours(campaign):
    settle(campaign, day=1, recovery_days=10, period="week", period_days=7)
    set_wage(campaign, 1)
    return host(campaign, "Red", "Ash", domain__players=True, domain__name="Home")


def get(domain, page="domain/"):
    return Client().get(links.make(domain.campaign, domain).get_absolute_url() + page)


def read(domain, page="domain/"):
    return text_of(get(domain, page))


def test_it_tells_of_marches_wounds_and_money(campaign, ours):
    purses.pay(ours.domain, Fraction(250), reason=SECRET)
    place(campaign, "Mill", domain=ours.domain, income=Fraction(20))
    factories.correct(ours.units.get(), 91, 9)
    send(ours, "Birch", 4)
    text = read(ours.domain)
    for words in (
        "Home Day 1",
        "Fit 91 Wounded 9 Wages a week 100 gp Income 20 gp Purse 250 gp",
        "Payday is Day 8. The purse meets 3 more paydays, and runs short on Day 29.",
        "Marching from Ash to Birch, arriving on Day 5 in 4 days",
        "9 levy, back on Day 11",
    ):
        assert words in text
    table.wait(campaign, 1)
    marches.halt(ours)
    assert "Halted, 3 days from Birch" in read(ours.domain)
    table.wait(campaign, 6)
    history = read(ours.domain, "history/")
    assert "Received 20 gp in income" in history
    assert "Paid 100 gp in wages" in history
    assert "The purse Received 250 gp" in history
    assert SECRET not in history


def test_it_has_nothing_that_the_campaign_does_not_use(campaign):
    text = read(host(campaign, "Red").domain)
    assert "100 levy" in text
    for word in ("Day", "Wages", "Purse", "Wounded", "Captives", "enemy", "Sightings", "where"):
        assert word not in text


def test_a_march_to_a_hidden_place_looks_like_being_there(campaign, ours):
    marches.march(ours, lair := place(campaign, SECRET, hidden=True), 5)
    marching = read(ours.domain), get(ours.domain, "domain/roster.csv").content
    marches.march(ours, lair, 0)
    assert (read(ours.domain), get(ours.domain, "domain/roster.csv").content) == marching
    assert SECRET not in repr(marching)


def test_what_is_hidden_is_no_part_of_their_figures(campaign, ours):
    home = ours.domain
    purses.pay(home, Fraction(500))
    before = read(home)
    factories.unit_of(ours, 7, "Levy", hidden=True)
    host(campaign, SECRET, domain=home, hidden=True)
    place(campaign, SECRET, domain=home, hidden=True, income=Fraction(30))
    assert read(home) == before
    assert purses.purses([home.pk])[home.pk] == (500, 207, 30)


def test_a_sum_spent_on_a_hidden_unit_is_not_explained(campaign, ours):
    purses.pay(ours.domain, Fraction(500))
    unit = factories.unit_of(ours, 7, hidden=True)
    paid = purses.between_purses(ours.domain, None, Fraction(40))
    ledger.post(campaign, "recruit", [unit.entries.model(unit=unit, heads=2), *paid])
    history = read(ours.domain, "history/")
    assert "The purse Paid 40 gp" in history
    assert "Recruited" not in history


def surrender(campaign, victor, loser, **typed):
    battle = table.begin(campaign, victor, loser, **typed)
    table.rule(battle, Decided(0, "surrender"))
    return table.post_losses(battle)


def hide(battle, key):
    share(battle, Sharing(hide={key: True}))


def test_captives_are_listed_on_both_sides(campaign, ours):
    theirs = host(campaign, "Blue", domain__name="Foe")
    factories.Character(army=theirs, name="Osric", status="captive", captor=ours.domain)
    battle = surrender(campaign, ours, theirs)
    heads = sum(loss.captured for loss in Record(battle).final().losses.values())
    assert f"Captives held Osric, of Foe {heads} levy, of Foe" in read(ours.domain)
    assert f"In enemy hands Osric, held by Home {heads} levy, held by Home" in read(theirs.domain)
    Domain.objects.filter(pk=ours.domain_id).update(hidden=True)
    assert f"In enemy hands Osric {heads} levy" in (text := read(theirs.domain))
    assert "Home" not in text


def test_a_captor_who_fought_unseen_is_not_named(campaign, ours):
    theirs = host(campaign, "Blue", domain__name="Foe")
    battle = surrender(campaign, theirs, ours)
    assert "held by Foe" in read(ours.domain)
    hide(battle, Record(battle).state.sides[0].armies[0].key)
    assert "In enemy hands" in (text := read(ours.domain))
    assert "Foe" not in text


@pytest.mark.parametrize("how", ["roster", "battle", "typed"])
def test_captives_do_not_give_a_hidden_unit_away(campaign, ours, how):
    theirs = host(campaign, "Blue")
    if how != "typed":
        factories.unit_of(theirs, 40, "Archers")
    battle = surrender(campaign, ours, theirs, b_troops="40 archers" * (how == "typed"))
    assert "archers" in read(ours.domain)
    if how == "roster":
        theirs.units.filter(type__name="Archers").update(hidden=True)
    else:
        hide(battle, Record(battle).state.sides[1].units[-1].key)
    assert "Captives held" in (text := read(ours.domain))
    assert "archers" not in text


def test_its_rosters_download_with_no_secrets(campaign, ours):
    ours.units.update(name="=Spears", note=SECRET)
    factories.unit_of(ours, 7, name=SECRET, hidden=True)
    host(campaign, SECRET, domain=ours.domain, hidden=True)
    host(campaign, SECRET + " too")
    ours.commander = factories.Character(army=ours, name=SECRET, hidden=True)
    ours.save(update_fields=["commander"])
    headings, row = get(ours.domain, "domain/roster.csv").content.decode("utf-8-sig").splitlines()
    assert headings == "Domain,Army,Name,Type,Count,Wounded,Combat value,Worth,Wage,Location"
    assert row.startswith("Home,Red,'=Spears,Levy,100,0,")
    assert row.endswith(",1,Ash")
    whole_table = links.make(campaign, None).token
    assert Client().get(reverse("player_roster", args=[whole_table])).status_code == 404
