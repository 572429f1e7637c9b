"""Correcting the names in a battle, and carrying a roster's rename back."""

import pytest
from django.urls import reverse

from battles.play import renaming, steps
from battles.play.names import names_in
from battles.replay.record import Record
from battles.secrecy.audience import REFEREE, WHOLE_TABLE
from battles.secrecy.redaction import redact
from battles.setup.plan import ChosenForce, ChosenUnit
from battles.setup.rematch import rematch_plan
from campaign import ledger
from campaign.models import Army, Place, Posting
from rules.state import Changed
from tests import factories, table
from tests.table import form_data, parsed, submit, text_of


@pytest.fixture
def army(campaign):
    home = factories.Domain(campaign=campaign, name="Mercai")
    army = factories.army_of(campaign, {"Levy": 40}, name="Frist Host", domain=home)
    factories.unit_of(army, 9, "Archers", name="Scuots")
    factories.Character(army=army, name="Osirc")
    Place.objects.create(campaign=campaign, name="Tamwroth", domain=home, defence=2)
    return army


@pytest.fixture
def battle(campaign, army):
    site = Place.objects.get(name="Tamwroth").pk
    return table.begin(campaign, "50 levy", army, site=site, b_characters="Osirc 7")


def key_of(battle, name):
    return next(key for key, named in names_in(Record(battle)).items() if named.name == name)


def correct(client, battle, typed):
    boxes = {key if key[-1].isdigit() else key_of(battle, key): v for key, v in typed.items()}
    response = submit(client, battle.url("names"), boxes)
    battle.refresh_from_db()
    return response


def seen(battle, audience=WHOLE_TABLE):
    battle.refresh_from_db()
    return redact(Record(battle), audience)


def test_every_name_is_corrected_and_can_be_changed_back(owner, battle):
    table.resolve(battle)
    table.post_losses(battle)
    before, stored = seen(battle, REFEREE), battle.setup
    right = {"Frist Host": "First Host", "Mercai": "Mercia", "Scuots": "Scouts", "Osirc": "Osric"}
    right |= {"Tamwroth": "Tamworth", "Archers": "Longbows"}
    correct(owner, battle, right | {"side-0": "<b>Raiders"})
    text = text_of(owner.get(battle.url("report")))
    assert [name for name in right if name in text] == []
    assert [name for name in right.values() if name not in text] == []
    assert battle.matchup == "<b>Raiders against First Host"
    assert rematch_plan(battle).sides[0].name == "<b>Raiders"
    assert battle.setup == stored
    correct(owner, battle, dict.fromkeys([*right.values(), "side-0"], "") | {"Scouts": "Scuots"})
    assert (battle.names, seen(battle, REFEREE)) == ({}, before._replace(changed=battle.changed))


def test_two_types_cannot_become_one(owner, battle):
    assert "another type called Levy" in text_of(correct(owner, battle, {"Archers": "Levy"}))
    assert battle.names == {}


def test_reinforcements_are_of_the_corrected_type(owner, battle):
    correct(owner, battle, {"Levy": "Fyrd"})
    record = steps.reinforce(
        battle, battle.revision, 0, ChosenForce([ChosenUnit("Levy", 5, 2, 1)], [], [])
    )
    assert [unit.type for unit in record.state.sides[0].units] == ["Fyrd", "Fyrd"]


def test_a_side_called_after_a_hidden_army_stays_secret(owner, campaign, army):
    ally = factories.army_of(campaign, {"Levy": 5}, name="Open Hand")
    battle = table.begin(campaign, "5 levy", [army, ally], b_name="Frist Host")
    battle.update(overrides={battle.participants.get(army=army).key: True})
    correct(owner, battle, {"short-1": "frist host"})
    renaming.rename(battle, {battle.participants.get(army=army).key: "First Host"})
    assert seen(battle, REFEREE).short_names[1] == "First Host"
    assert seen(battle).labels.names[1] == seen(battle).short_names[1] == "Open Hand"


def test_a_wholly_hidden_side_stays_unnamed(owner, battle):
    correct(owner, battle, {"side-1": "The Long Knives", "short-1": "Knives"})
    assert seen(battle).short_names[1] == "Knives"
    battle.update(overrides={key_of(battle, "Frist Host"): True})
    assert "Knives" not in repr(seen(battle))


