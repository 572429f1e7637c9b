"""The battle page: steps, undo and rulings."""

import re

import pytest
from django.urls import reverse

from battles.replay.record import Record
from rules import battle as rules
from tests import factories, table
from tests.table import HTMX, parsed, submit, text_of


@pytest.fixture
def battle(campaign):
    more = {"b_fort": "on", "a_characters": "Wulfwaru 7, Osric 9", "a_players": "on"}
    return table.begin(campaign, "34 footmen, 12 archers", "37 footmen, 15 heavy infantry", **more)


@pytest.fixture
def siege(campaign):
    more = {"system": "attrition", "a_players": "on", "layout": "siege"}
    return table.begin(campaign, "200 levy", "200 levy", **more)


def step(client, battle, name="answer", **typed):
    battle.refresh_from_db()
    data = {"revision": battle.revision} | {k.replace("_", "-"): v for k, v in typed.items()}
    return text_of(client.post(battle.url(name), data, headers=HTMX))


def ruling(client, battle, kind, typed, side=0):
    response = submit(client, f"{battle.url('ruling', kind)}?side={side}", typed)
    battle.refresh_from_db()
    assert response.status_code == 302, text_of(response)
    return Record(battle).state


def test_one_side_is_typed_and_the_other_rolled(owner, battle):
    text = step(owner, battle, d20_0="18 9 2")
    assert "The attackers typed" in text
    assert "The defenders rolled" in text
    assert [len(roll.faces) for roll in Record(battle).state.last.rolls] == [3, 6]


def test_an_impossible_roll_keeps_what_was_typed_and_changes_nothing(owner, battle):
    response = owner.post(battle.url("answer"), {"revision": 0, "d20-0": "21", "d20-1": "7"})
    assert "from 1 to 20, so it cannot be 21" in text_of(response)
    assert 'value="21"' in response.text
    assert 'value="7"' in response.text
    battle.refresh_from_db()
    assert (battle.revision, battle.steps.count()) == (0, 1)


def test_an_old_form_plays_nothing_even_after_an_undo(owner, battle):
    old = {"revision": 0, "d20-0": 10, "d20-1": 11}
    owner.post(battle.url("answer"), old)
    assert "had moved on" in text_of(owner.post(battle.url("answer"), old, follow=True))
    assert Record(battle).state.rounds == 1
    step(owner, battle, "undo")
    owner.post(battle.url("answer"), old)
    assert Record(battle).state.rounds == 0
    assert "nothing to undo" in step(owner, battle, "undo")


def test_a_breach_works_the_dice_out_again_with_the_scene_on_top(owner, battle):
    step(owner, battle, d20_0=19, d20_1=19)
    step(owner, battle, scene="success")
    ruling(owner, battle, "change", {"drop-0": "on", "reason": "The gate gives"}, side=1)
    text = text_of(owner.get(battle.get_absolute_url()))
    assert "6 × 276 ÷ 342 = 4.84…" in text
    assert "Round 2: 6 dice against 6" in text


def test_reinforcements_arrive_once_and_can_withdraw(owner, battle, campaign):
    army = factories.army_of(campaign, {"Heavy cavalry": 20})
    state = ruling(owner, battle, "reinforce", {"a-armies": army.pk, "a-troops": "3 archers"})
    assert state.values[0] == 276 + 240 + 18
    again = submit(owner, battle.url("ruling", "reinforce"), {"a-armies": army.pk})
    assert "Choose an army, or type who arrives" in text_of(again)
    state = ruling(owner, battle, "withdraw", {"units": state.sides[0].units[2].key})
    assert state.values[0] == 276 + 18

    table.fight(battle, 20, 1)
    table.answer(battle, {"casualties-0": 6, "casualties-1": 1})
    text = text_of(owner.get(battle.url("report")))
    assert "The attackers gained 20 heavy cavalry and 3 archers." in text
    assert "3 of 69" in text
    assert "The toll was 6% of the 49 who stayed." in text


@pytest.mark.parametrize(
    ("kind", "typed", "outcome"),
    [
        ("retreat", {"side": 0}, (1, "retreat")),
        ("surrender", {"side": 1}, (0, "surrender")),
        ("call-off", {}, (None, "called off")),
        ("outcome", {"side": 0, "ending": "retreat"}, (0, "retreat")),
    ],
)
def test_the_referee_can_end_either_kind_of_battle(owner, battle, siege, kind, typed, outcome):
    for each in (battle, siege):
        decided = ruling(owner, each, kind, typed | {"reason": "Night falls"}).outcome
        assert (decided.victor, decided.ending) == outcome
        assert "Night falls" in text_of(owner.get(each.get_absolute_url()))


