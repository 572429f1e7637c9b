"""What the text formats share: blocks as Markdown, given a way to escape."""

import re
from collections.abc import Callable, Iterable, Iterator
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
from battles.secrecy.visible import VisiblePhoto
from campaign.display import prose

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_MARKS = {"strong": "**", "em": "*", "s": "~~"}


def printable(text: str) -> str:
    """XML and YAML have no way to hold control characters."""
    return _UNPRINTABLE.sub("", text)


class Dialect(NamedTuple):
    escape: Callable[[str], str]
    deepest_heading: int
    tables: bool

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
            return f"> {text(words.strip())}"
        case Bullets(items):
            return "\n".join(f"- {text(item)}" for item in items)
        case Table(columns, rows) if dialect.tables:
            head, *lines = (f"| {' | '.join(map(text, row))} |" for row in (columns, *rows))
            return "\n".join([head, "|:--" + "|--:" * (len(columns) - 1) + "|", *lines])
        case Table():
            return _block(block.as_bullets(), dialect)
        case Figure():
            return f"*{text(block.text)}*"
        case VisiblePhoto():
            return ""
        case Prose():
            return "".join(_prose(block, dialect)).strip()


def _prose(block: Prose, dialect: Dialect) -> Iterator[str]:
    """Written out afresh from its parse, so that the referee's words get the same escaping."""
    margins: list[str] = []  # what each open quote or list item puts before a line
    heading = False
    for token in prose.parser.parse(block.markdown) if block.markdown else ():
        lines: list[str] = []
        match token.type:
            case "blockquote_open":
                margins.append("> ")
            case "list_item_open":
                margins.append(f"{token.info}. " if token.info else "- ")
            case "blockquote_close" | "list_item_close":
                margins.pop()
            case "heading_open" | "heading_close":
                heading = token.nesting > 0
            case "inline":
                line = "".join(_inline(token.children or [], dialect))
                lines = [dialect.heading(block.level, line)] if heading else line.split("\n")
            case "fence" | "code_block":
                # Not as code: entities do not work there, and Jekyll would run its braces.
                lines = [dialect.text(line.strip()) + "  " for line in token.content.splitlines()]
            case "hr":
                lines = ["* * *"]
        for line in lines:
            yield "".join(margins) + line + "\n"
            margins = [margin if margin == "> " else " " * len(margin) for margin in margins]
        if lines:
            yield "\n"


def _inline(tokens: list[Token], dialect: Dialect) -> Iterator[str]:
    address = ""
    for token in tokens:
        if token.type == "link_open":
            address = quote(str(token.attrs["href"]), safe="%/:?#@&=+,;")
            yield "["
        elif token.type == "link_close":
            yield f"]({address})"
        elif token.type.endswith("break"):
            yield " " if token.type == "softbreak" else "  \n"
        else:
            yield _MARKS.get(token.tag) or dialect.text(token.content)
