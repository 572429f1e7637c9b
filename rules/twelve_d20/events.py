"""What can happen in a 12d20 battle, and the state that it leaves."""

from fractions import Fraction
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from rules.dice import Roll
from rules.state import Decided, Event, Fate, State
from rules.twelve_d20.rounds import Band, SceneResult
from rules.values import Key, Pair, Score, SideIndex, with_side

Hand = Annotated[int, Meta(ge=1, le=6)]


class ArmiesValued(Event, frozen=True, tag="weighed"):
    values: Pair[Fraction]
    ratio: Pair[Hand]


class RoundFought(Event, frozen=True, tag="round fought"):
    rolls: Pair[Roll]
    difference: Annotated[int, Meta(ge=0, le=19)]
    band: Band
    lower: SideIndex | None
    scene: bool


class ScenePlayed(Event, frozen=True, tag="scene played"):
    is_decision: ClassVar[bool] = True

    side: SideIndex
    result: SceneResult
    dice: Annotated[int, Meta(ge=-1, le=1)]


class MoraleChecked(Event, frozen=True, tag="morale checked"):
    side: SideIndex
    roll: Roll
    passed: bool


class CasualtiesRolled(Event, frozen=True, tag="casualties rolled"):
    rolls: dict[Key, Roll]
    corrected: bool = False

    @property
    def is_ruling(self) -> bool:
        return self.corrected


class DodgeRolled(Event, frozen=True, tag="dodge rolled"):
    side: SideIndex
    character: Key
    dodge: Score
    roll: Roll
    fate: Fate
    corrected: bool = False

    @property
    def is_ruling(self) -> bool:
        return self.corrected


EVENTS: tuple[type[Event], ...] = (
    ArmiesValued,
    RoundFought,
    ScenePlayed,
    MoraleChecked,
    CasualtiesRolled,
    DodgeRolled,
)


class TwelveD20State(State, frozen=True):
    values: Pair[Fraction] = (Fraction(0), Fraction(0))
    ratio: Pair[int] = (6, 6)
    edge: Pair[int] = (0, 0)  # dice won or lost in the last scene
    rounds: int = 0
    last: RoundFought | None = None
    scene_due: bool = False
    beaten: SideIndex | None = None  # the side that has yet to check morale
    casualty_rolls: dict[str, Roll] = {}


def apply(state: TwelveD20State, event: Event) -> TwelveD20State:
    match event:
        case RoundFought():
            return replace(
                state,
                rounds=state.rounds + 1,
                last=event,
                edge=(0, 0),
                scene_due=event.scene,
                beaten=event.lower if event.band == "morale" else None,
            )
        case ArmiesValued():
            return replace(state, values=event.values, ratio=event.ratio)
        case ScenePlayed():
            return replace(
                state,
                scene_due=False,
                edge=with_side((0, 0), event.side, event.dice),
                beaten=event.side if event.result == "lost" else None,
            )
        case Decided():
            return replace(state, scene_due=False, beaten=None, casualty_rolls={})
        case CasualtiesRolled():
            rolls = state.casualty_rolls | event.rolls
            return replace(state, casualty_rolls=rolls, tolls=(None, None))
        case DodgeRolled():
            return replace(state, fates=state.fates | {event.character: event.fate})
    return state
