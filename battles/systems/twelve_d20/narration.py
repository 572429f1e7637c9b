"""The events of a 12d20 battle in words. Dice and working go into the entry."""

from collections.abc import Sequence

from msgspec.structs import replace

from battles.play.played import Played
from battles.reports.hands import hand
from battles.reports.parts import FATES, Entry, Force, Hand, Picture, Row
from battles.secrecy.sight import Sight
from campaign.display.words import counted, number, signed
from rules.dice import notation
from rules.state import Event, LossesCounted, State
from rules.twelve_d20.events import (
    ArmiesValued,
    CasualtiesRolled,
    DodgeRolled,
    MoraleChecked,
    RoundFought,
    ScenePlayed,
    TwelveD20State,
)
from rules.twelve_d20.saves import morale_dice
from rules.twelve_d20.strength import FULL_HAND, army_value
from rules.values import SIDES, Pair, SideIndex, other

LABEL = "12d20"
CREDIT = "Fought under “Roll Up to 12d20 for Mass Combat”, after Reavers and Chainmail."
_SCENES = {
    "success": "The scene succeeded, and won {} one more die for the next round.",
    "no effect": "The scene changed nothing for {}.",
    "one less": "The scene failed, and cost {} one die for the next round.",
    "lost": "The scene failed, and lost the battle for {}.",
}


def ratio_working(values: Pair, ratio: Pair[int]) -> str:
    weaker, stronger = sorted(values)
    if weaker == stronger:
        return f"The sides are equal, so each rolls {FULL_HAND} dice."
    exact = FULL_HAND * weaker / stronger
    # Cut, not rounded, so that 2.499 is never shown as 2.50.
    shown = f"{exact * 100 // 1 / 100:g}" + ("…" if exact * 100 % 1 else "")
    return (
        f"{FULL_HAND} × {number(weaker)} ÷ {number(stronger)} = {shown}, "
        f"so the weaker side rolls {counted(min(ratio), 'die', 'dice')}."
    )


def moment(state: TwelveD20State) -> str:
    return f"Round {state.rounds}" if state.rounds else "Opening"


def abridge(steps: list[Played], sight: Sight) -> list[Played] | None:
    return None


def pictures(steps: Sequence[Played], sight: Sight) -> list[Picture]:
    return []


def narrate(
    event: Event, before: TwelveD20State, after: TwelveD20State, sight: Sight, entry: Entry
) -> str:
    state = after
    match event:
        case RoundFought():
            entry.hands += [hand(sight, side, event.rolls[side], highest=True) for side in SIDES]
            return _round(event, sight)
        case ScenePlayed():
            return _SCENES[event.result].format(sight.name_within(event.side))
        case ArmiesValued(values, ratio) if all(sight.whole) and not state.setup.paper:
            entry.working = ratio_working(values, ratio)
            return f"The dice stood at {ratio[0]}:{ratio[1]}."
        case MoraleChecked(side, roll):
            if sight.exact[side]:
                entry.hands.append(hand(sight, side, roll))
                entry.working = "" if roll.verdict else f"Morale: {morale_test(state, side)}."
            return f"{sight.names[side]} {'passed' if event.passed else 'failed'} the morale check."
        case CasualtiesRolled() if sight.referee:
            entry.label = "Losses"
            return "A casualty roll was corrected." if event.corrected else ""
        case LossesCounted(side) if sight.referee:
            entry.hands += casualty_hands(event, state, sight)
            share = "" if event.percent is None else f"{event.percent}%: "
            return f"{sight.names[side]} lost {share}{counted(sum(event.lost.values()), 'head')}."
        case DodgeRolled() if sight.referee:
            entry.label = "Dodge"
            entry.hands.append(save := dodge_hand(event, state, sight))
            name = save.who.rpartition(", Dodge")[0]
            return f"{'Corrected: ' if event.corrected else ''}{name} {FATES[event.fate]}."
    return ""


def _round(event: RoundFought, sight: Sight) -> str:
    if event.lower is None:
        then = "It came down to the player characters." if event.scene else "The battle went on."
        return f"A tie at {event.rolls[0].result}. {then}"
    lead = f"{sight.names[other(event.lower)]} led by {event.difference}"
    return {
        "goes on": f"{lead}, and the battle went on.",
        "morale": f"{lead}, and {sight.name_within(event.lower)} gave way.",
        "slaughter": f"{lead}, and {sight.name_within(event.lower)} broke.",
    }[event.band]


def morale_test(state: State, index: int) -> str:
    house, side = state.setup.house, state.sides[index]
    dice = notation(morale_dice(house)).replace("1d", "a d")
    if house.morale == "2d6-over":
        modifier = f" {signed(side.morale_modifier)}" if side.morale_modifier else ""
        return f"{dice}{modifier} at or over {house.morale_target} passes"
    return f"{dice} at or under {side.morale} passes"


def casualty_hands(losses: LossesCounted, state: State, sight: Sight) -> list[Hand]:
    units = {unit.key: unit.name or unit.type for unit in state.sides[losses.side].units}
    return [
        hand(sight, losses.side, roll, units.get(key, ""))
        for key, roll in losses.rolls.items()
        if key not in sight.hidden
    ]


def dodge_hand(save: DodgeRolled, state: State, sight: Sight) -> Hand:
    name = next(c.name for c in state.sides[save.side].characters if c.key == save.character)
    return hand(sight, save.side, save.roll, f"{name}, Dodge {save.dodge}")


def add_strength(force: Force, state: TwelveD20State, side: SideIndex, sight: Sight) -> None:
    own = state.sides[side]
    force.rows += [Row(each.name, f"× {number(each.amount)}") for each in own.modifiers]
    if own.plan != 1:
        force.rows.append(Row("Plan", f"× {number(own.plan)}"))
    value = state.values[side]
    if not sight.whole[side]:
        value = army_value(replace(own, units=tuple(sight.units(own.units))))
    force.total = Row("Army value", "", number(value))


def loss_dice(state: TwelveD20State, side: SideIndex, sight: Sight) -> list[Hand]:
    # There the percentage divided by this side's dice would be the enemy's roll.
    by_victors_roll = state.setup.house.casualties == "d4" and state.lost_by(side) == "rout"
    losses = state.tolls[side]
    if losses is None or (by_victors_roll and not all(sight.exact)):
        return []
    return casualty_hands(losses, state, sight)


def saves(steps: Sequence[Played], sight: Sight) -> dict[str, tuple[str, Hand]]:
    return {
        event.character: (event.fate, hand(sight, event.side, event.roll, f"Dodge {event.dodge}"))
        for step in steps
        if step.before.outcome
        for event in step.events
        if isinstance(event, DodgeRolled) and event.character in steps[-1].after.fates
    }