def test_one_roll_is_corrected_without_redoing_the_others(owner, battle):
    table.fight(battle, 10, 15)
    table.answer(battle, {"morale": "pass"})
    state = table.answer(battle, {"casualties-0": 10, "casualties-1": 3}).state
    first, second = (throw.key for throw in rules.ask(state).throws)
    table.answer(battle, {first: 12, second: 19})

    ruling(owner, battle, "correct", {"roll": second, "dice": "9"})
    state = ruling(owner, battle, "correct", {"roll": "casualties-0", "dice": "6 10"})
    assert state.fates == {first: "captured", second: "escaped"}
    assert [toll.percent for toll in state.tolls] == [16, 3]
    state = ruling(owner, battle, "percent", {"side": 1, "percent": 50})
    assert [sum(toll.lost.values()) for toll in state.tolls] == [7, 27]


def test_rolling_until_a_choice_stops_at_one(owner, battle):
    text = step(owner, battle, d20_0=19, d20_1=19, pace="roll-on")
    assert "the player characters have their scene" in text


def test_playing_to_the_end_says_what_it_decided_and_is_undone_in_one_click(owner, battle):
    text = step(owner, battle, d20_0=19, d20_1=19, pace="resolve")
    assert "Decided for you The scene changed nothing for the attackers." in text
    assert "Go to the aftermath" in text
    assert "Round 1: 3 dice" in step(owner, battle, "undo")


def test_an_all_or_nothing_battle_never_ends_in_retreat(campaign):
    for _ in range(10):
        battle = table.begin(
            campaign, "90 levy", "80 levy", system="attrition", all_or_nothing="on"
        )
        assert table.resolve(battle).state.outcome.ending in ("capture", "destroyed")


def test_the_party_keeps_to_passable_neighbours_unless_overruled(owner, siege):
    assert "Gatehouse is impassable." in step(owner, siege, "move_party", zone="z3")
    assert "is not next to Siege lines" in step(owner, siege, "move_party", zone="z7")
    assert "meets the enemy party" in step(owner, siege, "move_party", zone="z7", overrule="on")
    assert "The attackers won. The defenders retreated." in step(owner, siege, meeting="beaten")


def test_zones_are_laid_out_by_hand_and_change_in_play(owner, siege):
    typed = {"state-3": "clear", "name-8": "Sally port", "neighbours-8": "1, the keep"}
    state = ruling(owner, siege, "zones", typed)
    assert state.zones[-1].neighbours == ("z1", "z7")
    assert "moved to Gatehouse (clear)" in step(owner, siege, "move_party", zone="z3")
    refused = submit(owner, siege.url("ruling", "zones"), {"neighbours-1": "the moon"})
    assert "No zone has the number or name “the moon”." in text_of(refused)


def test_the_encounter_die_is_the_campaigns_own(owner, campaign):
    campaign.encounters = "Rain\nMud\nCrows"
    battle = table.begin(campaign, "90 levy", "80 levy", system="attrition", party=0)
    assert "A d3 cannot show 4" in step(owner, battle, encounter=4)
    assert "Crows" in step(owner, battle, encounter=3)


def test_dice_bots_are_asked_for_what_each_box_takes(owner, battle):
    formulas = parsed(owner.get(battle.get_absolute_url())).iter("code")
    assert [each.text for each in formulas] == ["3d20kh1", "6d20kh1", "3d20k1", "6d20k1"]
    assert "Avrae" not in step(owner, battle, d20_0=10, d20_1=15)  # a morale check is a total


def test_the_log_has_the_latest_round_first_and_each_in_order(owner, battle):
    table.fight(battle, 19, 19)
    table.answer(battle, {"scene": "success"}, note="Over the wall")
    table.fight(battle, 10, 15)
    table.answer(battle, {"morale": "pass"}, note="In good order")
    page = parsed(owner.get(battle.get_absolute_url()))
    log = "".join(page.find(".//ol[@class='log']").itertext())
    words = ("Round 2", "led by 5", "In good order", "Round 1", "A tie", "Over the wall", "Opening")
    assert sorted(words, key=log.index) == list(words)
    assert "retreated" in page.find(".//div[@class='last']/p").text


@pytest.mark.parametrize("party", ["none", "0"])
def test_a_battlefield_with_no_party_is_explained(owner, campaign, party):
    typed = {"system": "attrition", "layout": "siege", "party": party}
    data = table.setup_data(campaign, "90 levy", "80 levy", **typed)
    battle = table.begin(campaign, "90 levy", "80 levy", **typed)
    for page in (
        owner.post(reverse("preview", args=[campaign.pk]), data.dict()),
        owner.get(battle.get_absolute_url()),
        owner.get(battle.url("ruling", "zones")),
    ):
        assert ("the zones are only a map" in text_of(page)) == (party == "none")


@pytest.mark.parametrize(("side", "flags"), [("0", ["gold", "teal"]), ("1", ["teal", "gold"])])
def test_each_party_has_the_colour_of_its_side(owner, campaign, side, flags):
    armies = [
        factories.army_of(campaign, {"Levy": 50}, domain__colour=colour)
        for colour in ("gold", "teal")
    ]
    battle = table.begin(campaign, *armies, system="attrition", layout="siege", party=side)
    page = owner.get(battle.get_absolute_url()).text
    assert re.findall(r'<rect class="bar (\w+)" x="-42"', page) == flags