def test_a_hidden_place_is_secret_under_every_name(battle):
    renaming.rename(battle, {"site": "Tamworth"})
    table.rule(battle, Changed(1, Record(battle).state.sides[1].modifiers))
    renaming.rename(battle, {"site": "Tamwell"})
    assert [each.name for each in Record(battle).state.sides[1].modifiers] == ["Tamwell"]
    battle.update(overrides={"site": True}, enemy_figures="exact")
    assert "Tamw" not in repr(seen(battle))


def accept(client, page):
    forms = [form.get("action", "") for form in parsed(page).iter("form")]
    nth = next(n for n, action in enumerate(forms) if action.endswith("/renames/"))
    return text_of(client.post(forms[nth], form_data(page, nth).dict(), follow=True))


@pytest.mark.parametrize("kind", ["armies", "domains", "characters", "places", "types"])
def test_a_rename_on_the_roster_is_carried_back(owner, campaign, army, battle, kind):
    part = {
        "armies": army,
        "domains": army.domain,
        "characters": army.characters.get(),
        "places": battle.site,
        "types": army.units.get(name="Scuots").type,
    }[kind]
    key, address = key_of(battle, part.name), reverse("edit", args=[campaign.pk, kind, part.pk])
    page = submit(owner, address, {"name": 'New "<i>'}, follow=True)
    assert f"1 battle still has the name “{part.name}”" in text_of(page)
    assert "Renamed in 1 battle" in accept(owner, page)
    battle.refresh_from_db()
    assert battle.names == {key: 'New "<i>'}


def test_a_unit_renamed_in_the_grid_is_carried_back(owner, army, battle):
    accept(owner, table.in_grid(owner, army.units.get(name="Scuots"), name="Scouts"))
    battle.refresh_from_db()
    assert list(battle.names.values()) == ["Scouts"]


@pytest.mark.parametrize("old", ["Frist Host", "Mercai", "Scuots", "Osirc", "Tamwroth", "Archers"])
def test_a_correction_is_offered_to_the_roster_and_other_battles(
    owner, campaign, army, battle, old
):
    def on_the_roster():
        unit = Army.objects.get(pk=army.pk).units.get(type__value=6)
        parts = unit, unit.type, unit.army, unit.army.domain, army.characters.get()
        return {each.name for each in (*parts, Place.objects.get())}

    other = table.begin(campaign, "9 levy", army, site=battle.site_id)
    before = on_the_roster()
    page = submit(owner, battle.url("names"), {key_of(battle, old): "Right"}, follow=True)
    assert f"The roster still has the name “{old}”" in text_of(page)
    assert on_the_roster() == before
    assert "Renamed in 1 other battle" in accept(owner, page)
    other.refresh_from_db()
    assert (on_the_roster(), list(other.names.values())) == (before - {old} | {"Right"}, ["Right"])
    assert "no longer has the old name" in accept(owner, page)
    ledger.reverse(Posting.objects.latest("pk"))
    assert on_the_roster() == before


def test_the_roster_takes_no_name_that_another_has(owner, campaign, army, battle):
    factories.Domain(campaign=campaign, name="Mercia")
    page = submit(owner, battle.url("names"), {key_of(battle, "Mercai"): "mercia"}, follow=True)
    assert "The roster keeps “Mercai”" in accept(owner, page)
    assert Army.objects.get(pk=army.pk).domain.name == "Mercai"


def test_nothing_is_offered_for_what_the_roster_has_renamed_since(owner, army, battle):
    Army.objects.update(name="Old Guard")
    typed = {key_of(battle, "Frist Host"): "First Host", "side-0": "Raiders"}
    assert "still has" not in text_of(submit(owner, battle.url("names"), typed, follow=True))


@pytest.mark.parametrize("hidden", [False, True])
def test_a_correction_moves_the_feeds_date_unless_it_is_secret(owner, battle, hidden):
    battle.update(shared=True, overrides={key_of(battle, "Osirc"): hidden})
    before = battle.changed
    correct(owner, battle, {"Osirc": "Osric"})
    assert (battle.changed == before) == hidden
