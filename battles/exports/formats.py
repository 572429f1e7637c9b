"""Every export format, and one outline written in any of them."""

from collections.abc import Callable
from datetime import date
from typing import Literal, NamedTuple

from battles.exports import discord, html, markdown
from battles.exports.outline import Block


class Document(NamedTuple):
    title: str
    date: date
    blocks: list[Block]
    front_matter: bool = False


class Format(NamedTuple):
    label: str
    media_type: str
    extension: str
    write: Callable[[Document], list[str]]  # pieces, each to be copied on its own
    # The page's own policy allows no style attributes, so a preview does without them.
    preview: html.Flavour | None
    copied_as: Literal["text", "rich text", "messages"] = "text"

    def file_name(self, document: Document) -> str:
        return f"{document.date} {document.title}"


def _markdown(document: Document) -> list[str]:
    if not document.front_matter:
        return [markdown.write(document.blocks)]
    _, *body = document.blocks  # the blog prints the title itself
    return [markdown.front_matter(document.title, document.date) + markdown.write(body)]


def _fragment(flavour: html.Flavour) -> Callable[[Document], list[str]]:
    # A fragment cannot declare its encoding, so it keeps to ASCII.
    return lambda document: [
        html.write(document.blocks, flavour).encode("ascii", "xmlcharrefreplace").decode()
    ]


def _discord(document: Document) -> list[str]:
    return discord.write(document.blocks)


def _single_file(document: Document) -> list[str]:
    return [html.single_file(document.title, document.blocks)]


FORMATS = {
    "markdown": Format(
        "Markdown: Bear, Ghost, Hugo, Jekyll", "text/markdown", "md", _markdown, html.PLAIN
    ),
    "html": Format(
        "HTML: Blogger, WordPress", "text/html", "html", _fragment(html.BLOG), html.PLAIN
    ),
    "rich": Format(
        "Rich text: Substack",
        "text/html",
        "html",
        _fragment(html.RICH_TEXT),
        html.RICH_TEXT,
        "rich text",
    ),
    "discord": Format("Discord", "text/plain", "txt", _discord, None, "messages"),
    "file": Format(
        "One file, with its pictures", "text/html", "html", _single_file, html.ILLUSTRATED
    ),
}
