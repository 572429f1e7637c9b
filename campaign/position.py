# Not among the models, where a named tuple sends mypy round their import cycle for ever.
from typing import NamedTuple


class Position(NamedTuple):
    """At a place, or on the way from it to another."""

    place_id: int | None = None
    destination_id: int | None = None
    length: int = 0  # of the march, in days
    covered: int = 0  # of those, when it last set off or halted
    since: int | None = None  # the day that it set off, unless it is halted

    @property
    def arrives(self) -> int | None:
        return None if self.since is None else self.since + self.length - self.covered

    def progress(self, day: int) -> int:
        marched = 0 if self.since is None else max(0, day - self.since)
        return min(self.length, self.covered + marched)
