from fractions import Fraction

import pytest
from django.urls import reverse

from battles.forms.unknown import tag
from battles.models import Battle
from battles.replay.record import Record
from campaign.models import Place, UnitType
from campaign.roster.unit_types import stem
from tests import factories, table
from tests.table import HTMX, setup_data, text_of

OURS, THEIRS = "34 medium infantry and 12 archers", "37 medium infantry, 15 heavy infantry"


def send(client, name, campaign, *sides, **typed):
    data = setup_data(campaign, *sides, **typed)
    headers = None if name == "set_up" else HTMX
    return client.post(reverse(name, args=[campaign.pk]), dict(data.lists()), headers=headers)


def test_the_preview_shows_the_working(owner, campaign):
    text = text_of(send(owner, "preview", campaign, OURS, THEIRS, b_fort="on"))
    for part in ("34 medium infantry × 6 204", "Army value 513", "6 × 276 ÷ 513 = 3.22…", "3 : 6"):
        assert part in text
    assert not Battle.objects.exists()


def test_the_odds_say_what_would_change_the_ratio(owner, campaign):
    text = text_of(send(owner, "odds_at_setup", campaign, OURS, THEIRS, b_fort="on"))
    assert "Victory 24%" in text
    assert "4 more medium infantry (worth 24) make it 4:6. The best plan makes it 4:6." in text


def test_an_unknown_type_asks_for_its_value_and_is_remembered(owner, campaign):
    refused = send(owner, "set_up", campaign, "6 war mammoths", THEIRS, title="Tusks")
    assert "Say what “war mammoths” counts for." in text_of(refused)
    assert table.form_data(refused)["title"] == "Tusks"

    key = tag(stem("war mammoths"))
    battle = table.begin(
        campaign, "6 war mammoths", THEIRS, **{f"value-{key}": 30, f"worth-{key}": "1/2"}
    )
    assert Record(battle).state.values[0] == 180
    assert UnitType.objects.get(name="war mammoths").worth == Fraction(1, 2)


def test_unknown_types_are_one_table_and_can_count_as_known_ones(owner, campaign):
    troops, heavy = "10 huscarls, 2 trolls, 3 wargs", UnitType.objects.get(name="Heavy infantry")
    page = table.parsed(send(owner, "preview", campaign, troops, "5 huscarls"))
    (rows,) = page.iterfind(".//*[@id='unknown']//tbody")
    assert [len(row.findall(".//input") + row.findall(".//select")) for row in rows] == [2, 2, 2]

    huscarls, trolls, wargs = (tag(stem(name)) for name in ("huscarls", "trolls", "wargs"))
    typed = {f"type-{huscarls}": heavy.pk, f"value-{trolls}": 20, f"value-{wargs}": 10}
    both = send(owner, "set_up", campaign, troops, THEIRS, **typed, **{f"value-{huscarls}": 3})
    assert "counts as Heavy infantry, so leave" in text_of(both)
    assert Record(table.begin(campaign, troops, THEIRS, **typed)).state.values[0] == 150
    assert Record(table.begin(campaign, "1 huscarl", THEIRS)).state.values[0] == 8
    assert not UnitType.objects.filter(name="trolls").exists()  # its worth would be made up


def test_with_one_system_one_figure_is_enough_to_keep_a_type(campaign):
    campaign.systems = ["attrition"]
    table.begin(campaign, "2 trolls", THEIRS, **{f"worth-{tag(stem('trolls'))}": 5})
    assert UnitType.objects.get(name="trolls").worth == 5


def test_the_defender_and_ties_wait_until_they_apply(owner, campaign):
    def said(name="preview", **typed):
        return text_of(send(owner, name, campaign, OURS, THEIRS, **typed))

    Place.objects.create(campaign=campaign, name="Heath")
    Place.objects.create(campaign=campaign, name="Mote", defence=2)
    assert "Defended by" in said(place="Mote")
    for typed in ({}, {"place": "Heath"}, {"place": "Mote", "system": "attrition"}):
        assert "Defended by" not in said(**typed)
    for name, words in (("preview", "about ties"), ("odds_at_setup", " tie")):
        assert words not in said(name)
        assert words in said(name, a_players="on")


def test_allies_part_of_a_unit_and_a_typed_list_make_one_side(campaign):
    army = factories.army_of(campaign, {"Archers": 40, "Levy": 10})
    ally = factories.army_of(campaign, {"Heavy infantry": 100}, morale=9)
    archers, levy = army.units.order_by("pk")
    parts = {f"a-heads-{archers.pk}": 10, f"a-fort-{archers.pk}": "on", f"a-heads-{levy.pk}": 0}
    battle = table.begin(
        campaign, [army, ally], THEIRS, a_troops="5 militia", a_multipliers="night 0.8", **parts
    )
    state = Record(battle).state
    assert state.values[0] == (10 * 6 * Fraction(3, 2) + 800 + 10) * Fraction(4, 5)
    assert state.sides[0].morale == 9


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"a_plan": "1.3"}, "Type a number from 0.8 to 1.2."),
        ({"a_troops": ""}, "This side has no troops yet."),
        ({"a_troops": "20-30 archers"}, "20-30"),
        ({"a_multipliers": "high ground"}, "Give “high ground” a number"),
        ({"a_troops": "12 archers (x1.5)"}, "that unit’s Times box"),
        ({"a_characters": "Osric"}, "a name and a Dodge"),
        ({"a_troops": "1000001 levy"}, "1,000,000"),
        ({"a_troops": "1 levy\n" * 501}, "at most 500 units"),
    ],
)
def test_a_refusal_says_what_to_change(owner, campaign, typed, message):
    assert message in text_of(send(owner, "set_up", campaign, OURS, THEIRS, **typed))
    assert not Battle.objects.exists()


