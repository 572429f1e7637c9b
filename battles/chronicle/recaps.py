"""A game session's recap: what mattered most, and then all that happened, under its dates."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from battles.chronicle.timeline import Day, Line, by_day, sentence, timeline
from battles.exports.outline import (
    REFEREES_COPY,
    Block,
    Heading,
    Paragraph,
    Prose,
    brief_outline,
    figures,
)
from battles.reports.build import report
from battles.reports.lead import lead
from battles.reports.maps import map_picture
from battles.visible.battles import VisibleBattle, VisibleRecap
from battles.visible.report_parts import Picture
from campaign.display.words import counted, day

_LONGEST_HEADLINE = 80
_OPENING_LINES = 3


class Recap(NamedTuple):
    number: int
    title: str
    dateline: str
    date: date
    for_referees: bool
    summary: str  # for a feed or a link's preview
    opening: str  # the same, unless there is too little to need one
    highlights: list[str]
    words: str
    days: list[Day]
    also: list[Line]
    battles: Sequence[VisibleBattle]
    passed: str
    note: str
    map: Picture | None


def title_of(number: int, title: str) -> str:
    return f"Session {number}: {title}" if title else f"Session {number}"


def recap(seen: VisibleRecap) -> Recap:
    battles, write = seen.battles, seen.calendar.write
    lines, also = timeline(seen.happenings, {each.slug: each for each in battles})
    when, passed = seen.world_date, ""
    near = next((each.day for each in reversed(lines) if each.day is not None), None)
    if seen.days:
        first, near = seen.days
        when = f"{write(first, near)} to {write(near)}"
        passed = f"{counted(near - first, 'day')} passed."
    chief = _weightiest(lines, _OPENING_LINES)
    opening = " ".join(map(_in_opening, chief))
    return Recap(
        seen.number,
        title_of(seen.number, seen.title or _headline(lines)),
        ". ".join(filter(None, [when, f"Played on {day(seen.date)}"])),
        min(seen.date, timezone.localdate()),
        seen.for_referees,
        opening or passed,
        opening if len(chief) > 1 and len(lines) > len(chief) + 2 else "",
        [sentence(each.clause) for each in chief],
        seen.words,
        by_day(lines, seen.calendar, near),
        also,
        battles,
        passed,
        seen.note,
        map_picture(seen.map),
    )


def _weightiest(lines: Sequence[Line], most: int, least: int = 1) -> list[Line]:
    """In the order that they happened. Of two that weigh the same, the later matters more."""
    ranked = sorted((_weight(each), n) for n, each in enumerate(lines))[-most:]
    if ranked and ranked[-1][0] > 1:  # an arrival is news only where there is no other
        least = max(least, 2)
    return [lines[n] for n in sorted(n for weight, n in ranked if weight >= least)]


def _weight(line: Line) -> int:
    return 2 if line.battle and not line.battle.outcome else line.weight


def _headline(lines: Sequence[Line]) -> str:
    two = _weightiest(lines, 2, least=3)
    both = ", and ".join(each.clause for each in two)
    # The end of a siege says enough of its beginning.
    apart = len(two) == 2 and not (two[0].place and two[0].place in two[1].clause)
    if apart and len(both) <= _LONGEST_HEADLINE and ";" not in both:
        return sentence(both)
    one = "".join(each.clause for each in _weightiest(lines, 1))
    return sentence(one if len(one) <= _LONGEST_HEADLINE else one.partition("; ")[0])


def _in_opening(line: Line) -> str:
    return lead(line.battle, with_losses=False) if line.battle else line.text


def _marked(line: Line) -> str:
    return f"{line.text} (Secret.)" if line.secret else line.text


def recap_outline(told: Recap) -> Iterator[Block]:
    yield Heading(1, told.title)
    if told.for_referees:
        yield Paragraph("", lead=REFEREES_COPY)
    yield from night_outline(told, 2)
    reports = list(map(report, told.battles))
    for battle in reports:
        yield from brief_outline(battle, 2)
    yield from note_outline(told, 2)
    for credit in dict.fromkeys(battle.credit for battle in reports if battle.credit):
        yield Paragraph(credit, aside=True)


def night_outline(told: Recap, level: int) -> Iterator[Block]:
    """All that comes before the battles' own tellings."""
    yield Paragraph(told.dateline, aside=True)
    if told.opening:
        yield Paragraph(told.opening)
    yield from figures(told.map)
    yield Prose(told.words, level)
    for when, lines in told.days:
        if when:
            yield Paragraph(" ".join(map(_marked, lines)), lead=f"{when}.")
        else:
            yield from (Paragraph(_marked(each)) for each in lines)
    yield from (Paragraph(_marked(each)) for each in told.also)
    if told.passed:
        yield Paragraph(told.passed)


def note_outline(told: Recap, level: int) -> Iterator[Block]:
    if told.note:
        yield Heading(level, "Referee’s note")
        yield Prose(told.note, level + 1)
