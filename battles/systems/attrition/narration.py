"""The events of an Attrition battle in words. Dice and working go into the entry."""

from collections.abc import Sequence
from fractions import Fraction

from battles.play.played import Played
from battles.reports.hands import hand
from battles.reports.parts import Entry, Force, Gauge, Hand, Row
from battles.secrecy.sight import Sight
from campaign.display.words import counted, number, within
from rules.attrition.events import (
    AttritionRolled,
    AttritionState,
    CaptureAnswered,
    EncounterRolled,
    EnemyPartyMet,
    FieldLaid,
    ManpowerCounted,
    PartyMoved,
    RetreatAnswered,
)
from rules.attrition.strength import manpower
from rules.attrition.turns import MINUTES_A_TURN, over_half
from rules.attrition.zones import Zone
from rules.state import Event, LossesCounted
from rules.values import SIDES, SideIndex

LABEL = "Attrition"
CREDIT = "Fought under “Simple Large-Scale Combat”, from the game Dungeon!"
MEETINGS = {
    "beaten": "The party beat the enemy party.",
    "fled": "The enemy party fled.",
    "undecided": "The party met the enemy party, and neither gave way.",
    "party beaten": "The enemy party drove the party off.",
}


def clock(turns: int) -> str:
    hours, minutes = divmod(turns * MINUTES_A_TURN, 60)
    return f"{hours}:{minutes:02}"


def moment(state: AttritionState) -> str:
    # A turn begins with its Encounter Die, before its Attrition Roll is counted.
    turn = state.turns + 1 if state.stage == "attrition" else state.turns
    return f"Turn {turn}" if turn else "Opening"


def known_zones(state: AttritionState, sight: Sight) -> list[Zone]:
    return [z for z in state.zones if sight.referee or z.revealed or z.key in state.entered]


def higher(event: AttritionRolled) -> SideIndex | None:
    first, second = event.totals
    return None if first == second else 0 if first > second else 1


def narrate(
    event: Event, before: AttritionState, after: AttritionState, sight: Sight, entry: Entry
) -> str:
    names = sight.names
    match event:
        case AttritionRolled():
            return _attrition(event, before, sight, entry)
        case EncounterRolled(roll, encounter):
            entry.hands.append(hand(sight, None, roll, "Encounter Die"))
            return encounter.text
        case RetreatAnswered(retreats):
            return " ".join(f"{names[s]} fought on." for s in SIDES if retreats[s] is False)
        case CaptureAnswered(captor, False):
            return f"{names[captor]} let the chance of a capture go."
        case EnemyPartyMet(result):
            return MEETINGS[result]
        case PartyMoved(zone):
            verb = "moved to" if before.party_at else "began at"
            seen = [f"The party {verb} {within(zone.name)} ({zone.state})."]
            if zone.event and zone.key not in before.entered:
                seen.append(zone.event)
            if zone.enemy_party:
                seen.append("The enemy party was there.")
            return " ".join(seen)
        case FieldLaid():
            return _field(before, after, sight)
        case ManpowerCounted(_, left) if all(sight.whole) and not after.setup.paper:
            return f"Manpower stood at {left[0]:,} against {left[1]:,}."
        case LossesCounted(side) if sight.referee:
            return f"{names[side]} lost {counted(sum(event.lost.values()), 'head')} in all."
    return ""


def _attrition(event: AttritionRolled, before: AttritionState, sight: Sight, entry: Entry) -> str:
    ahead, sums = higher(event), []
    said = [
        "The rolls were level." if ahead is None else f"{sight.names[ahead]} had the better of it."
    ]
    for side in SIDES:
        if sight.whole[side]:
            both = [hand(sight, side, rolls[side]) for rolls in (event.rolls, event.loss_rolls)]
            how = " and ".join(dict.fromkeys(each.how for each in both))
            text = ", ".join(each.text for each in both)
            entry.hands.append(
                both[0]._replace(dice=both[0].dice + both[1].dice, text=text, how=how)
            )
            bonus = f" + {before.bonus[side]:,}" if before.bonus[side] else ""
            total = f"{event.rolls[side].result} + {before.left[side]:,}{bonus}"
            sums.append(f"{total} = {event.totals[side]:,}")
            said.append(
                f"{sight.names[side]} lost {event.losses[side]}, leaving {event.left[side]:,}."
            )
    entry.working = " against ".join(sums)
    return " ".join(said)


def _field(before: AttritionState, after: AttritionState, sight: Sight) -> str:
    if sight.referee and not before.zones:
        return f"The field had {counted(len(after.zones), 'zone')}."
    was = {zone.key: zone.state for zone in known_zones(before, sight)}
    changes = [
        f"{zone.name} became {zone.state}." if zone.key in was else f"{zone.name} came into view."
        for zone in known_zones(after, sight)
        if was.get(zone.key) != zone.state and (zone.key in was or zone.revealed)
    ]
    return " ".join(changes) or ("The battlefield was changed." if sight.referee else "")


def add_strength(force: Force, state: AttritionState, side: SideIndex, sight: Sight) -> None:
    own, scale, start = state.sides[side], state.setup.scale, state.start[side]
    force.rows += [Row(each.name, f"+ {number(each.amount)} to rolls") for each in own.modifiers]
    if sight.whole[side]:
        left = state.left[side]
        half = (
            ": over half lost"
            if over_half(start, left)
            else f"; half is {number(Fraction(start, 2))}"
        )
        force.gauge = Gauge(left, start, f"{left:,} of {start:,} left{half}")
    else:
        start = manpower(sight.units(own.fighting), scale)
    force.total = Row("Manpower", f"÷ {scale:,}" if scale > 1 else "", number(start))


def loss_dice(state: AttritionState, side: SideIndex, sight: Sight) -> list[Hand]:
    return []


def saves(steps: Sequence[Played], sight: Sight) -> dict[str, tuple[str, Hand]]:
    return {}
