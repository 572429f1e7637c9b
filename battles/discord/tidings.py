"""A letter, a piece of news or a reply, in the words that a channel gets."""

from typing import NamedTuple

from battles.chronicle.sightings import age
from battles.exports.discord import escape
from battles.exports.text import printable
from battles.visible.messages import VisibleMessage
from campaign.display.words import number, shortened, within

_QUOTED = 80  # of the words that a reply answers


class Tiding(NamedTuple):
    heading: str
    words: str

    @property
    def text(self) -> str:
        """The words are quoted line by line, so that none can pass for a heading."""
        lines = (escape(line.strip()) for line in printable(self.words).splitlines())
        heading = escape(" ".join(printable(self.heading).split()))
        return "\n".join([f"**{heading}**", *(f"> {line}" for line in lines if line)])


def received(seen: VisibleMessage, today: int | None) -> Tiding:
    what = "News of a battle" if seen.battle else "News"
    if seen.kind == "letter":
        what = "An intercepted letter" if seen.intercepted else "A letter"
        what += f" from {within(seen.signed)}" * bool(seen.signed)
        what += f" to {within(seen.to)}" * bool(seen.to)
    size = f"about {number(seen.size)} strong" if seen.size else ""
    when = ", ".join(filter(None, [seen.date, age(seen.day, today)]))
    heading = " · ".join(filter(None, [what, seen.place, size, when]))
    return Tiding(heading, seen.words or seen.battle_title)


def answered(own: VisibleMessage) -> Tiding:
    asked = shortened(" ".join(own.words.split()), _QUOTED)
    heading = f"A reply to your {own.kind}" + f" “{asked}”" * bool(asked)
    return Tiding(f"{heading} · {own.fate}", own.reply)
