"""Tables, the report's and the referee's own, for formats with columns and without."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from django.utils.text import capfirst
from markdown_it.token import Token

from battles.exports.outline import WORKING, Bullets, Table
from campaign.display.prose import parser


class Grid(NamedTuple):
    """A table in prose. Its first row is the headings."""

    rows: list[list[Token]]
    alignments: list[str]


def parts(markdown: str, images: bool) -> Iterator[Token | Grid]:
    """Prose as it is parsed, with each table gathered up."""
    tokens = iter(parser.parse(markdown, {"images": images}) if markdown else ())
    for token in tokens:
        if token.type != "table_open":
            yield token
            continue
        grid = Grid([], [])
        for inner in takewhile(lambda each: each.type != "table_close", tokens):
            if inner.type == "tr_open":
                grid.rows.append([])
            elif inner.type == "th_open":
                style = str(inner.attrs.get("style", "left"))
                grid.alignments.append(style.removeprefix("text-align:"))
            elif inner.type == "inline":
                grid.rows[-1].append(inner)
        yield grid


def alignments(table: Table) -> list[str]:
    """With no first heading, it is a table of words and not of figures."""
    return ["left"] + ["right" if table.columns[0] else "left"] * (len(table.columns) - 1)


def in_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row under the headings, which names each of its cells."""
    head, *body = rows
    lines = (
        "; ".join(
            f"{name}: {cell}" if name else cell
            for name, cell in zip(head, row, strict=True)
            if cell
        )
        for row in body
    )
    return list(filter(None, lines)) or ["; ".join(head)]


def _in_sentences(columns: Sequence[str], row: Sequence[str]) -> str:
    said = (
        cell if name in ("", WORKING) else f"{capfirst(name)}: {cell}"
        for name, cell in zip(columns, row, strict=True)
        if cell
    )
    return " ".join(f"{each.removesuffix('.')}." for each in said)


def without_columns(table: Table) -> Bullets:
    """A table of words has a column for each side, so each column becomes a line."""
    if table.in_turn:
        return Bullets([_in_sentences(table.columns, row) for row in table.rows])
    if table.columns[0]:
        return table.as_bullets()
    headings, *sides = zip(table.columns, *table.rows, strict=True)
    return Bullets(
        [
            f"{name}. {in_lines([headings[1:], cells])[0]}" if any(cells) else name
            for name, *cells in sides
        ]
    )
