"""The events of an Attrition battle in words. Dice and working go into the entry."""

from fractions import Fraction

from battles.systems.attrition.facts import (
    FieldChanged,
    ManpowerStood,
    PartyWent,
    TurnFought,
    higher,
)
from battles.visible.battles import Fact, Figures, HeadsLost, VisibleBattle
from battles.visible.hands import hand
from battles.visible.report_parts import Entry, ForceLine, Gauge, ReportedForce
from campaign.display.words import counted, number, within
from rules.attrition.events import (
    CaptureAnswered,
    EncounterRolled,
    EnemyPartyMet,
    RetreatAnswered,
)
from rules.attrition.turns import MINUTES_A_TURN, over_half
from rules.values import SIDES

LABEL = "Attrition"
MEETINGS = {
    "beaten": "The party beat the enemy party.",
    "fled": "The enemy party fled.",
    "undecided": "The party met the enemy party, and neither gave way.",
    "party beaten": "The enemy party drove the party off.",
}


def label(game: str) -> str:
    return LABEL


def credit(game: str) -> str:
    return "Fought under “Simple Large-Scale Combat”, from the game Dungeon!"


def clock(turns: int) -> str:
    hours, minutes = divmod(turns * MINUTES_A_TURN, 60)
    return f"{hours}:{minutes:02}"


def narrate(fact: Fact, battle: VisibleBattle, entry: Entry) -> str:
    name = battle.labels.opening
    match fact:
        case TurnFought():
            return _turn(fact, battle, entry)
        case EncounterRolled(roll, encounter):
            entry.hands.append(
                hand(battle.labels, None, roll, battle.for_referees, "Encounter Die")
            )
            return encounter.text
        case RetreatAnswered(retreats):
            return " ".join(f"{name(s)} fought on." for s in SIDES if retreats[s] is False)
        case CaptureAnswered(captor, False):
            return f"{name(captor)} let the chance of a capture go."
        case EnemyPartyMet(result):
            return MEETINGS[result]
        case PartyWent(zone, first):
            verb = "began at" if first else "moved to"
            went = f"The party {verb} {within(zone.name)} ({zone.state})."
            met = "The enemy party was there." if zone.enemy_party else ""
            return " ".join(filter(None, (went, zone.event, met)))
        case FieldChanged(_, None):
            return zones_changed(fact) or "The battlefield was changed."
        case FieldChanged(_, zones):
            entry.figures = f"The field had {counted(zones or 0, 'zone')}."
            return entry.figures
        case ManpowerStood(left):
            entry.figures = f"Manpower stood at {left[0]:,} against {left[1]:,}."
            return entry.figures
        case HeadsLost(side, heads):
            return f"{name(side)} lost {counted(heads, 'head')} in all."
    return ""


def zones_changed(fact: FieldChanged) -> str:
    return " ".join(
        f"{zone.name} became {zone.state}." if seen else f"{zone.name} came into view."
        for zone, seen in fact.changes
    )


def _turn(turn: TurnFought, battle: VisibleBattle, entry: Entry) -> str:
    name, ahead, sums = battle.labels.opening, turn.ahead, []
    said = ["The rolls were level." if ahead is None else f"{name(ahead)} had the better of it."]
    for side, own in zip(SIDES, turn.sides, strict=True):
        if own:
            both = [hand(battle.labels, side, roll, battle.for_referees) for roll in own.rolls]
            how = " and ".join(dict.fromkeys(each.how for each in both))
            text = ", ".join(each.text for each in both)
            entry.hands.append(
                both[0]._replace(dice=both[0].dice + both[1].dice, text=text, how=how)
            )
            bonus = f" + {own.bonus:,}" if own.bonus else ""
            sums.append(f"{own.rolls[0].result} + {own.before:,}{bonus} = {own.total:,}")
            said.append(f"{name(side)} lost {own.before - own.left}, leaving {own.left:,}.")
    if known := [own for own in turn.sides if own]:
        lost = " and ".join(str(own.before - own.left) for own in known)
        entry.figures = f"Lost {lost}, leaving {' and '.join(f'{own.left:,}' for own in known)}."
    first, second = turn.sides
    # Sums that leave hidden units out may not agree with who had the better of it.
    if not (first and second) or higher(first.total, second.total) == ahead:
        entry.working = " against ".join(sums)
    return " ".join(said)


def add_strength(force: ReportedForce, figures: Figures) -> None:
    total, left, scale, _ = figures.strength
    force.rows += [ForceLine(m.name, f"+ {number(m.amount)} to rolls") for m in figures.modifiers]
    start = int(total)
    half = (
        ": over half lost" if over_half(start, left) else f"; half is {number(Fraction(start, 2))}"
    )
    force.gauge = Gauge(left, start, f"{left:,} of {start:,} left{half}", True) if start else None
    force.total = ForceLine("Manpower", f"÷ {scale:,}" if scale > 1 else "", number(start))
