"""One outline, in the format that the referee picked."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from battles.exports import discord, html, markdown
from battles.exports.outline import Block


class Export(NamedTuple):
    pieces: list[str]  # each is copied on its own
    content_type: str
    extension: str

    def whole(self) -> str:
        return "\n\n\n".join(self.pieces)


def export(blocks: Iterable[Block], title: str, when: date, options: Mapping[str, Any]) -> Export:
    match options["format"]:
        case "markdown" if options["front_matter"]:
            _, *body = blocks  # the blog prints the title itself
            text = markdown.front_matter(title, when) + markdown.write(body)
            return Export([text], "text/markdown", "md")
        case "markdown":
            return Export([markdown.write(blocks)], "text/markdown", "md")
        case "discord":
            return Export(discord.write(blocks), "text/plain", "txt")
        case "file":
            return Export([html.single_file(title, blocks)], "text/html", "html")
    flavour = html.BLOG if options["format"] == "html" else html.RICH_TEXT
    # A fragment cannot declare its encoding, so it keeps to ASCII.
    text = html.write(blocks, flavour).encode("ascii", "xmlcharrefreplace").decode()
    return Export([text], "text/html", "html")
