"""HTML for blogs, rich text for Substack, and the single file that needs no server."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from django.template.loader import render_to_string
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
from battles.exports.text import printable
from battles.secrecy.visible import VisiblePhoto
from campaign.display import prose
from campaign.display.colours import COLOURS

# Hex colours in style attributes are what WordPress keeps.
_CELL = "padding:4px 10px;border-bottom:1px solid #c9bda5;text-align:"
# WordPress runs [shortcodes], and static site builders run {{ braces }}.
_INERT = str.maketrans({mark: f"&#{ord(mark)};" for mark in "[]{}"})


class Flavour(NamedTuple):
    styles: bool = False
    tables: bool = True
    pictures: bool = False


BLOG = Flavour(styles=True)
RICH_TEXT = Flavour(tables=False)
PLAIN = Flavour()
ILLUSTRATED = Flavour(pictures=True)


def write(blocks: Iterable[Block], flavour: Flavour) -> str:
    """With no newlines, which Blogger can turn into breaks."""
    return printable("".join(_block(block, flavour) for block in blocks)).translate(_INERT)


def single_file(title: str, blocks: Iterable[Block]) -> str:
    body = Markup(write(blocks, Flavour(styles=True, pictures=True)))
    return printable(render_to_string("exports/single_file.html", {"title": title, "body": body}))


def _block(block: Block, flavour: Flavour) -> str:
    def tag(name: str, inner: str, style: str = "") -> str:
        styled = f' style="{style}"' if style and flavour.styles else ""
        return f"<{name}{styled}>{inner}</{name}>"

    match block:
        case Heading(level, text, colour):
            rule = f"border-left:6px solid {COLOURS[colour]};padding-left:10px" if colour else ""
            return tag(f"h{level}", escape(text), rule)
        case Paragraph(text, lead, aside):
            body = tag("em", escape(text)) if aside else escape(text)
            return tag("p", f"{tag('strong', escape(lead))} {body}" if lead else body)
        case Quote(text):
            return tag("blockquote", tag("p", escape(text)))
        case Bullets(items):
            return tag("ul", "".join(tag("li", escape(item)) for item in items))
        case Table(columns, rows) if flavour.tables:
            head, *body_rows = (
                "".join(
                    tag("td" if number else "th", escape(cell), _CELL + ("right" if i else "left"))
                    for i, cell in enumerate(row)
                )
                for number, row in enumerate((columns, *rows))
            )
            inner = tag("thead", tag("tr", head)) + tag(
                "tbody", "".join(tag("tr", r) for r in body_rows)
            )
            return tag("table", inner, "border-collapse:collapse")
        case Table():
            return _block(block.as_bullets(), flavour)
        case Figure(svg, caption, _) if flavour.pictures:
            return tag("figure", str(svg) + tag("figcaption", escape(caption)))
        case Figure():
            return tag("p", tag("em", escape(block.text)))
        case VisiblePhoto():
            return ""
        case Prose(markdown, level):
            html = str(prose.to_html(markdown, level))
            return (
                html.replace(">\n<", "><").replace("\n", "&#10;" if "<pre" in html else " ").strip()
            )