def test_a_double_click_starts_one_battle(owner, campaign):
    first, second = (send(owner, "set_up", campaign, OURS, THEIRS, once="a") for _ in "12")
    assert first["Location"] == second["Location"] == Battle.objects.get().get_absolute_url()


def test_an_army_cannot_fight_itself_or_come_from_another_campaign(owner, campaign):
    army = factories.army_of(campaign, {"Levy": 5})
    foreign = factories.army_of(factories.campaign_of(factories.Referee()), {"Levy": 5})
    assert "cannot be on both sides" in text_of(send(owner, "set_up", campaign, army, army))
    assert "no longer there" in text_of(send(owner, "set_up", campaign, army, foreign))


def test_a_unit_in_an_open_battle_is_flagged(owner, campaign):
    army = factories.army_of(campaign, {"Levy": 50})
    table.begin(campaign, army, THEIRS, title="Drill", mode="rehearsal")
    assert "also in" not in text_of(send(owner, "preview", campaign, army, THEIRS))
    table.begin(campaign, army, THEIRS, title="The Ford")
    assert "also in The Ford" in text_of(send(owner, "preview", campaign, army, THEIRS))


def test_only_free_characters_come(campaign):
    army = factories.army_of(campaign, {"Levy": 50})
    for status in ("free", "captive", "dead"):
        factories.Character(army=army, name=status, status=status)
    side = Record(table.begin(campaign, army, THEIRS)).state.sides[0]
    assert [each.name for each in side.characters] == ["free"]


@pytest.mark.parametrize(("system", "amount"), [("12d20", 2), ("attrition", 50)])
def test_a_place_gives_its_defenders_their_advantage_once(campaign, system, amount):
    army = factories.army_of(campaign, {"Levy": 50})
    mote = Place.objects.create(
        campaign=campaign, name="Mote", domain=army.domain, defence=2, stronghold=True
    )
    ticked = {"b_fort": "on", "b_stronghold": "on"}
    battle = table.begin(campaign, OURS, army, site=mote.pk, system=system, **ticked)
    sides = Record(battle).state.sides
    assert [[m.amount for m in side.modifiers] for side in sides] == [[], [amount]]
    assert battle.place == "Mote"


def test_a_long_attrition_battle_suggests_a_scale(owner, campaign):
    sides = "5000 levy", "5000 levy"
    assert "A scale of 10 is" in text_of(
        send(owner, "preview", campaign, *sides, system="attrition")
    )
    odds = send(owner, "odds_at_setup", campaign, *sides, system="attrition")
    assert "Choose a larger scale" in text_of(odds)


@pytest.mark.parametrize("system", ["12d20", "attrition"])
def test_a_rematch_copies_the_set_up(owner, campaign, system):
    army = factories.army_of(campaign, {"Archers": 40})
    factories.Character(army=army, player=True)
    typed = {"a_plan": "1.1", "b_fort": "on", "b_bonuses": "drums 10", "casualties": "flat"}
    typed |= {f"a-heads-{army.units.get().pk}": 30, "b_characters": "Osric 9", "layout": "siege"}
    first = table.begin(campaign, army, THEIRS, system=system, **typed)
    page = table.form_data(owner.get(first.url("rematch")))
    owner.post(reverse("set_up", args=[campaign.pk]), dict(page.lists()))
    assert Battle.objects.exclude(pk=first.pk).get().setup == first.setup


def open_folds(page):
    folds = table.parsed(page).iterfind(".//form[@id='setup']//details[@open]/summary")
    return [fold.text.split()[0] for fold in folds]


@pytest.mark.parametrize(
    ("typed", "opened"),
    [
        ({"a_plan": "1", "a_way_out": "open"}, []),
        ({"b_fort": "on"}, ["Fort"]),
        ({"a_way_out": "none"}, ["Fort"]),
        ({"a_multipliers": "hill"}, ["Fort"]),
        ({"a_morale": "None"}, ["Name,"]),
        ({"a_heads-{unit}": "99"}, ["Unit"]),
        ({"a_fort-{unit}": "on"}, ["Unit"]),
    ],
)
def test_a_fold_is_open_when_it_holds_something(owner, campaign, typed, opened):
    army = factories.army_of(campaign, {"Levy": 30})
    typed = {name.format(unit=army.units.get().pk): value for name, value in typed.items()}
    data = table.setup_data(campaign, army, "", **typed)  # refused, for want of an enemy
    assert open_folds(owner.post(reverse("set_up", args=[campaign.pk]), data.dict())) == opened


@pytest.mark.parametrize(("mode", "status"), [("battle", "decided"), ("paper", "open")])
def test_a_battle_can_be_played_to_the_end_as_it_starts(owner, campaign, mode, status):
    data = table.setup_data(campaign, "30 levy", "30 levy", mode=mode).dict()
    for _ in range(2):
        owner.post(reverse("set_up", args=[campaign.pk]), data | {"to-the-end": "", "once": "key"})
    assert Battle.objects.get().status == status
