"""How set-ups, events and aftermaths are written down: JSON, with amounts as exact fractions."""

from fractions import Fraction
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from msgspec import Struct, json

from campaign.amounts import stored_amount
from rules.battle import EVENTS
from rules.state import Decided, Event, Fate, Percent, Setup
from rules.values import Count, Frozen, Heads, Key, Pair

if TYPE_CHECKING:
    AnyEvent = Event
else:
    AnyEvent = reduce(or_, EVENTS)


class Loss(Frozen, frozen=True):
    lost: Heads = 0
    wounded: Heads = 0  # among the lost
    captured: Heads = 0
    fled: Heads = 0

    @property
    def gone(self) -> int:
        """The fled stay on the roster."""
        return self.lost + self.captured


class Aftermath(Frozen, frozen=True, omit_defaults=True):
    losses: dict[Key, Loss]
    fates: dict[Key, Fate]
    shares: Pair[Percent | None] = (None, None)  # of each side's lost, who are only wounded
    own_wounded: tuple[Key, ...] = ()  # the units whose wounded were typed instead
    recovery_days: Count | None = None  # if not the campaign's usual
    plunder: Fraction | None = None
    rolled: "Aftermath | None" = None  # what the dice had given, once this is taken back
    outcome: Decided | None = None  # and how the battle had ended


class Game(Struct, frozen=True):
    """A set-up, for those who want nothing else of it."""

    game: str = ""


def read_amount(kind: type, stored: Any) -> Fraction:
    if not isinstance(stored, str):
        raise TypeError("Expected an amount in quotes")
    return stored_amount(stored)


encode = json.Encoder(enc_hook=str).encode
read_setup = json.Decoder(Setup, dec_hook=read_amount).decode
read_game = json.Decoder(Game).decode
read_events = json.Decoder(list[AnyEvent], dec_hook=read_amount).decode
read_aftermath = json.Decoder(Aftermath, dec_hook=read_amount).decode


def write(value: object) -> str:
    return encode(value).decode()
