"""A campaign says once which rules it uses, and the rest are put away."""

import json
import re

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from battles.backup.restore import check
from battles.backup.write import write
from campaign.models import Campaign, UnitType
from tests import factories
from tests.table import form_data, submit, text_of

BUILT_IN = re.compile(r"12d20|attrition|dodge|encounter die|house rule|the odds|the rules", re.I)


def found(owner, **typed):
    assert submit(owner, reverse("campaigns"), {"name": "Thar"} | typed).status_code == 302
    return Campaign.objects.get(name="Thar")


def change(owner, campaign, **typed):
    response = submit(owner, reverse("rule_sets", args=[campaign.pk]), typed, follow=True)
    campaign.refresh_from_db()
    return text_of(response)


@pytest.mark.parametrize(
    ("typed", "systems", "game", "types"),
    [
        ({}, ["12d20", "attrition"], "", 10),
        ({"rules": "attrition", "game": "Left in the box"}, ["attrition"], "", 10),
        ({"rules": "other", "game": "Chainmail"}, ["other"], "Chainmail", 0),
    ],
)
def test_a_new_campaign_is_asked_once(owner, typed, systems, game, types):
    campaign = found(owner, **typed)
    assert (campaign.systems, campaign.game, UnitType.objects.count()) == (systems, game, types)


def test_settings_and_the_menu_have_no_word_of_rules_that_are_put_away(owner):
    campaign = found(owner, rules="other", game="Chainmail")
    page = owner.get(reverse("settings", args=[campaign.pk]))
    assert "Chainmail, where strength is heads" in text_of(page)
    assert not BUILT_IN.findall(page.text)


@pytest.mark.parametrize(
    ("system", "boxes"),
    [("12d20", {"casualties", "morale", "morale_target", "dodge"}), ("attrition", {"encounters"})],
)
def test_house_rules_that_are_put_away_are_kept(owner, campaign, system, boxes):
    kept = {"casualties": "flat", "encounters": "Rain\nSnow"}
    Campaign.objects.update(**kept)
    assert ("Encounter Die" in change(owner, campaign, systems=[system])) == (system != "12d20")
    address = reverse("house_rules", args=[campaign.pk])
    assert form_data(owner.get(address)).keys() & vars(campaign).keys() == boxes
    assert submit(owner, address).status_code == 302
    assert Campaign.objects.values(*kept).get() == kept


def test_the_strength_is_a_totalled_number_of_types_or_units(owner, campaign):
    rating = factories.column(campaign, "Rating", "type", total="unit")
    for wrong in (factories.column(campaign, "Speed"), factories.column(campaign, "Food", "army")):
        assert "valid choice" in change(owner, campaign, systems=["other"], strength=wrong.key)
    assert "Tick at least one" in change(owner, campaign, systems=[])
    change(owner, campaign, systems=["12d20"])
    assert campaign.strength == ""
    text = change(owner, campaign, systems=["other"], game="ACKS", strength=rating.key)
    assert "ACKS, where strength is Rating" in text


def test_taking_up_built_in_rules_brings_their_types_or_a_warning(owner):
    campaign = found(owner, rules="other")
    assert "Check Unit types" not in change(owner, campaign, systems=["12d20"])
    assert "Check Unit types" in change(owner, campaign, systems=["12d20", "attrition"])
    assert UnitType.objects.count() == 10


@pytest.mark.parametrize(
    ("wrong", "why"),
    [
        ({"systems": ["chess"]}, "unknown here"),
        ({"systems": ["other", "other"]}, "twice"),
        ({"strength": "own_bcdfghjk"}, "not a column"),
    ],
)
def test_a_file_with_unknown_rules_or_strength_is_refused(campaign, wrong, why):
    Campaign.objects.update(strength=factories.column(campaign, "Rating", total="unit").key)
    campaign.refresh_from_db()
    check(written := write(campaign))
    file = json.loads(written)
    file["campaign"] |= wrong
    with pytest.raises(ValidationError, match=why):
        check(json.dumps(file).encode())
