"""A game session's recap: the night's battles, the days that passed, and what changed."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from battles.chronicle.changes import summed_up
from battles.exports.outline import (
    REFEREES_COPY,
    Block,
    Bullets,
    Heading,
    Paragraph,
    Prose,
    brief_outline,
    figures,
)
from battles.reports.build import report
from battles.reports.maps import map_picture
from battles.visible.battles import VisibleRecap
from battles.visible.report_parts import Picture, Report
from campaign.display.words import counted, day, listed


class Recap(NamedTuple):
    number: int
    title: str
    dateline: str
    date: date
    for_referees: bool
    summary: str
    words: str
    battles: list[Report]
    passed: str
    changes: list[str]
    note: str
    map: Picture | None

    @property
    def interlude(self) -> str:
        return "Between battles" if self.battles else "What changed"


def title_of(number: int, title: str) -> str:
    return f"Session {number}: {title}" if title else f"Session {number}"


def recap(seen: VisibleRecap) -> Recap:
    battles, write = list(map(report, seen.battles)), seen.calendar.write
    when, passed = seen.world_date, ""
    if seen.days:
        first, last = seen.days
        when, passed = f"{write(first, last)} to {write(last)}", counted(last - first, "day")
    parts = [counted(len(battles), "battle") if battles else "", passed]
    return Recap(
        seen.number,
        title_of(seen.number, seen.title),
        ". ".join(filter(None, [when, f"Played on {day(seen.date)}"])),
        min(seen.date, timezone.localdate()),
        seen.for_referees,
        " ".join(each.lead for each in battles[:2]) or listed(filter(None, parts)),
        seen.words,
        battles,
        f"{passed} passed." if passed else "",
        summed_up(seen.changes, seen.calendar),
        seen.note,
        map_picture(seen.map),
    )


def recap_outline(told: Recap) -> Iterator[Block]:
    yield Heading(1, told.title)
    if told.for_referees:
        yield Paragraph("", lead=REFEREES_COPY)
    yield Paragraph(told.dateline, aside=True)
    yield from figures(told.map)
    yield Prose(told.words, 2)
    for battle in told.battles:
        yield from brief_outline(battle, 2)
    if told.passed or told.changes:
        yield Heading(2, told.interlude)
    if told.passed:
        yield Paragraph(told.passed)
    if told.changes:
        yield Bullets(told.changes)
    if told.note:
        yield Heading(2, "Referee’s note")
        yield Prose(told.note, 3)
    for credit in dict.fromkeys(battle.credit for battle in told.battles if battle.credit):
        yield Paragraph(credit, aside=True)
