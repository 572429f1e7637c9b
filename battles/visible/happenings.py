"""What happened in a game session, as one audience may know it. Secrets are absent."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Kind = Literal[
    "battle",
    *("set out", "halted", "arrived", "placed"),  # placed: put there by the referee, with no march
    *("besieged", "lifted"),
    *("won", "lost", "surrendered", "yielded"),  # a place: gained or not, by surrender or not
    "defected",
    *("died", "captured", "freed", "ransomed", "released", "escaped"),  # a character
    "numbers",
]


class Count(NamedTuple):
    what: str  # became of them, such as "joined" or "deserted"
    type: str
    heads: int
    whence: str = ""  # the army that they moved from


class Trace(NamedTuple):
    """Where it happened, for a map."""

    place: int  # the id of the one that the line names, which the reader knows
    colour: str = ""  # of the domain that did it, if the reader may know
    army: int = 0  # ids, in a line that tells of a march or a siege
    move: int = 0
    origin: int = 0  # the place that it came from, if the line names that too


class Happening(NamedTuple):
    """One line of a recap."""

    key: str  # the same for every reader, and after a restore
    day: int | None
    kind: Kind
    who: str = ""  # an army, a character, or the domain that gained a place
    place: str = ""
    other: str = ""  # the domain that lost a place or gained an army, or an army's last place
    counts: Sequence[Count] = ()
    battle: str = ""  # its slug
    trace: Trace | None = None
    secret: bool = False  # from players: only a referee ever gets such a one
