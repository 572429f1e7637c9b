"""An Attrition battle, one question at a time."""

from fractions import Fraction
from typing import cast

from msgspec.structs import replace

from rules.attrition.events import EVENTS as EVENTS
from rules.attrition.events import (
    MEETINGS,
    AttritionRolled,
    AttritionState,
    CaptureAnswered,
    EncounterRolled,
    EnemyPartyMet,
    FieldLaid,
    ManpowerCounted,
    Meeting,
    PartyMoved,
    RetreatAnswered,
)
from rules.attrition.events import apply as apply
from rules.attrition.falling import next_to_fall
from rules.attrition.strength import MAX_MANPOWER, bonus, manpower, scale_for
from rules.attrition.turns import (
    ATTRITION_DIE,
    LOSS_DIE,
    can_be_captured,
    captives,
    loss,
    over_half,
)
from rules.attrition.zones import check_field, obstacle
from rules.dice import Dice, Roll, Throw
from rules.forces import Unit, even_losses
from rules.questions import Answer, Choice, Question
from rules.state import Decided, Ending, Event, LossesCounted, Setup
from rules.values import SIDES, Pair, RuleError, SideIndex, other

ENDINGS: tuple[Ending, ...] = ("retreat", "capture", "destroyed", "surrender", "called off")
MUTUAL_ENDINGS: tuple[Ending, ...] = ("retreat", "destroyed")
_YES_NO = ("yes", "no")


def blank(setup: Setup) -> AttritionState:
    return AttritionState(setup, setup.sides)


def prepare(state: AttritionState) -> list[Event]:
    return rule(state, FieldLaid(state.setup.zones)) if state.setup.zones else []


def count_strength(before: AttritionState, state: AttritionState) -> ManpowerCounted:
    """Count manpower again after a change of forces. The fallen stay fallen."""
    scale = state.setup.scale
    fallen = _fallen(before, 0) | _fallen(before, 1)
    first, second = (manpower(in_the_order(state, s, fallen), scale) for s in SIDES)
    left = first - _spent(before, 0), second - _spent(before, 1)
    if min(left) <= 0:
        raise RuleError("A side that is worth nothing cannot fight.")
    if min(left) > MAX_MANPOWER and not state.setup.paper:
        raise RuleError(
            f"Over {MAX_MANPOWER:,} manpower a side would take many hundreds of turns. "
            f"Fight it at a larger scale, such as {scale_for(min(left) * scale):,}."
        )
    bonuses = bonus(state.sides[0], scale), bonus(state.sides[1], scale)
    return ManpowerCounted(
        (first, second), left, bonuses, {key: n for key, n in fallen.items() if n}
    )


def _spent(state: AttritionState, side: SideIndex) -> int:
    return state.start[side] - state.left[side]


def in_the_order(state: AttritionState, side: SideIndex, fallen: dict[str, int]) -> list[Unit]:
    """A withdrawn unit leaves only its fallen behind."""
    return [
        replace(unit, heads=fallen.get(unit.key, 0)) if unit.withdrawn else unit
        for unit in state.sides[side].units
    ]


def _fallen(state: AttritionState, side: SideIndex) -> dict[str, int]:
    units = in_the_order(state, side, state.fallen)
    paid = sum((state.fallen.get(unit.key, 0) * unit.value for unit in units), Fraction(0))
    more = next_to_fall(units, state.fallen, _spent(state, side) * state.setup.scale - paid)
    return {unit.key: state.fallen.get(unit.key, 0) + more[unit.key] for unit in units}


def ask(state: AttritionState) -> Question | None:
    if state.outcome:
        return None
    setup, start, left = state.setup, state.start, state.left
    if state.meeting_due:
        return Question("meeting", choices=(Choice("meeting", MEETINGS, "undecided"),))
    if state.stage == "retreat" and not setup.all_or_nothing:
        wavering = [side for side in SIDES if over_half(start[side], left[side])]
        if wavering:
            choices = tuple(Choice(f"retreat-{s}", _YES_NO, "yes", s) for s in wavering)
            return Question("retreat", choices=choices)
    if state.stage in ("retreat", "capture"):
        for side in SIDES:
            if can_be_captured(start[side], left[side], left[other(side)]):
                offer = Choice("capture", _YES_NO, "yes", other(side))
                return Question("capture", choices=(offer,), side=other(side))
    if state.stage != "attrition" and setup.party is not None:
        return Question("encounter", (Throw("encounter", (Dice(1, len(setup.house.encounters)),)),))
    dice = (("d100", ATTRITION_DIE), ("d20", LOSS_DIE))
    return Question(
        "attrition", tuple(Throw(f"{name}-{s}", (die,), s) for s in SIDES for name, die in dice)
    )


