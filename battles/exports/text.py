"""What the text formats share: blocks as Markdown, given a way to escape."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from markdown_it.token import Token

from battles.exports.outline import (
    Block,
    Bullets,
    Figure,
    Heading,
    Paragraph,
    Prose,
    Quote,
    Table,
)
from battles.exports.pictures import Addresses, alt_text, caption, in_words
from battles.exports.tables import Grid, alignments, in_lines, parts, without_columns
from battles.visible.battles import VisiblePhoto
from campaign.display.addresses import BARE, described

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_MARKS = {"strong": "**", "em": "*", "s": "~~"}
_RULES = {"right": "--:", "center": ":-:"}
_BREAK = "  \n"


def printable(text: str) -> str:
    """XML and YAML have no way to hold control characters."""
    return _UNPRINTABLE.sub("", text)


class Dialect(NamedTuple):
    escape: Callable[[str], str]
    deepest_heading: int
    tables: bool
    images: bool
    bare: Callable[[str], str]  # writes a web address that is its own text
    safe_bang: str  # a "!" that may stand before a link
    pictures: Addresses = {}

    def text(self, text: str) -> str:
        return self.escape(text.replace("\r", " ").replace("\n", " "))

    def heading(self, level: int, escaped: str) -> str:
        return f"{'#' * level} {escaped}" if level <= self.deepest_heading else f"**{escaped}**"


def paragraphs(blocks: Iterable[Block], dialect: Dialect) -> Iterator[str]:
    """Never hard-wrapped, since some blogs take a newline for a break."""
    return filter(None, (printable(_block(block, dialect)) for block in blocks))


def _block(block: Block, dialect: Dialect) -> str:
    text = dialect.text
    match block:
        case Heading():
            return dialect.heading(block.level, text(block.text))
        case Paragraph(words, lead, aside):
            body = f"*{text(words)}*" if aside else text(words)
            return f"**{text(lead)}** {body}".strip() if lead else body
        case Quote(words):
            return f"> {''.join(_with_addresses(words.strip(), dialect))}"
        case Bullets(items):
            return "\n".join(f"- {text(item)}" for item in items)
        case Table(columns, rows) if dialect.tables:
            cells = [list(map(text, row)) for row in (columns, *rows)]
            return "\n".join(_table(cells, alignments(block)))
        case Table():
            return _block(without_columns(block), dialect)
        case Figure() | VisiblePhoto() if block in dialect.pictures:
            image = f"![{text(alt_text(block))}]({dialect.pictures[block]})"
            return f"{image}{_BREAK}*{text(caption(block))}*" if caption(block) else image
        case Figure() | VisiblePhoto():
            return f"*{text(in_words(block))}*" if in_words(block) else ""
        case Prose():
            return "".join(_prose(block, dialect)).strip()


def _with_addresses(words: str, dialect: Dialect) -> Iterator[str]:
    for index, part in enumerate(BARE.split(words)):
        yield dialect.bare(_quoted(part)) if index % 2 else dialect.text(part)


def _quoted(address: object) -> str:
    return quote(str(address), safe="%/:?#@&=+,;")


def _table(rows: Sequence[Sequence[str]], alignments: Iterable[str]) -> list[str]:
    head, *lines = (f"| {' | '.join(row)} |" for row in rows)
    return [head, f"|{'|'.join(_RULES.get(each, ':--') for each in alignments)}|", *lines]


def _prose(block: Prose, dialect: Dialect) -> Iterator[str]:
    """Written out afresh from its parse, so that the referee's words get the same escaping."""
    margins: list[str] = []  # what each open quote or list item puts before a line
    heading = False
    for part in parts(block.markdown, dialect.images):
        lines: list[str] = []
        if isinstance(part, Grid):
            rows = [[_inline(cell, dialect) for cell in row] for row in part.rows]
            if dialect.tables:
                lines = _table(rows, part.alignments)
            else:
                lines = [f"- {line}" for line in in_lines(rows)]
        elif part.type == "blockquote_open":
            margins.append("> ")
        elif part.type == "list_item_open":
            margins.append(f"{part.info}. " if part.info else "- ")
        elif part.type in ("blockquote_close", "list_item_close"):
            margins.pop()
        elif part.type.startswith("heading_"):
            heading = part.nesting > 0
        elif part.type == "inline" and heading:
            lines = [dialect.heading(block.level, _inline(part, dialect).replace(_BREAK, " "))]
        elif part.type == "inline":
            lines = _inline(part, dialect).split("\n")
        elif part.type in ("fence", "code_block"):
            # Not as code: entities do not work there, and Jekyll would run its braces.
            lines = [dialect.text(line.strip()) + "  " for line in part.content.splitlines()]
        elif part.type == "hr":
            lines = ["* * *"]
        for line in lines:
            yield "".join(margins) + line + "\n"
            margins = [margin if margin == "> " else " " * len(margin) for margin in margins]
        if lines:
            yield "\n"


def _inline(inline: Token, dialect: Dialect) -> str:
    written: list[str] = []
    address, opened = "", 0
    for token in inline.children or []:
        if token.type == "link_open":
            address, opened = _quoted(token.attrs["href"]), len(written)
        elif token.type == "link_close" and token.info == "auto" and BARE.match(address):
            written[opened:] = [dialect.bare(address)]
        elif token.type == "link_close":
            if opened and written[opened - 1].endswith("!"):  # which would make it a picture
                written[opened - 1] = written[opened - 1][:-1] + dialect.safe_bang
            written[opened:] = [f"[{''.join(written[opened:])}]({address})"]
        elif token.type == "image":
            written.append(f"![{dialect.text(described(token))}]({_quoted(token.attrs['src'])})")
        elif token.type.endswith("break"):
            written.append(_BREAK)
        else:
            written.append(_MARKS.get(token.tag) or dialect.text(token.content))
    return "".join(written)
