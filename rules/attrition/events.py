"""What can happen in an Attrition battle, and the state that it leaves."""

from typing import ClassVar, Literal

from msgspec.structs import replace

from rules.attrition.zones import Zone
from rules.dice import Roll
from rules.house import Encounter
from rules.state import Decided, Event, State
from rules.values import Count, Heads, Key, Pair, SideIndex

Meeting = Literal["beaten", "fled", "undecided", "party beaten"]
MEETINGS: tuple[Meeting, ...] = ("beaten", "fled", "undecided", "party beaten")


class ManpowerCounted(Event, frozen=True, tag="mustered"):
    start: Pair[Count]
    left: Pair[Count]
    bonus: Pair[Count]
    fallen: dict[Key, Heads]


class EncounterRolled(Event, frozen=True, tag="encounter rolled"):
    roll: Roll
    encounter: Encounter

    @property
    def needs_the_table(self) -> bool:
        return self.encounter.kind != "quiet"


class AttritionRolled(Event, frozen=True, tag="attrition rolled"):
    rolls: Pair[Roll]
    totals: Pair[Count]
    loss_rolls: Pair[Roll]
    losses: Pair[Count]
    left: Pair[Count]


class RetreatAnswered(Event, frozen=True, tag="retreat answered"):
    is_decision: ClassVar[bool] = True

    retreats: Pair[bool | None]


class CaptureAnswered(Event, frozen=True, tag="capture answered"):
    is_decision: ClassVar[bool] = True

    captor: SideIndex
    taken: bool


class FieldLaid(Event, frozen=True, tag="field laid"):
    zones: tuple[Zone, ...]


class PartyMoved(Event, frozen=True, tag="party moved"):
    zone: Zone
    overruled: bool = False

    @property
    def is_ruling(self) -> bool:
        return self.overruled


class EnemyPartyMet(Event, frozen=True, tag="enemy party met"):
    is_decision: ClassVar[bool] = True

    result: Meeting


EVENTS: tuple[type[Event], ...] = (
    ManpowerCounted,
    EncounterRolled,
    AttritionRolled,
    RetreatAnswered,
    CaptureAnswered,
    FieldLaid,
    PartyMoved,
    EnemyPartyMet,
)


class AttritionState(State, frozen=True):
    start: Pair[int] = (0, 0)
    left: Pair[int] = (0, 0)
    bonus: Pair[int] = (0, 0)
    fallen: dict[str, int] = {}  # heads by unit, as of the last change of forces
    turns: int = 0
    stage: Literal["encounter", "attrition", "retreat", "capture"] = "encounter"
    meeting_due: bool = False
    zones: tuple[Zone, ...] = ()
    party_at: str = ""
    entered: frozenset[str] = frozenset()

    def zone(self, key: str) -> Zone | None:
        return next((zone for zone in self.zones if zone.key == key), None)


def apply(state: AttritionState, event: Event) -> AttritionState:
    match event:
        case AttritionRolled():
            return replace(state, turns=state.turns + 1, left=event.left, stage="retreat")
        case EncounterRolled():
            met = event.encounter.kind == "enemy party"
            return replace(state, stage="attrition", meeting_due=met)
        case RetreatAnswered():
            return replace(state, stage="capture")
        case CaptureAnswered():
            return replace(state, stage="encounter")
        case ManpowerCounted():
            return replace(
                state, start=event.start, left=event.left, bonus=event.bonus, fallen=event.fallen
            )
        case FieldLaid():
            # A key that is freed must not pass what the party knows on to a new zone.
            entered = state.entered & {zone.key for zone in event.zones}
            party_at = state.party_at if state.party_at in entered else ""
            return replace(state, zones=event.zones, entered=entered, party_at=party_at)
        case PartyMoved(zone):
            entered = state.entered | {zone.key}
            return replace(state, party_at=zone.key, entered=entered, meeting_due=zone.enemy_party)
        case EnemyPartyMet() | Decided():
            return replace(state, meeting_due=False)
    return state
