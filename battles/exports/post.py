"""A battle's report or a session's recap, as anything that publishes it needs it."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import NamedTuple

from battles.exports.outline import Block
from battles.visible.report_parts import Picture


class Post(NamedTuple):
    key: str  # names it for good, whatever its title becomes: "battle-<slug>" or "session-<number>"
    title: str
    summary: str
    date: date  # the real one, and never in the future
    changed: datetime | None
    for_referees: bool
    blocks: list[Block]  # the first is its heading
    card: Callable[[], str]  # draws the SVG
    charts: Sequence[Picture] = ()
