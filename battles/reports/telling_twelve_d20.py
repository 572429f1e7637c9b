"""The events of a 12d20 battle in words. Dice and working go into the entry."""

from battles.reports.hands import hand
from battles.reports.parts import Entry, Hand
from battles.reports.sight import Sight
from campaign.words import counted, number, signed
from rules.state import Event, Fate, Reckoned, State
from rules.twelve_d20.events import (
    CasualtiesRolled,
    DodgeRolled,
    Melee,
    MoraleChecked,
    RoundFought,
    ScenePlayed,
    Weighed,
)
from rules.twelve_d20.strength import FULL_HAND
from rules.values import SIDES, Pair, other

FATES: dict[Fate, str] = {
    "unharmed": "was unharmed",
    "escaped": "escaped",
    "captured": "was captured",
    "dead": "was killed",
}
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


def tell(event: Event, state: Melee, sight: Sight, told: Entry) -> str:
    match event:
        case RoundFought():
            told.hands += [hand(sight, side, event.rolls[side], highest=True) for side in SIDES]
            return _round(event, sight)
        case ScenePlayed():
            return _SCENES[event.result].format(sight.name_within(event.side))
        case Weighed(values, ratio) if all(sight.whole) and not state.setup.paper:
            told.working = ratio_working(values, ratio)
            return f"The dice stood at {ratio[0]}:{ratio[1]}."
        case MoraleChecked(side, roll):
            if sight.exact[side]:
                told.hands.append(hand(sight, side, roll))
                told.working = "" if roll.verdict else f"Morale: {morale_test(state, side)}."
            return f"{sight.names[side]} {'passed' if event.passed else 'failed'} the morale check."
        case CasualtiesRolled() if sight.referee:
            told.label = "Losses"
            return "A casualty roll was corrected." if event.corrected else ""
        case Reckoned(side) if sight.referee:
            told.hands += casualty_hands(event, state, sight)
            share = "" if event.percent is None else f"{event.percent}%: "
            return f"{sight.names[side]} lost {share}{counted(sum(event.lost.values()), 'head')}."
        case DodgeRolled() if sight.referee:
            told.label = "Dodge"
            told.hands.append(save := dodge_hand(event, state, sight))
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
    if house.morale == "2d6-over":
        modifier = f" {signed(side.morale_modifier)}" if side.morale_modifier else ""
        return f"2d6{modifier} at or over {house.morale_target} passes"
    return f"{'a d20' if house.morale == 'd20-under' else '2d6'} at or under {side.morale} passes"


def casualty_hands(toll: Reckoned, state: State, sight: Sight) -> list[Hand]:
    units = {unit.key: unit.name or unit.type for unit in state.sides[toll.side].units}
    return [
        hand(sight, toll.side, roll, units.get(key, ""))
        for key, roll in toll.rolls.items()
        if key not in sight.hidden
    ]


def dodge_hand(save: DodgeRolled, state: State, sight: Sight) -> Hand:
    name = next(c.name for c in state.sides[save.side].characters if c.key == save.character)
    return hand(sight, save.side, save.roll, f"{name}, Dodge {save.dodge}")
