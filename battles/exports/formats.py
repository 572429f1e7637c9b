"""Every export format, and one outline written in any of them."""

from collections.abc import Callable
from datetime import date
from typing import Literal, NamedTuple

from django.utils import timezone

from battles.exports import blogs, discord, html, markdown
from battles.exports.outline import Block, photos_in
from battles.exports.pictures import Addresses
from campaign.packing import Packing, embedding, placeholder


class Document(NamedTuple):
    name: str  # which no edit changes
    title: str
    date: date | None  # the whole war has none
    blocks: list[Block]
    front_matter: bool = False


class Format(NamedTuple):
    label: str
    media_type: str
    extension: str
    write: Callable[[Document], list[str]]  # pieces, each to be copied on its own
    # The page's own policy allows no style attributes, so a preview does without them.
    preview: html.Flavour | None
    copied_as: Literal["text", "rich text", "messages"] | None = "text"

    def packed(self, document: Document) -> Packing:
        return embedding("\n\n\n".join(self.write(document)).encode())

    def file_name(self, document: Document) -> str:
        if document.front_matter and self.extension == "md":
            return blogs.jekyll_name(document.name)
        day = document.date or timezone.localdate()
        return f"{day} {blogs.readable_name(document.title, document.name)}"


def _markdown(document: Document) -> list[str]:
    if not document.front_matter:
        return [markdown.write(document.blocks)]
    _, *body = document.blocks  # the blog prints the title itself
    fields = blogs.header(document.title, document.name, document.date)
    return [markdown.front_matter(fields) + markdown.write(body)]


def _fragment(flavour: html.Flavour) -> Callable[[Document], list[str]]:
    # A fragment cannot declare its encoding, so it keeps to ASCII.
    return lambda document: [
        html.write(document.blocks, flavour).encode("ascii", "xmlcharrefreplace").decode()
    ]


def _discord(document: Document) -> list[str]:
    return discord.write(document.blocks)


def _single_file(document: Document) -> list[str]:
    embedded: Addresses = {
        photo: f"data:{photo.media_type};base64,{placeholder(photo.key)}"
        for photo in photos_in(document.blocks)
    }
    return [html.single_file(document.title, document.blocks, embedded)]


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
        "One file, with its pictures", "text/html", "html", _single_file, html.ILLUSTRATED, None
    ),
}
