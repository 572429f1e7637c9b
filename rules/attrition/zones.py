"""The battlefield that the party crosses in an Attrition battle."""

from typing import Literal

from rules.values import Frozen, Key, RuleError, Text

MAX_ZONES = 30
ZoneState = Literal["clear", "contested", "enemy-held", "impassable"]


class Zone(Frozen, frozen=True):
    key: Key
    name: Text
    neighbours: tuple[Key, ...] = ()  # a link counts both ways, whichever zone lists it
    state: ZoneState = "clear"
    event: Text = ""
    enemy_party: bool = False
    revealed: bool = False


def are_neighbours(one: Zone, another: Zone) -> bool:
    return one.key in another.neighbours or another.key in one.neighbours


def check_field(zones: tuple[Zone, ...]) -> None:
    keys = {zone.key for zone in zones}
    if len(zones) > MAX_ZONES:
        raise RuleError(f"A battlefield has at most {MAX_ZONES} zones.")
    if len(keys) < len(zones) or any(not keys.issuperset(zone.neighbours) for zone in zones):
        raise RuleError("Each zone needs a key of its own, and neighbours that are on the field.")


def obstacle(here: Zone | None, there: Zone) -> str:
    """Why the party cannot make this move, or nothing if it can."""
    if there.state == "impassable":
        return f"{there.name} is impassable."
    if here and not are_neighbours(here, there):
        return f"{there.name} is not next to {here.name}."
    return ""


LAYOUTS: dict[str, tuple[Zone, ...]] = {
    "open field": (
        Zone("z1", "Our camp", ("z2", "z3", "z4")),
        Zone("z2", "Left wing", ("z3", "z5"), "contested"),
        Zone("z3", "The centre", ("z4", "z5"), "contested"),
        Zone("z4", "Right wing", ("z5",), "contested"),
        Zone("z5", "Enemy reserve", ("z6",), "enemy-held"),
        Zone("z6", "Enemy standard", (), "enemy-held", enemy_party=True),
    ),
    "river crossing": (
        Zone("z1", "Near bank", ("z2", "z3", "z4")),
        Zone("z2", "The ford", ("z5",), "contested"),
        Zone("z3", "Deep water", ("z5", "z6"), "impassable"),
        Zone("z4", "The bridge", ("z6",), "enemy-held"),
        Zone("z5", "Reed beds", ("z6", "z7")),
        Zone("z6", "Far bank", ("z7",), "enemy-held"),
        Zone("z7", "The hilltop", (), "enemy-held", enemy_party=True),
    ),
    "siege": (
        Zone("z1", "Siege lines", ("z2", "z3", "z4")),
        Zone("z2", "The wall", ("z5",), "contested"),
        Zone("z3", "Gatehouse", ("z5",), "impassable"),
        Zone("z4", "The postern", ("z6",)),
        Zone("z5", "The bailey", ("z6", "z7"), "enemy-held"),
        Zone("z6", "The cellars", ("z7",)),
        Zone("z7", "The keep", (), "enemy-held", enemy_party=True),
    ),
}
