"""A report as a few kinds of block, which every format knows how to write."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markupsafe import Markup

from battles.visible.battles import VisiblePhoto
from battles.visible.report_parts import ForceLine, Hand, Picture, Report, ReportedForce, SideLosses
from campaign.display.scenes import Backdrop

REFEREES_COPY = "Referee’s copy: it holds secrets, so do not show it to players."
WORKING = "Working"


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
    in_turn: bool = False  # its rows follow one another, and are to be read in that order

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
    backdrop: Backdrop | None = None  # a map's

    @property
    def whole(self) -> Markup:
        """Needing no other file."""
        return self.backdrop.embedded(self.svg) if self.backdrop else self.svg


Block = Heading | Paragraph | Quote | Prose | Bullets | Table | Figure | VisiblePhoto


def figures(*pictures: Picture | None) -> list[Figure]:
    return [Figure(each.svg, each.title, each.text, each.backdrop) for each in pictures if each]


def with_grounds_at(blocks: Iterable[Block], at: str) -> list[Block]:
    """For a page of the app, whose policy allows no picture that is embedded in it."""

    def linked(block: Block) -> Block:
        if not isinstance(block, Figure) or not (ground := block.backdrop):
            return block
        return block._replace(
            svg=ground.linked(block.svg, f"{at}{ground.key}/?small"), backdrop=None
        )

    return list(map(linked, blocks))


def photos_in(blocks: Iterable[Block]) -> list[VisiblePhoto]:
    return [block for block in blocks if isinstance(block, VisiblePhoto)]


def battle_outline(report: Report, dice: bool, level: int = 1) -> Iterator[Block]:
    yield Heading(level, report.title)
    if report.for_referees:
        yield Paragraph("", lead=REFEREES_COPY)
    yield from _telling(report, level + 1)
    yield from figures(report.map, *report.pictures)
    if report.workings:
        yield Heading(level + 1, "The forces")
        for force in report.workings:
            yield from _force(force, level + 2)
    if dice and report.dice:
        yield Heading(level + 1, "The dice")
        if report.omission:
            yield Paragraph(report.omission)
        yield _table_of_dice(report)
    if report.detailed_losses:
        yield Heading(level + 1, report.losses_heading)
        for losses in report.detailed_losses:
            yield from _losses(losses, dice, level + 2)
    if report.note:
        yield Heading(level + 1, "Referee’s note")
        yield Prose(report.note, level + 2)
    if report.credit:
        yield Paragraph(report.credit, aside=True)


def brief_outline(report: Report, level: int) -> Iterator[Block]:
    """For a recap, which leaves the dice and the tables to the battle's own report."""
    yield Heading(level, report.title)
    yield from _telling(report, level + 1)


def _telling(report: Report, level: int) -> Iterator[Block]:
    yield Paragraph(report.lead)
    yield Paragraph(report.summary.caption, aside=True)
    yield Table(["", *(force.name for force in report.forces)], report.summary.rows)
    yield Prose(report.introduction, level)
    for passage in report.story:
        yield from map(Paragraph, passage.paragraphs)
        note = (
            f"Referees only: {passage.note}" if passage.private and passage.note else passage.note
        )
        yield from (Quote(line) for line in note.splitlines() if line.strip())
        yield from passage.photos
    yield Prose(report.closing, level)


def _dice(hands: Iterable[Hand]) -> str:
    return "; ".join(f"{hand.who}: {hand.text}" for hand in hands)


def _table_of_dice(report: Report) -> Table:
    """A row for each round, so that a side is named once, at the head of its column."""
    rounds: dict[tuple[str, str], list[list[str]]] = {}
    for entry in report.dice:
        *sides, others, working = rounds.setdefault((entry.label, entry.topic), [[], [], [], []])
        for hand in entry.hands:
            (others if hand.side is None else sides[hand.side]).append(hand.text)
        working += [text.removesuffix(".") + "." for text in (entry.working, entry.figures) if text]
    other = next((h.who for entry in report.dice for h in entry.hands if h.side is None), "")
    columns = ["", *report.short_names, other, WORKING]
    rows = [
        [topic or label, *map("; ".join, hands), " ".join(working)]
        for (label, topic), (*hands, working) in rounds.items()
    ]
    used = [place for place in range(len(columns)) if any(row[place] for row in rows)]
    kept = [[row[place] for place in used] for row in rows]
    return Table([columns[place] for place in used], kept, in_turn=True)


def _named(row: ForceLine) -> str:
    return f"{row.text} (hidden)" if row.hidden else row.text


def _sum(row: ForceLine) -> str:
    """Where heads are simply counted, “100 levy” needs no “= 100”."""
    said = f"{_named(row)} {row.working}".strip()
    plain = not row.working and row.text.startswith(f"{row.figure} ")
    return f"{said} = {row.figure}" if row.figure and not plain else said


def _force(force: ReportedForce, level: int) -> Iterator[Block]:
    yield Heading(level, force.name, force.colour)
    rows = [*force.rows, *filter(None, [force.total])]
    yield Bullets(list(map(_sum, rows)))


def _losses(losses: SideLosses, dice: bool, level: int) -> Iterator[Block]:
    yield Heading(level, losses.name, losses.colour)
    yield Table(losses.columns, losses.rows)
    rolled = f"{_dice(losses.hands)}." if dice and losses.hands else ""
    if rolled or losses.rate:
        yield Paragraph(f"{losses.rate} {rolled}".strip(), aside=True)
