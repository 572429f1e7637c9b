"""The reference cases, played through the steps that the pages call. See --cases."""

import json
from collections import Counter
from fractions import Fraction

import pytest

from battles.models import Battle
from battles.replay.record import Record
from battles.setup import beginning
from battles.setup.keys import Keys
from battles.systems.twelve_d20 import forecasts
from campaign.reading import UnreadableFile, read_roster
from rules import battle as rules
from rules.attrition import odds as attrition_odds
from rules.dice import each_die
from rules.forces import Character, Modifier, Side, Unit
from rules.house import HouseRules
from rules.state import Changed, Setup
from rules.twelve_d20 import odds as twelve_d20_odds
from tests import table
from tests.sheets import file_text

FILES = {
    "test_battle": ("twelve_d20", "casualty_methods"),
    "test_attrition": ("attrition",),
    "test_battle_odds": ("odds_twelve_d20",),
    "test_attrition_odds": ("odds_attrition",),
    "test_reading": ("rosters",),
}


def pytest_generate_tests(metafunc):
    folder = metafunc.config.getoption("--cases")
    paths = [folder / f"{stem}.json" for stem in FILES[metafunc.function.__name__]]
    cases = [
        pytest.param(case, id=f"{path.stem}: {case['name']}")
        for path in paths
        for case in json.loads(path.read_text(encoding="utf-8"))
    ]
    assert all(any(case.id.startswith(f"{path.stem}: ") for case in cases) for path in paths)
    metafunc.parametrize("case", cases)


def exact(number):
    return Fraction(str(number))


def modifiers(amounts):
    return tuple(Modifier("Situation", exact(amount)) for amount in amounts)


def side_of(given, index):
    units = [
        Unit(
            f"u{index}-{n}",
            unit["type"],
            unit["count"],
            exact(unit.get("value", unit.get("worth"))),
            exact(unit.get("multiplier", 1)),
        )
        for n, unit in enumerate(given["units"])
    ]
    scores = enumerate(given.get("dodge", ()))
    return Side(
        tuple(units),
        characters=tuple(Character(f"c{index}-{n}", f"Captain {n}", dodge) for n, dodge in scores),
        players=given.get("players", False),
        modifiers=modifiers(given.get("multipliers", given.get("bonuses", ()))),
        plan=exact(given.get("plan", 1)),
        way_out=given.get("retreat", "open"),
        morale=given.get("morale", 7),
    )


def setup_of(case, system):
    sides = tuple(side_of(given, index) for index, given in enumerate(case["sides"]))
    house = HouseRules(casualties=case.get("method", "standard"))
    return Setup(system, sides, house, scale=case.get("scale", 1))


def begun(campaign, case, system):
    battle = beginning.store(Battle(campaign=campaign), setup_of(case, system), Keys())
    return battle, Record(battle).state


def topic(state):
    question = rules.ask(state)
    return question.topic if question else None


def lost_by_type(battle):
    record = Record(battle)
    losses, totals = record.rolled().losses, [Counter(), Counter()]
    for index, side in enumerate(record.state.sides):
        for unit in side.units:
            totals[index][unit.type] += losses[unit.key].lost
    return totals


def casualty_dice(question, faces):
    left = [{die: list(each) for die, each in side.items()} for side in faces]
    typed = {
        throw.key: " ".join(str(left[throw.side][f"d{n}"].pop(0)) for n in each_die(throw.dice))
        for throw in question.throws
    }
    assert not any(unused for side in left for unused in side.values())
    return typed


