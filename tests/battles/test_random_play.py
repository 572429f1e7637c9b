"""Random legal answers, rulings and undos in every system, through the stored steps."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battles.play import aftermath, steps
from battles.replay.record import Record
from battles.reports.build import report
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.redaction import redact
from battles.setup.keys import Keys
from campaign import house_rules
from campaign.ledger import strength
from campaign.models import Character
from rules import battle as rules
from rules.attrition.events import MEETINGS, EnemyPartyMet
from rules.forces import Modifier, Unit
from rules.state import Changed, Decided, Joined, Noted, PercentSet, Returned, Withdrew
from rules.values import RuleError
from tests import factories, table
from tests.table import check_battles, rolled_back

TYPES = ["Levy", "Archers", "Heavy cavalry", "Siege engine"]


def random_battle(campaign, system, chance):
    armies = [factories.Army(campaign=campaign) for _ in "ab"]
    for army in armies:
        for _ in range(chance.randint(1, 4)):
            factories.unit_of(army, chance.choice([1, 7, 40, 90]), chance.choice(TYPES))
        factories.Character(army=army, player=chance.random() < 0.5)
    typed = {
        "casualties": chance.choice(list(house_rules.CASUALTIES)),
        "morale": chance.choice(list(house_rules.MORALE)),
        "scale": chance.choice([1, 3, 10]),
        "layout": chance.choice(["", "siege"]),
        "mode": chance.choice(["battle"] * 9 + ["paper"]),
        "all_or_nothing": chance.choice(["", "on"]),
    }
    if system == "other":
        return table.begin_other(campaign, *armies, mode=typed["mode"])
    return table.begin(campaign, *armies, system=system, **typed)


def random_ruling(battle, state, chance):
    side = chance.randint(0, 1)
    unit = chance.choice(state.sides[side].units)
    arrival = Unit(Keys(battle).key("unit"), unit.type, chance.randint(1, 50), unit.value)
    return chance.choice(
        [
            Noted(),
            Joined(side, (arrival,)),
            (Returned if unit.withdrawn else Withdrew)(side, (unit.key,)),
            Changed(side, (Modifier("Mud", Fraction(chance.randint(1, 30), 10)),)),
            PercentSet(side, chance.randint(0, 100)),
            Decided(chance.choice([0, 1, None]), chance.choice(rules.endings(state.setup))),
            EnemyPartyMet(chance.choice(MEETINGS)),
        ]
    )


def random_round(state, chance):
    typed = {"do": chance.choice(["", "roll", "ask", "record", "record", "end"]), "victor": 0}
    for index, side in enumerate(state.sides):
        typed[f"formula-{index}"] = chance.choice(["", "2d6-3", "9d20>=16", "3d6kh2"])
        typed[f"{chance.choice(['percent', 'heads'])}-{index}"] = chance.choice([0, 1, 7, 50, 100])
        typed |= {f"whole-{unit.key}": "on" for unit in side.units if chance.random() < 0.15}
    return typed


def random_move(battle, state, chance):
    question, draw = rules.ask(state), chance.random()
    if question and draw < 0.6 and not question.has_usual_answer:
        return table.answer(battle, random_round(state, chance))
    if question and draw < 0.6:
        typed = {choice.key: chance.choice(choice.options) for choice in question.choices}
        return table.answer(battle, typed, pace=chance.choice(["step", "step", "roll-on"]))
    if draw < 0.7 and (made := rules.correctable(state)):
        return steps.correct(battle, battle.revision, chance.choice(made).key, "")
    if draw < 0.7:
        return steps.move(battle, battle.revision, f"z{chance.randint(1, 7)}", draw < 0.65)
    return table.rule(battle, random_ruling(battle, state, chance))


def everyone(campaign):
    units = [(unit.heads, unit.wounded) for unit in strength.unit_counts(campaign=campaign)]
    held = sum(band.heads for band in strength.captives_held(campaign))
    return units, held, list(Character.objects.order_by("pk").values_list("status", "captor"))


@pytest.mark.parametrize("system", list(rules.SYSTEMS))
@given(chance=st.randoms(use_true_random=True))
def test_every_battle_can_end_and_every_head_is_accounted_for(campaign, system, chance):
    with rolled_back():
        battle = random_battle(campaign, system, chance)
        states, before = [Record(battle).state], everyone(campaign)
        for _ in range(chance.randint(0, 14)):
            if states[1:] and chance.random() < 0.2:
                states.pop()
                assert steps.undo(battle, battle.revision).state == states[-1]
                continue
            with suppress(RuleError):
                states.append(random_move(battle, states[-1], chance).state)
            assert Record(battle).state == states[-1]
        if battle.status == "open" and system == "other":
            table.rule(battle, Decided(0, "defeat"))
        elif battle.status == "open":
            table.resolve(battle)

        record = Record(battle)
        units, losses = (
            [u for side in record.state.sides for u in side.units],
            record.rolled().losses,
        )
        for unit in units:
            loss = losses[unit.key]
            assert min(loss.lost, loss.captured, loss.fled) >= 0
            assert loss.gone + loss.fled <= unit.heads
        table.post_losses(battle, {"share-0": chance.randint(0, 100)})
        after, held, _ = everyone(campaign)
        gone = [start - now for (start, _), (now, _) in zip(before[0], after, strict=True)]
        assert gone == [losses[unit.key].gone for unit in units if unit.army]
        assert held == sum(loss.captured for loss in losses.values())
        assert report(redact(Record(battle), WHOLE_TABLE)).decided
        check_battles(campaign)

        aftermath.take_back(battle, battle.revision)
        assert everyone(campaign) == before
