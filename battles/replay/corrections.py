"""A battle's corrected names, laid over its set-up and events as they are read."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from battles.models import Battle
from battles.values.hiding import SIDE_NAMES
from rules.forces import Modifier, Side, Unit
from rules.state import Changed, Event, Joined, Setup
from rules.values import SIDES

Arrivals = TypeVar("Arrivals", Side, Joined)


def type_key(unit: Unit) -> str:
    return f"type-{unit.key}"


def corrected_setup(setup: Setup, battle: Battle) -> Setup:
    if not battle.names:
        return setup
    first, second = (
        replace(
            _corrected(side, battle.names),
            name=battle.names.get(SIDE_NAMES[index], side.name),
            modifiers=_renamed(side.modifiers, battle.site_name, battle.site_called),
        )
        for index, side in zip(SIDES, setup.sides, strict=True)
    )
    return replace(setup, sides=(first, second))


def corrected_events(events: list[Event], battle: Battle) -> list[Event]:
    if not battle.names:
        return events
    joined = (_corrected(e, battle.names) if isinstance(e, Joined) else e for e in events)
    return _with_site(joined, battle.site_name, battle.site_called)


def uncorrected(events: list[Event], battle: Battle) -> list[Event]:
    """For storing: a place's defences are known, and kept secret, by its first name."""
    return _with_site(events, battle.site_called, battle.site_name)


def types_for(arrivals: Iterable[Unit], present: Iterable[Unit], battle: Battle) -> dict[str, str]:
    """Reinforcements of a corrected type are still of that type. `present` is as stored."""
    types = {u.type: battle.names[type_key(u)] for u in present if type_key(u) in battle.names}
    return {type_key(unit): types[unit.type] for unit in arrivals if unit.type in types}


def _corrected(part: Arrivals, names: Mapping[str, str]) -> Arrivals:
    return replace(
        part,
        units=tuple(
            replace(u, name=names.get(u.key, u.name), type=names.get(type_key(u), u.type))
            for u in part.units
        ),
        armies=tuple(
            replace(
                a,
                name=names.get(a.key, a.name),
                domain=replace(a.domain, name=names.get(a.domain.key, a.domain.name)),
            )
            for a in part.armies
        ),
        characters=tuple(replace(c, name=names.get(c.key, c.name)) for c in part.characters),
    )


def _with_site(events: Iterable[Event], was: str, now: str) -> list[Event]:
    return [
        replace(e, modifiers=_renamed(e.modifiers, was, now)) if isinstance(e, Changed) else e
        for e in events
    ]


def _renamed(modifiers: Iterable[Modifier], was: str, now: str) -> tuple[Modifier, ...]:
    return tuple(replace(m, name=now) if m.name == was else m for m in modifiers)
