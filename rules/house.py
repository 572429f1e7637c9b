"""House rules. A battle keeps its own copy of all of them, defaults included."""

from typing import Annotated, Literal

from msgspec import Meta

from rules.values import Frozen, Score, Text

CasualtyMethod = Literal["standard", "d4", "flat", "margin", "detachment"]
MoraleCheck = Literal["2d6-under", "d20-under", "2d6-over"]
DodgeSave = Literal["under", "over"]


class Encounter(Frozen, frozen=True):
    """One face of the Encounter Die."""

    text: Text
    kind: Literal["quiet", "event", "enemy party"] = "event"


ENCOUNTERS = (
    Encounter("A knot of enemy soldiers bars the way."),
    Encounter("A wounded soldier calls out, with news of the fighting."),
    Encounter("Stray arrows come down on friend and foe."),
    Encounter("Smoke and dust close in, and the lines shift."),
    Encounter("Nothing but the din of battle.", "quiet"),
    Encounter("The enemy party comes into sight.", "enemy party"),
)


class HouseRules(Frozen, frozen=True):
    casualties: CasualtyMethod = "standard"
    morale: MoraleCheck = "2d6-under"
    morale_target: Score = 7
    dodge: DodgeSave = "under"
    encounters: Annotated[tuple[Encounter, ...], Meta(min_length=1, max_length=100)] = ENCOUNTERS
