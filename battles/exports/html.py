"""HTML for blogs, rich text for Substack, and the single file that needs no server."""

import re
from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from django.template.loader import render_to_string
from markdown_it.token import Token
from markupsafe import Markup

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
from battles.exports.pictures import Addresses, Pictured, alt_text, caption, in_words
from battles.exports.tables import Grid, alignments, in_lines, parts, without_columns
from battles.exports.text import printable
from battles.visible.battles import VisiblePhoto
from campaign.display.colours import COLOURS
from campaign.display.prose import parser

# Hex colours in style attributes are what WordPress keeps.
_CELL = "padding:4px 10px;border-bottom:1px solid #c9bda5;text-align:"
# WordPress runs [shortcodes], and static site builders run {{ braces }}.
_INERT = str.maketrans({mark: f"&#{ord(mark)};" for mark in "[]{}"})
_CODE = re.compile("<pre>.*?</pre>", re.DOTALL)


class Flavour(NamedTuple):
    styles: bool = False
    tables: bool = True
    charts: bool = False  # as SVG in the page
    images: bool = True  # those that the prose takes from the web


BLOG = Flavour(styles=True)
RICH_TEXT = Flavour(tables=False)
PLAIN = Flavour()
ILLUSTRATED = Flavour(charts=True)


def write(blocks: Iterable[Block], flavour: Flavour, pictures: Addresses | None = None) -> str:
    """With no newlines, which Blogger can turn into breaks."""
    writer = _Writer(flavour, pictures or {})
    return printable("".join(map(writer.block, blocks))).translate(_INERT)


def single_file(title: str, blocks: Iterable[Block], pictures: Addresses) -> str:
    body = Markup(write(blocks, Flavour(styles=True, charts=True), pictures))
    return printable(render_to_string("exports/single_file.html", {"title": title, "body": body}))


class _Writer(NamedTuple):
    flavour: Flavour
    pictures: Addresses

    def styled(self, style: str) -> str:
        return f' style="{style}"' if style and self.flavour.styles else ""

    def tag(self, name: str, inner: str, style: str = "", scope: str = "") -> str:
        scoped = f' scope="{scope}"' if scope else ""
        return f"<{name}{scoped}{self.styled(style)}>{inner}</{name}>"

    def block(self, block: Block) -> str:
        tag = self.tag
        match block:
            case Heading(level, text, colour):
                rule = (
                    f"border-left:6px solid {COLOURS[colour]};padding-left:10px" if colour else ""
                )
                return tag(f"h{level}", escape(text), rule)
            case Paragraph(text, lead, aside):
                body = tag("em", escape(text)) if aside else escape(text)
                return tag("p", f"{tag('strong', escape(lead))} {body}" if lead else body)
            case Quote(text):
                return tag("blockquote", tag("p", escape(text)))
            case Bullets(items):
                return self.bullets(map(escape, items))
            case Table(columns, rows) if self.flavour.tables:
                cells = [list(map(escape, row)) for row in (columns, *rows)]
                return self.table(cells, alignments(block))
            case Table():
                return self.block(without_columns(block))
            case Figure() | VisiblePhoto():
                return self.picture(block)
            case Prose():
                return self.prose(block)

    def bullets(self, items: Iterable[str]) -> str:
        return self.tag("ul", "".join(self.tag("li", item) for item in items))

    def table(self, rows: list[list[str]], aligned: list[str]) -> str:
        of_words = not rows[0][0]

        def cell(row: int, column: int, inner: str) -> str:
            scope = "" if not inner else "col" if not row else "row" if of_words > column else ""
            return self.tag("th" if scope else "td", inner, _CELL + aligned[column], scope)

        head, *body = (
            self.tag("tr", "".join(cell(row, *each) for each in enumerate(cells)))
            for row, cells in enumerate(rows)
        )
        inner = self.tag("thead", head) + self.tag("tbody", "".join(body))
        return self.tag("table", inner, "border-collapse:collapse")

    def picture(self, block: Pictured) -> str:
        if block in self.pictures:
            source, alt = escape(self.pictures[block]), escape(alt_text(block))
            shown = f'<img src="{source}" alt="{alt}"{self.styled("max-width:100%")}>'
        elif isinstance(block, Figure) and self.flavour.charts:
            shown = str(block.whole)
        else:
            return self.tag("p", self.tag("em", escape(in_words(block)))) if in_words(block) else ""
        under = self.tag("figcaption", escape(caption(block))) if caption(block) else ""
        return self.tag("figure", shown + under)

    def prose(self, block: Prose) -> str:
        written: list[str] = []
        run: list[Token] = []
        for part in parts(block.markdown, self.flavour.images):
            if isinstance(part, Grid):
                rows = [[_rendered([cell]) for cell in row] for row in part.rows]
                written.append(_rendered(run))
                if self.flavour.tables:
                    written.append(self.table(rows, part.alignments))
                else:
                    written.append(self.bullets(in_lines(rows)))
                run = []
            else:
                if part.type.startswith("heading_"):
                    part.tag = f"h{min(block.level, 6)}"
                run.append(part)
        return "".join(written) + _rendered(run)


def _rendered(tokens: list[Token]) -> str:
    html: str = parser.renderer.render(tokens, parser.options, {})
    html = _CODE.sub(lambda code: code[0].replace("\n", "&#10;"), html)
    return html.replace("\n", " ").strip()