def answer(state: AttritionState, question: Question, given: Answer) -> list[Event]:
    match question.topic:
        case "attrition":
            return _attrition_roll(state, given)
        case "encounter":
            roll = given.rolls["encounter"]
            return [EncounterRolled(roll, state.setup.house.encounters[roll.result - 1])]
        case "retreat":
            said = [given.choices.get(f"retreat-{side}") for side in SIDES]
            first, second = (None if word is None else word == "yes" for word in said)
            return [RetreatAnswered((first, second)), *_ends((first, second), "retreat")]
        case "capture":
            captor, taken = cast(SideIndex, question.side), given.choices["capture"] == "yes"
            answered = CaptureAnswered(captor, taken)
            return [answered, Decided(captor, "capture")] if taken else [answered]
    return rule(state, EnemyPartyMet(cast(Meeting, given.choices["meeting"])))


def _attrition_roll(state: AttritionState, given: Answer) -> list[Event]:
    rolls = given.rolls["d100-0"], given.rolls["d100-1"]
    faces = given.rolls["d20-0"], given.rolls["d20-1"]
    totals = [rolls[s].result + state.left[s] + state.bonus[s] for s in SIDES]
    lost = [loss(faces[s].result, totals[s], totals[other(s)], state.left[s]) for s in SIDES]
    left = state.left[0] - lost[0], state.left[1] - lost[1]
    rolled = AttritionRolled(rolls, (totals[0], totals[1]), faces, (lost[0], lost[1]), left)
    return [rolled, *_ends((not left[0], not left[1]), "destroyed")]


def _ends(beaten: Pair[bool | None], ending: Ending) -> list[Event]:
    if not any(beaten):
        return []
    return [Decided(None if all(beaten) else 1 if beaten[0] else 0, ending)]


def rule(state: AttritionState, ruling: Event) -> list[Event]:
    if not isinstance(ruling, FieldLaid | PartyMoved | EnemyPartyMet):
        return []
    party = state.setup.party
    if isinstance(ruling, FieldLaid):
        check_field(ruling.zones)
        placed = any(zone.key == state.party_at for zone in ruling.zones)
        if party is not None and ruling.zones and not placed:
            return [ruling, PartyMoved(ruling.zones[0])]
        return [ruling]
    if party is None:
        raise RuleError("No party is on the field.")
    if isinstance(ruling, EnemyPartyMet):
        won = ruling.result in ("beaten", "fled")
        return [ruling, Decided(party, "retreat")] if won else [ruling]
    if state.meeting_due and not ruling.overruled:
        raise RuleError("First say how the meeting with the enemy party went.")
    if ruling.zone not in state.zones or ruling.zone.key == state.party_at:
        raise RuleError("Choose another zone of this battlefield.")
    why_not = obstacle(state.zone(state.party_at), ruling.zone)
    if why_not and not ruling.overruled:
        raise RuleError(why_not)
    return [PartyMoved(ruling.zone, overruled=bool(why_not))]


def losses_are_known(state: AttritionState) -> bool:
    return True


def count_losses(state: AttritionState, side: SideIndex) -> LossesCounted:
    fighting, beaten = state.sides[side].fighting, state.lost_by(side)
    lost, percent = _fallen(state, side), state.set_percents[side]
    if percent is not None:
        lost |= even_losses(fighting, percent)
    elif beaten == "destroyed":
        lost |= {unit.key: unit.heads for unit in fighting}
    if beaten != "capture":
        return LossesCounted(side, lost, percent=percent)
    standing = {unit.key: unit.heads - lost[unit.key] for unit in fighting}
    taken = Fraction(captives(sum(standing.values())))
    captured = next_to_fall(in_the_order(state, side, lost), lost, taken, by_head=True)
    fled = {key: heads - captured[key] for key, heads in standing.items()}
    return LossesCounted(side, lost, captured, fled, percent)


def usual_losses(state: AttritionState, side: SideIndex) -> LossesCounted:
    return count_losses(state, side)


def correctable(state: AttritionState) -> list[Throw]:
    """None: each turn's roll depends on the one before."""
    return []


def correct(state: AttritionState, throw: Throw, roll: Roll) -> list[Event]:
    raise RuleError("Undo the turn to change its dice.")
