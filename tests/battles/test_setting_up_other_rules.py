"""The set-up offers only the campaign's rules, and measures strength by its own column."""

from fractions import Fraction

import pytest
from django.urls import reverse

from battles.forms.unknown import tag
from battles.models import Battle
from battles.replay.record import Record
from campaign import ledger
from campaign.ledger.strength import unit_counts
from campaign.models import Army, Campaign, Column, UnitType
from campaign.referees import found_campaign
from campaign.roster.unit_types import stem
from rules.state import Decided
from tests import factories, table
from tests.battles.test_setup import send
from tests.campaign.test_rule_sets import BUILT_IN
from tests.table import form_data, parsed, submit, text_of


@pytest.fixture
def own(referee):
    return found_campaign(referee, Campaign(name="Thar", systems=["other"], game="Banners"))


def rated(campaign, part="type", total="unit"):
    column = factories.column(campaign, "Rating", part, total=total)
    campaign.strength = column.key
    campaign.save(update_fields=["strength"])
    return column


def host(campaign, heads, kind="Pikes", type_cells=None, **cells):
    figures = {"value": 6, "worth": 1, "own": type_cells or {}}
    UnitType.objects.get_or_create(campaign=campaign, name=kind, defaults=figures)
    army = factories.Army(campaign=campaign)
    factories.unit_of(army, heads, kind, own=cells)
    return army


def figures(**by_type):
    return {f"strength-{tag(stem(name))}": figure for name, figure in by_type.items()}


def totals(battle):
    return [sum(unit.total for unit in side.units) for side in Record(battle).state.sides]


def systems_on(page):
    return [
        box.get("value") for box in parsed(page).iterfind(".//input[@name='system'][@type='radio']")
    ]


def rematch(owner, battle):
    page = owner.get(battle.url("rematch"))
    sent = owner.post(reverse("set_up", args=[battle.campaign_id]), dict(form_data(page).lists()))
    assert sent.status_code == 302, text_of(sent)
    return Battle.objects.latest("pk")


def won(battle, typed=None):
    table.rule(battle, Decided(0, "defeat"))
    return table.post_losses(battle, typed)


def test_the_page_has_no_word_of_the_built_in_rules(owner, own):
    rated(own)
    blank = owner.get(reverse("set_up", args=[own.pk]))
    refused = send(owner, "set_up", own, host(own, 30), "5 ogres")
    working = send(owner, "preview", own, "9 elves", "5 ogres", **figures(elves=6, ogres=4))
    for page in (blank, refused, working):
        assert not BUILT_IN.findall(page.text)
        assert not systems_on(page)
        assert not {"morale", "fort", "worth", "ties", "way"} & set(text_of(page).lower().split())
    assert "1.5 : 1" in text_of(working)


def test_a_battle_on_paper_can_be_under_any_rules(owner, own, campaign):
    sides = "9 levy", "5 levy"
    assert systems_on(send(owner, "preview", campaign, *sides)) == ["12d20", "attrition"]
    for each in (own, campaign):
        assert len(systems_on(send(owner, "preview", each, *sides, mode="paper"))) == 3
    for game in ("Chainmail", "Titan"):
        battle = table.begin(campaign, *sides, mode="paper", system="other", game=game)
        assert (Record(battle).setup.game, totals(battle)) == (game, [9, 5])
    assert Campaign.objects.get(pk=campaign.pk).systems == ["12d20", "attrition"]


@pytest.mark.parametrize("system", ["12d20", "attrition"])
def test_a_battle_under_rules_since_put_away_plays_on_and_has_a_rematch(owner, campaign, system):
    first = table.begin(campaign, "30 levy", "20 levy", system=system, a_characters="Edda 9")
    Campaign.objects.update(systems=["other"])
    assert owner.get(first.get_absolute_url()).status_code == 200
    table.resolve(first)
    assert systems_on(owner.get(first.url("rematch"))) == [system, "other"]
    again = rematch(owner, first)
    assert (again != first, again.system, totals(again)) == (True, system, totals(first))


