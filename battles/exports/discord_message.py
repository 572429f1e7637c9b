"""A post as one Discord message: an embed with its words and its card, and any map."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from battles.exports import png
from battles.exports.discord import DISCORD, length
from battles.exports.outline import Figure, Heading
from battles.exports.post import Post
from battles.exports.text import paragraphs, printable
from battles.reports.maps import MAP

# Together they stay under the 6,000 characters that an embed may have in all.
TITLE, DESCRIPTION, ALT_TEXT = 256, 4096, 1024
CARD = "card.png"
_NO_PREVIEWS = 4
SHORTENED = "Shortened to fit Discord. The rest is in the chronicle."


class Message(NamedTuple):
    payload: dict[str, Any]
    pictures: Mapping[str, bytes] = {}  # PNG files by name, in the order of its attachments


def plain(text: str) -> Message:
    """Of text that is escaped, and fits. No address in it gets a preview."""
    return Message({"content": text, "allowed_mentions": {"parse": []}, "flags": _NO_PREVIEWS})


def message(post: Post) -> Message:
    description, whole = _fitted(list(_paragraphs(post)))
    embed: dict[str, Any] = {
        "title": _clipped(printable(DISCORD.text(post.title)), TITLE),
        "description": description,
        "image": {"url": f"attachment://{CARD}"},
    }
    if not whole:
        embed["footer"] = {"text": SHORTENED}
    alt_text = _clipped(printable(post.summary or post.title), ALT_TEXT)
    embeds, pictures = [embed], {CARD: png.draw(post.card())}
    attachments = [{"id": 0, "filename": CARD, "description": alt_text}]
    for chart in post.charts:
        if chart.name == MAP:  # an embed holds one picture, so this has its own
            name, words = f"{MAP}.png", _clipped(printable(chart.text), ALT_TEXT)
            pictures[name] = png.picture(post, MAP) or b""
            embeds.append({"image": {"url": f"attachment://{name}"}})
            attachments.append({"id": 1, "filename": name, "description": words})
    payload = {
        "embeds": embeds,
        # An edit drops whatever is not listed, which is how the old card goes.
        "attachments": attachments,
        "allowed_mentions": {"parse": []},
    }
    return Message(payload, pictures)


def _paragraphs(post: Post) -> Iterator[str]:
    """Each with the headings above it, so that a shortened post never ends on one."""
    headings: list[str] = []
    for block in post.blocks[1:]:
        if isinstance(block, Figure):
            continue
        for text in "\n\n".join(paragraphs([block], DISCORD)).split("\n\n"):
            if isinstance(block, Heading) or text.startswith("#"):
                headings.append(text)
            elif text:
                yield "\n".join([*headings, text])
                headings = []


def _fitted(texts: list[str]) -> tuple[str, bool]:
    """As many as fit, and whether that is all of them."""
    kept = ""
    for text in texts:
        longer = f"{kept}\n\n{text}" if kept else text
        if length(longer) > DESCRIPTION:
            # Only a paragraph so long that next to nothing would be left is itself cut.
            return kept if length(kept) > DESCRIPTION // 8 else _clipped(longer, DESCRIPTION), False
        kept = longer
    return kept, True


def _clipped(text: str, room: int) -> str:
    if length(text) <= room:
        return text
    start = text.encode("utf-16-le")[: 2 * (room - 1)].decode("utf-16-le", "ignore")
    words = start.rpartition(" ")[0]
    return (words if len(words) > len(start) // 2 else start).rstrip("\\") + "…"
