"""A report as a few kinds of block, which every format knows how to write."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from battles.reports.parts import Entry, Force, Hand, Report, Row, SideLosses
from battles.secrecy.visible import VisiblePhoto

REFEREES_COPY = "Referee’s copy: it holds secrets, so do not show it to players."


class Heading(NamedTuple):
    level: int
    text: str
    colour: str = ""


class Paragraph(NamedTuple):
    text: str
    lead: str = ""  # in bold, before the text
    aside: bool = False  # in italics


class Quote(NamedTuple):
    text: str


class Prose(NamedTuple):
    markdown: str
    level: int  # of its headings


class Bullets(NamedTuple):
    items: list[str]


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[str]]

    def as_bullets(self) -> Bullets:
        """For places that have no tables."""
        lines = []
        for first, *cells in self.rows:
            facts = [
                f"{name.lower()} {cell}"
                for name, cell in zip(self.columns[1:], cells, strict=True)
                if cell
            ]
            lines.append(f"{first}: {', '.join(facts)}" if facts else first)
        return Bullets(lines)


class Figure(NamedTuple):
    svg: Markup
    caption: str
    text: str


Block = Heading | Paragraph | Quote | Prose | Bullets | Table | Figure | VisiblePhoto


def battle_outline(report: Report, dice: bool, level: int = 1) -> Iterator[Block]:
    yield Heading(level, report.title)
    if report.for_referees:
        yield Paragraph("", lead=REFEREES_COPY)
    yield Paragraph(report.dateline, aside=True)
    yield Prose(report.introduction, level + 1)
    yield Heading(level + 1, "The forces")
    for force in report.forces:
        yield from _force(force, level + 2)
    if report.entries:
        yield Heading(level + 1, "The battle")
        label = ""
        for entry in report.entries:
            yield from _entry(entry, dice, "" if entry.label == label else f"{entry.label}.")
            label = entry.label
    yield from report.photos
    yield from (Figure(each.svg, each.title, each.text) for each in report.pictures)
    yield Heading(level + 1, "The result" if report.result else "So far")
    yield Paragraph(f"{report.standing} {report.upset}".strip())
    for losses in report.losses:
        yield from _losses(losses, dice, level + 2)
    if report.fates:
        yield Heading(level + 1, "Fates")
        yield Bullets(
            [f"{text} ({_dice([hand])})" if dice and hand else text for text, hand in report.fates]
        )
    yield Prose(report.closing, level + 1)
    if report.note:
        yield Heading(level + 1, "Referee’s note")
        yield Prose(report.note, level + 2)
    yield Paragraph(report.credit, aside=True)


def brief_outline(report: Report, level: int) -> Iterator[Block]:
    """For a recap, which leaves the dice and the tables to the battle's own report."""
    yield Heading(level, report.title)
    yield Paragraph(report.dateline, aside=True)
    yield Paragraph(report.standing)
    yield from report.photos


def _dice(hands: list[Hand]) -> str:
    return "; ".join(f"{hand.who}: {hand.text}" for hand in hands)


def _named(row: Row) -> str:
    return f"{row.text} (hidden)" if row.hidden else row.text


def _force(force: Force, level: int) -> Iterator[Block]:
    yield Heading(level, force.name, force.colour)
    if force.domains:
        yield Paragraph(f"For {force.domains}.")
    rows = [*force.rows, *filter(None, [force.total])]
    yield Bullets(
        [f"{_named(r)} {r.working}".strip() + (f" = {r.figure}" if r.figure else "") for r in rows]
    )
    if force.characters:
        yield Paragraph(f"With them: {', '.join(map(_named, force.characters))}.")


def _entry(entry: Entry, dice: bool, lead: str) -> Iterator[Block]:
    if entry.text or lead:
        yield Paragraph(entry.text, lead)
    if dice and entry.hands:
        yield Paragraph(_dice(entry.hands), aside=True)
    note = f"Referees only: {entry.note}" if entry.private and entry.note else entry.note
    yield from (Quote(line) for line in note.splitlines() if line.strip())


def _losses(losses: SideLosses, dice: bool, level: int) -> Iterator[Block]:
    yield Heading(level, losses.name, losses.colour)
    yield Paragraph(losses.summary)
    if dice and losses.hands:
        yield Paragraph(_dice(losses.hands), aside=True)
    if losses.rows:
        yield Table(losses.columns, losses.rows)
