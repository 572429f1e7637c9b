"""What happened in a game session, as one audience may know it. Secrets are absent."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

# Placed: put there with no march. Stayed: it gave up a march before leaving.
_March = Literal["set out", "went on", "turned back", "halted", "stayed", "arrived", "placed"]
_Siege = Literal["besieged", "lifted", "ended"]  # ended: the place went to a third party
_Place = Literal["won", "lost", "surrendered", "yielded"]  # gained or not, by surrender or not
_Fate = Literal["died", "captured", "freed", "ransomed", "released", "escaped", "perished"]
Kind = Literal["battle", "defected", "numbers", _March, _Siege, _Place, _Fate]
ON_THE_WAY = ("set out", "went on", "turned back", "halted")  # to the place that it names


class Count(NamedTuple):
    what: str  # became of them, such as "joined" or "deserted"
    type: str
    heads: int
    whence: str = ""  # the army that they moved from
    army: str = ""
    secret: bool = False


class Trace(NamedTuple):
    """Where it happened, for a map."""

    place: int  # the id of the one that the line names, which the reader knows
    colour: str = ""  # of the domain that did it, if the reader may know
    army: int = 0  # its id, in a line that tells of a march or a siege
    origin: int = 0  # the place that it came from, if the line names that too


class Happening(NamedTuple):
    """One line of a recap."""

    key: str  # the same for every reader, and after a restore
    day: int | None
    kind: Kind
    who: str = ""  # an army, a character, or the domain that gained a place
    place: str = ""
    other: str = ""  # the domain that lost a place or gained an army
    counts: Sequence[Count] = ()
    battle: str = ""  # its slug
    trace: Trace | None = None
    secret: bool = False  # from players: only a referee ever gets such a one
    whence: str = ""  # the domain or place that an army left, or the captives' domain
    over_days: bool = False  # at some time up to its day
