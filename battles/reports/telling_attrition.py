"""The events of an Attrition battle in words. Dice and working go into the entry."""

from battles.reports.hands import hand
from battles.reports.parts import Entry
from battles.reports.sight import Sight
from campaign.words import counted, within
from rules.attrition.events import (
    AttritionRolled,
    CaptureAnswered,
    EncounterRolled,
    EnemyPartyMet,
    FieldLaid,
    Grind,
    Mustered,
    PartyMoved,
    RetreatAnswered,
)
from rules.state import Event, Reckoned
from rules.values import SIDES, SideIndex
from rules.zones import Zone

MEETINGS = {
    "beaten": "The party beat the enemy party.",
    "fled": "The enemy party fled.",
    "undecided": "The party met the enemy party, and neither gave way.",
    "party beaten": "The enemy party drove the party off.",
}


def turn_of(state: Grind) -> int:
    """A turn begins with its Encounter Die, before its Attrition Roll is counted."""
    return state.turns + (state.stage == "attrition")


def known_zones(state: Grind, sight: Sight) -> list[Zone]:
    return [z for z in state.zones if sight.referee or z.revealed or z.key in state.entered]


def higher(event: AttritionRolled) -> SideIndex | None:
    first, second = event.totals
    return None if first == second else 0 if first > second else 1


def tell(event: Event, before: Grind, after: Grind, sight: Sight, told: Entry) -> str:
    names = sight.names
    match event:
        case AttritionRolled():
            return _attrition(event, before, sight, told)
        case EncounterRolled(roll, encounter):
            told.hands.append(hand(sight, None, roll, "Encounter Die"))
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
            seen += [zone.event] * (zone.key not in before.entered)
            return " ".join(filter(None, seen + ["The enemy party was there."] * zone.enemy_party))
        case FieldLaid():
            return _field(before, after, sight)
        case Mustered(_, left) if all(sight.whole) and not after.setup.paper:
            return f"Manpower stood at {left[0]:,} against {left[1]:,}."
        case Reckoned(side) if sight.referee:
            return f"{names[side]} lost {counted(sum(event.lost.values()), 'head')} in all."
    return ""


def _attrition(event: AttritionRolled, before: Grind, sight: Sight, told: Entry) -> str:
    ahead, sums = higher(event), []
    said = [
        "The rolls were level." if ahead is None else f"{sight.names[ahead]} had the better of it."
    ]
    for side in SIDES:
        if sight.whole[side]:
            both = [hand(sight, side, rolls[side]) for rolls in (event.rolls, event.loss_rolls)]
            how = " and ".join(dict.fromkeys(each.how for each in both))
            text = ", ".join(each.text for each in both)
            told.hands.append(
                both[0]._replace(dice=both[0].dice + both[1].dice, text=text, how=how)
            )
            bonus = f" + {before.bonus[side]:,}" if before.bonus[side] else ""
            total = f"{event.rolls[side].result} + {before.left[side]:,}{bonus}"
            sums.append(f"{total} = {event.totals[side]:,}")
            said.append(
                f"{sight.names[side]} lost {event.losses[side]}, leaving {event.left[side]:,}."
            )
    told.working = " against ".join(sums)
    return " ".join(said)


def _field(before: Grind, after: Grind, sight: Sight) -> str:
    if sight.referee and not before.zones:
        return f"The field had {counted(len(after.zones), 'zone')}."
    was = {zone.key: zone.state for zone in known_zones(before, sight)}
    changes = [
        f"{zone.name} became {zone.state}." if zone.key in was else f"{zone.name} came into view."
        for zone in known_zones(after, sight)
        if was.get(zone.key) != zone.state and (zone.key in was or zone.revealed)
    ]
    return " ".join(changes) or ("The battlefield was changed." if sight.referee else "")
