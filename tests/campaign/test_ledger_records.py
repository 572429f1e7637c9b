"""Entries, fates and hand-overs: what they refuse, and how History tells them."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from campaign import ledger
from campaign.ledger import strength
from campaign.ledger.fates import fate_of
from campaign.models import Captives, Entry, Handover, Place
from campaign.roster import changes
from tests import factories
from tests.table import heads, submit, text_of


@pytest.fixture
def army(campaign):
    return factories.army_of(campaign, {"Levy": 40, "Archers": 12})


@pytest.fixture
def levy(army):
    return army.units.earliest("pk")


@pytest.fixture
def raiders(campaign):
    return factories.Domain(campaign=campaign, name="Raiders")


@pytest.fixture
def mote(campaign, army):
    return Place.objects.create(campaign=campaign, name="Mote", domain=army.domain, defence=1)


def history(client, kind, subject):
    return text_of(client.get(reverse(f"{kind}_history", args=[subject.campaign_id, subject.pk])))


def test_only_its_owner_hands_a_place_over(campaign, army, levy, raiders, mote):
    ledger.post(campaign, "battle", [Handover(place=mote, giver=army.domain, taker=raiders)])
    stale = Handover(place=mote, giver=army.domain, taker=factories.Domain(campaign=campaign))
    with pytest.raises(ValidationError, match="Mote has changed hands since"):
        ledger.post(campaign, "battle", [Entry(unit=levy, heads=-5), stale])
    assert (Place.objects.get().domain, heads(army)) == (raiders, [40, 12])


def test_each_history_tells_its_own_part_of_a_battle(owner, campaign, army, levy, raiders, mote):
    hero = factories.Character(army=army, name="Osric")
    band = Captives.objects.create(campaign=campaign, type="Levy", unit=levy, captor=raiders)
    records = [
        Entry(unit=levy, heads=-9, wounded=2),
        Entry(unit=army.units.latest("pk"), heads=-3),
        Entry(captives=band, heads=4),
        fate_of(hero, "captive", raiders.pk),
        Handover(place=mote, giver=army.domain, taker=raiders),
    ]
    ledger.post(campaign, "battle", records, battle="a" * 10)
    lines = ["9 levy, +2 wounded", "+4 levy held captive by Raiders", "3 archers"]
    lines += ["Osric is captive", f"Mote passes from {army.domain} to Raiders"]

    def told(text):
        return [line for line in lines if line in text]

    assert told(text_of(owner.get(reverse("history", args=[campaign.pk])))) == lines
    assert told(history(owner, "unit", levy)) == lines[:2]
    assert told(history(owner, "domain", army.domain)) == [lines[0], *lines[2:]]
    assert lines[-1] in history(owner, "domain", raiders)
    assert told(history(owner, "army", factories.Army(campaign=campaign))) == []


def test_a_units_history_shows_where_its_heads_went(owner, levy):
    changes.split(levy, 10, "Vanguard")
    factories.correct(levy, 30, 2)
    text = history(owner, "unit", levy)
    assert "10 levy “Vanguard” split off" in text
    assert "+2 wounded levy" in text
    assert "archers" not in text


def test_the_strength_chart_follows_the_heads(owner, campaign, levy):
    factories.change(levy, "recruit", 20)
    assert "Strength from" not in owner.get(levy.get_absolute_url()).text  # all at one time
    campaign.sessions.create(number=7)
    factories.change(levy, "desert", 35)
    page = owner.get(levy.get_absolute_url()).text
    assert "to Session 7: 60 heads at first, 60 at most, 25 now." in page


def test_the_last_captives_can_be_freed(owner, campaign, army, levy):
    band = Captives.objects.create(campaign=campaign, type="Levy", unit=levy)
    ledger.post(campaign, "battle", [Entry(captives=band, heads=5)])
    submit(owner, reverse("free_captives", args=[campaign.pk, band.pk]))
    assert (heads(army), list(strength.captives_held(campaign))) == ([45, 12], [])


def test_a_freed_character_stays_listed(owner, campaign, army):
    hero = factories.Character(army=army, status="captive")
    submit(owner, reverse("free_character", args=[campaign.pk, hero.pk]))
    hero.refresh_from_db()
    assert (hero.status, hero.archived) == ("free", False)


@pytest.mark.parametrize(("typed", "kept"), [("Miscounted", "Miscounted"), ("", "Harvest")])
def test_taking_back_gives_its_own_reason_or_else_the_changes(owner, campaign, levy, typed, kept):
    posting = factories.change(levy, "desert", 5, reason="Harvest")
    submit(owner, reverse("take_back_posting", args=[campaign.pk, posting.pk]), {"reason": typed})
    assert campaign.postings.get(reverses=posting).reason == kept
