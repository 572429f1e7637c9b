"""Orders, letters and news, as one domain's players have them."""

from collections.abc import Sequence
from typing import NamedTuple


class VisibleMessage(NamedTuple):
    key: str  # only of their own
    kind: str
    words: str
    day: int | None  # on which it was sent, or which it tells of
    date: str
    # Of their own
    fate: str = ""
    changeable: bool = False
    reply: str = ""
    army: str = ""
    route: Sequence[str] = ()
    to: str = ""  # also of another's letter that they have read
    # Of what has reached them
    arrived: str = ""  # the date, if it is a later one
    signed: str = ""
    intercepted: bool = False
    place: str = ""
    size: int | None = None
    battle: str = ""  # its slug
    battle_title: str = ""
