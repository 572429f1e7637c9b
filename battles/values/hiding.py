"""What a battle hides from a reader: its own override if it has one, else what the roster says."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from campaign.hiding import Hidden, knows
from rules.forces import Side

SITE = "site"  # the key of the place that a battle was fought at
ROAD = "road"  # its kind, if it was between two places. It is as hidden as either
SIDE_NAMES = ("side-0", "side-1")
SHORT_NAMES = ("short-0", "short-1")


class RosterStatus(NamedTuple):
    """The roster's present word on one of a battle's keys."""

    kind: str
    pk: int
    hidden: Hidden  # in its own right, or with an army or domain that did not fight
    name: str = ""  # a place's
    taker: int | None = None  # the domain that a place passed to, by the losses that stand posted
    giver: int | None = None
    home: int | None = None  # the domain of a character who came without their army


class Hiding:
    def __init__(
        self,
        statuses: Mapping[str, RosterStatus],
        overrides: Mapping[str, bool],
        sides: Iterable[Side],
        reader: str,
    ) -> None:
        self.statuses, self.overrides, self.reader = statuses, overrides, reader
        # Whom each served in the battle. Whom it has joined since has no say.
        self._served: dict[str, str] = {}
        for side in sides:
            self._served |= {army.key: army.domain.key for army in side.armies}
            self._served |= {unit.key: unit.army for unit in side.units if unit.army}
            self._served |= {each.key: each.army for each in side.characters if each.army}

    def keys(self) -> set[str]:
        """Every key that is hidden."""
        if not hides_anything(self.statuses, self.overrides):
            return set()
        return set(filter(self.is_hidden, {*self.statuses, *self.overrides, *self._served}))

    def is_hidden(self, key: str) -> bool:
        return self.overrides[key] if key in self.overrides else self.inherits(key)

    def inherits(self, key: str) -> bool:
        """Whether it would be hidden with no override of its own."""
        if key in self._served and self.is_hidden(self._served[key]):
            return True
        status = self.statuses.get(key)
        return status is not None and not knows(self.reader, status.hidden)


def hides_anything(statuses: Mapping[str, RosterStatus], overrides: Mapping[str, bool]) -> bool:
    return any(overrides.values()) or any(each.hidden for each in statuses.values())