@pytest.mark.parametrize("picked", ["heads", "column"])
def test_the_game_and_its_strength_are_asked_once(owner, own, picked):
    Campaign.objects.update(game="")
    key = factories.column(own, "Rating", "type", total="head").key
    army, address = host(own, 30, type_cells={key: "1.5"}), reverse("set_up", args=[own.pk])
    typed = {"game": "Titan", "strength": key if picked == "column" else picked}
    assert typed.keys() <= form_data(owner.get(address)).keys()
    submit(owner, address, typed | {"a-armies": army.pk, "b-troops": "10 pikes"})
    setup = Record(battle := Battle.objects.get()).setup
    expected = ("Rating", [45, 15]) if picked == "column" else ("", [30, 10])
    assert (setup.game, setup.measure, totals(battle)) == ("Titan", *expected)
    assert not typed.keys() & form_data(owner.get(address)).keys()


def test_a_units_figure_is_shared_exactly_among_its_heads(owner, own):
    key = rated(own).key
    first, second = host(own, 120, type_cells={key: "7"}), host(own, 7, **{key: "10"})
    battle = table.begin(own, first, second, **{f"a-heads-{first.units.get().pk}": 40})
    assert totals(battle) == [Fraction(7, 3), 10]

    ledger.post(own, "revise", ledger.changes_to(Column.objects.get(), name="Might"))
    own.strength = factories.column(own, "Speed", total="head").key
    own.save(update_fields=["strength"])
    submit(owner, battle.url("ruling", "reinforce") + "?side=0", {"a-armies": first.pk})
    assert totals(Battle.objects.get()) == [7, 10]


@pytest.mark.parametrize("part", ["type", "unit"])
@pytest.mark.parametrize("cell", ["", "−2", "strong"])
def test_a_unit_with_no_figure_is_asked_for_and_keeps_it(owner, own, part, cell):
    key = rated(own, part).key
    army, enemy = host(own, 30, **({key: cell} if cell else {})), host(own, 9, "Orcs", **{key: "2"})
    left = {f"b-heads-{factories.unit_of(enemy, 5, 'Orcs').pk}": 0}
    refused = send(owner, "set_up", own, army, enemy, **left)
    assert "counts for." in text_of(refused)
    assert not Battle.objects.exists()
    (box,) = (name for name in form_data(refused) if name.startswith("strength-"))
    assert totals(table.begin(own, army, enemy, **left, **{box: "4.5"})) == [4.5, 2]
    assert unit_counts(army=army)[0].cell(key) == "4.5"
    assert bool(UnitType.objects.get(name="Pikes").own) == (part == "type" and not cell)


def test_a_typed_type_is_kept_with_its_figure(own):
    key = rated(own).key
    table.begin(own, "9 elves", "5 ogres", **figures(elves=6, ogres=0))
    assert {t.name: t.own[key] for t in UnitType.objects.all()} == {"elves": "6", "ogres": "0"}
    assert totals(table.begin(own, "3 elves", "1 ogre and 20 elves")) == [6, 6]


@pytest.mark.parametrize("part", ["type", "unit"])
def test_typed_troops_keep_their_figure_in_a_rematch_and_as_survivors(owner, own, part):
    key = rated(own, part).key
    battle = table.begin(
        own, "9 elves", "5 ogres", a_characters="Henry 8", **figures(elves=7, ogres=4)
    )
    elves = Record(battle).state.sides[0].units[0]
    won(battle, {f"lost-{elves.key}": 2})
    again = Record(rematch(owner, battle)).state.sides[0]
    assert (again.units[0].heads, again.units[0].total, again.characters[0].name) == (
        7,
        7,
        "Henry 8",
    )

    assert not BUILT_IN.findall(owner.get(battle.url("survivors", 0)).text)
    submit(owner, battle.url("survivors", 0))
    (saved,) = unit_counts(army=Army.objects.get())
    assert (saved.type, saved.heads, saved.cell(key)) == ("elves", 7, "7")


def test_the_public_odds_keep_to_rules_that_have_them(client):
    assert systems_on(client.get(reverse("odds"))) == ["12d20", "attrition"]
    typed = {"system": "other", "a-troops": "5", "b-troops": "5"}
    assert "valid choice" in text_of(client.get(reverse("odds"), typed))