def test_battle(campaign, case):
    (battle, state), expect, hands = begun(campaign, case, "12d20"), case["expect"], []
    assert list(state.values) == list(map(exact, expect["values"]))
    for each in case["rounds"]:
        for index, amounts in enumerate(each.get("multipliers", ())):
            change = Changed(index, modifiers(amounts), state.sides[index].plan)
            state = table.rule(battle, change).state
        hands.append([throw.dice[0].count for throw in rules.ask(state).throws])
        state = table.fight(battle, *each["highest"]).state
        if topic(state) == "scene":
            state = table.answer(
                battle, {"scene": each["scene"], "whose": each.get("whose", 0)}
            ).state
    if topic(state) == "morale":
        state = table.answer(battle, {"morale": case["morale_roll"] or ""}).state
    if topic(state) == "casualties":
        state = table.answer(battle, casualty_dice(rules.ask(state), case["casualty_faces"])).state
    if topic(state) == "dodge":
        keys = [throw.key for throw in rules.ask(state).throws]
        state = table.answer(battle, dict(zip(keys, case["dodge_rolls"], strict=True))).state

    assert battle.status == "decided"
    assert hands == expect["dice"]
    assert (state.outcome.victor, state.outcome.ending) == (expect["victor"], expect["defeat"])
    assert [toll.percent for toll in state.tolls] == expect["percent"]
    assert lost_by_type(battle) == list(map(Counter, expect["losses"]))
    beaten = state.sides[1 - expect["victor"]]
    assert [state.fates[each.key] for each in beaten.characters] == expect["characters"]


def test_attrition(campaign, case):
    (battle, state), expect = begun(campaign, case, "attrition"), case["expect"]
    words, manpower, offers = {True: "yes", False: "no"}, [], []
    for number, each in enumerate(case["turns"], 1):
        assert topic(state) == "attrition"
        d100, d20 = each["d100"], each["d20"]
        state = table.turn(battle, d100[0], d20[0], d100[1], d20[1]).state
        manpower.append(list(state.left))
        said = enumerate(each.get("retreat") or ())
        if typed := {f"retreat-{s}": words[word] for s, word in said if word is not None}:
            assert [choice.key for choice in rules.ask(state).choices] == list(typed)
            state = table.answer(battle, typed).state
        if topic(state) == "capture":
            offers.append(number)
            state = table.answer(battle, {"capture": words[each["capture"]]}).state

    assert manpower == expect["manpower"]
    assert offers == expect["capture_offered"]
    assert (state.outcome.victor, state.outcome.ending) == (expect["victor"], expect["ending"])
    assert lost_by_type(battle) == list(map(Counter, expect["losses"]))
    assert sum(sum(toll.captured.values()) for toll in state.tolls) == expect["captured"]


def opening(case, system):
    setup = setup_of(case, system)
    return rules.replay(setup, rules.begin(setup))


def close(expected):
    return pytest.approx(expected, abs=1e-6, rel=0)


def test_battle_odds(case):
    state, scene, expect = opening(case, "12d20"), case["scene"], case["expect"]
    scenes = None
    if scene:
        whose = forecasts.scenes_in(state, {}).side
        scenes = twelve_d20_odds.Scenes(whose, float(exact(scene["success"])), scene["failure"])
    forecast = twelve_d20_odds.forecast(state, scenes)
    assert list(forecast.outcomes) == list(map(close, expect["outcomes"]))
    assert forecast.mean_rounds == close(expect["mean_rounds"])
    assert [lost.mean for lost in forecast.percent_lost] == close(expect["mean_percent"])


def test_attrition_odds(case):
    forecast, expect = attrition_odds.forecast(opening(case, "attrition")), case["expect"]
    assert list(forecast.victory) == close(expect["victory"])
    assert forecast.both_break == close(expect["both_break"])
    assert forecast.mean_turns == close(expect["mean_turns"])
    assert [lost.mean for lost in forecast.manpower_lost] == close(expect["mean_lost"])


def test_reading(request, case):
    path, expect = request.config.getoption("--cases") / "rosters" / case["name"], case["expect"]
    try:
        reading = read_roster(file_text(path.name, path.read_bytes()))
        lines, problems = reading.lines, reading.problems
    except UnreadableFile as refusal:
        lines, problems = (), (str(refusal),)
    if "problem" in expect:
        assert expect["problem"].casefold() in " ".join(problems).casefold()
        return
    assert not problems
    assert [line.count for line in lines] == [unit["count"] for unit in expect]
    for line, unit in zip(lines, expect, strict=True):
        assert line.type.casefold().startswith(unit["type"].casefold())
        assert str(line.count) not in line.type[len(unit["type"]) :].replace(",", "")
        assert line.name == unit.get("name", line.name)
