"""What is typed at set-up is read as it was meant, and a rematch asks for none of it again."""

from fractions import Fraction

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from battles.models import Battle
from battles.replay.record import Record
from battles.systems.typed import named_figures
from campaign.amounts import typed_amount
from campaign.display.words import number
from campaign.models import Place, UnitType
from tests import factories, table
from tests.table import submit, text_of


@pytest.mark.parametrize("joint", [" and ", ", ", ",", "; ", " & ", " + ", "\n", ", and "])
def test_lists_split_the_same_way_everywhere(joint):
    assert named_figures(f"Edda 7{joint}Gorm 9") == [("Edda", "7"), ("Gorm", "9")]
    for typed in (f"hill 1.2{joint}night 0,8", f"1.2 hill{joint}0,8 night"):
        assert named_figures(typed, need_figures=True) == [("hill", "1.2"), ("night", "0,8")]


def test_a_joining_word_can_be_part_of_a_name():
    typed = "rain and mud 0.8 and drums + 10"
    assert named_figures(typed, need_figures=True) == [("rain and mud", "0.8"), ("drums", "10")]
    with pytest.raises(ValidationError, match="more than one"):
        named_figures("Edda 7 Gorm 9")


@given(st.integers(0, 9999), st.integers(0, 98), st.sampled_from([*range(1, 100), 625, 10_000]))
def test_an_amount_that_is_shown_can_be_typed(whole, top, bottom):
    amount = whole + Fraction(top % bottom, bottom)
    assert typed_amount(number(amount)) == amount


def test_a_type_from_a_sheet_can_be_edited_however_fine_its_worth(owner, campaign):
    UnitType.objects.filter(name="Levy").update(worth=Fraction("0.333333"))
    address = reverse("edit", args=[campaign.pk, "types", UnitType.objects.get(name="Levy").pk])
    assert submit(owner, address, {"name": "Fyrd"}).status_code == 302
    assert "four decimal places" in text_of(submit(owner, address, {"worth": "0.33333"}))


def test_a_zone_is_dropped_only_when_removed(owner, campaign):
    battle = table.begin(campaign, "90 levy", "90 levy", system="attrition", layout="siege")
    for typed in ({"event-9": "A trap"}, {"name-2": ""}):
        assert "Give this zone a name" in text_of(
            submit(owner, battle.url("ruling", "zones"), typed)
        )
    submit(
        owner, battle.url("ruling", "zones"), {"remove-2": "on", "neighbours-3": "1 and the keep"}
    )
    zones = Record(battle).state.zones
    assert (len(zones), zones[1].neighbours) == (6, ("z1", "z7"))


@pytest.mark.parametrize("system", ["12d20", "attrition"])
def test_a_rematch_keeps_the_rehearsal_the_place_and_the_zones(owner, campaign, system):
    army = factories.army_of(campaign, {"Levy": 90})
    mote = Place.objects.create(
        campaign=campaign, name="Mote", domain=army.domain, defence=2, stronghold=True
    )
    first = table.begin(campaign, "90 levy", army, system=system, site=mote.pk, mode="rehearsal")
    if system == "attrition":
        submit(
            owner,
            first.url("ruling", "zones"),
            {"name-1": "Moat", "name-2": "Yard", "neighbours-2": "1"},
        )
    page = table.form_data(owner.get(first.url("rematch")))
    owner.post(reverse("set_up", args=[campaign.pk]), dict(page.lists()))
    second = Battle.objects.latest("pk")
    assert (second.pk > first.pk, second.rehearsal, second.site) == (True, True, mote)
    state = Record(second).state
    assert state.sides == Record(first).state.sides
    zones = [(zone.name, zone.neighbours) for zone in getattr(state, "zones", ())]
    assert zones == ([("Moat", ()), ("Yard", ("z1",))] if system == "attrition" else [])


def test_a_rematch_shows_a_plain_list_as_it_was_typed(owner, campaign):
    first = table.begin(campaign, "30 Archers\n9 Levy", "90 Levy")
    page = table.form_data(owner.get(first.url("rematch")))
    assert page["a-troops"].strip().splitlines() == ["30 Archers", "9 Levy"]


def test_an_army_of_too_many_units_is_told_the_limit(owner, campaign):
    army = factories.Army(campaign=campaign)
    factories.muster(campaign, [(army, UnitType.objects.first(), "", 1)] * 1001)
    page = owner.get(reverse("set_up", args=[campaign.pk]), {"a-armies": army.pk})
    assert "at most 1,000 units" in text_of(page)
    assert len(table.form_data(page)) < 100


def test_what_is_said_of_a_known_type_names_the_unit(campaign):
    battle = table.begin(campaign, "90 heavy infantry with axes, 5 archers", "90 levy")
    units = Record(battle).state.sides[0].units
    assert [(unit.type, unit.name) for unit in units] == [
        ("Heavy infantry", "heavy infantry with axes"),
        ("Archers", ""),
    ]
