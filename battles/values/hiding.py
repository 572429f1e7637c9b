"""What is hidden in a battle: its own override if it has one, else what the roster says now."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rules.forces import Side

SITE = "site"  # the key of the place that a battle was fought at
SIDE_NAMES = ("side-0", "side-1")
SHORT_NAMES = ("short-0", "short-1")


class RosterStatus(NamedTuple):
    """The roster's present word on one of a battle's keys."""

    kind: str
    pk: int
    hidden: bool
    army: int | None = None  # that it is in now
    army_hidden: bool = False
    domain: int | None = None
    domain_hidden: bool = False
    name: str = ""  # a place's
    taker: int | None = None  # the domain that a place passed to, by the losses that stand posted
    giver: int | None = None


class Hiding:
    def __init__(
        self,
        statuses: Mapping[str, RosterStatus],
        overrides: Mapping[str, bool],
        sides: Iterable[Side] = (),
    ) -> None:
        self.statuses, self.overrides = statuses, overrides
        self._keys = {
            (status.kind, status.pk): key
            for key, status in statuses.items()
            if key not in SIDE_NAMES
        }
        # Whom each served in the battle, which may not be whom it serves now.
        self._served: dict[str, str] = {}
        for side in sides:
            self._served |= {army.key: army.domain.key for army in side.armies}
            self._served |= {unit.key: unit.army for unit in side.units if unit.army}
            self._served |= {each.key: each.army for each in side.characters if each.army}

    def keys(self) -> set[str]:
        """Every key that is hidden."""
        if not self.overrides and not any(
            s.hidden or s.army_hidden or s.domain_hidden for s in self.statuses.values()
        ):
            return set()
        return set(filter(self.is_hidden, {*self.statuses, *self.overrides, *self._served}))

    def is_hidden(self, key: str) -> bool:
        return self.overrides[key] if key in self.overrides else self.inherits(key)

    def inherits(self, key: str) -> bool:
        """Whether it would be hidden with no override of its own."""
        if key in self._served and self.is_hidden(self._served[key]):
            return True
        status = self.statuses.get(key)
        return status is not None and (status.hidden or self._owner_is_hidden(status))

    def _owner_is_hidden(self, status: RosterStatus) -> bool:
        """An owner that is in the battle too counts as the battle has it."""
        if army := self._keys.get(("army", status.army or 0)):
            return self.is_hidden(army)
        domain = self._keys.get(("domain", status.domain or 0))
        return status.army_hidden or (self.is_hidden(domain) if domain else status.domain_hidden)
