"""Who is looking, and what they may know of one battle. Every report is built through this."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from campaign.display.colours import COLOURS
from campaign.display.words import listed, troop_noun, troops, within
from rules.forces import Army, Character, Side, Unit
from rules.state import State
from rules.values import ROUND_NUMBERS, SIDES, Pair, SideIndex, other

_UNNAMED = ("The attackers", "The defenders")
_NAMED_SIDE: dict[str, SideIndex | None] = {"first": 0, "second": 1, "neither": None}
_HALFWAY = [(low + high) / 2 for low, high in pairwise(ROUND_NUMBERS)]
_SMALL = ["one", "two", "five", "ten", "twenty", "fifty"]
_SMALL += ["a hundred", "two hundred", "five hundred"]


class Audience(NamedTuple):
    referee: bool = False
    own_domain: Collection[str] | None = None  # its keys in this battle, for a domain's link
    passed_on: bool = False  # a domain's feed, which must be fit for the campaign link too


REFEREE = Audience(referee=True)
PLAYERS = Audience()


def estimate(count: int) -> int:
    """The nearest of 1, 2, 5, 10, 20, 50…"""
    return ROUND_NUMBERS[bisect_right(_HALFWAY, count)]


def roughly(count: int) -> str:
    thousands, place = divmod(ROUND_NUMBERS.index(estimate(count)), len(_SMALL))
    if not thousands:
        return f"about {_SMALL[place]}" if place else "perhaps one"
    large = ("thousand", "million", "billion")[thousands - 1]
    return f"about {_SMALL[place] if place else 'a'} {large}"


def hidden_keys(sides: Iterable[Side], marked: Iterable[str]) -> set[str]:
    """What is marked hidden, and everything that belongs to it."""
    hidden = set(marked)
    for side in sides:
        hidden |= {army.key for army in side.armies if army.domain.key in hidden}
        hidden |= {unit.key for unit in side.units if unit.army in hidden}
        hidden |= {each.key for each in side.characters if each.army in hidden}
    return hidden


def _side_names(sides: Pair[Side], hidden: Collection[str]) -> Pair[str]:
    names = []
    for side, unnamed in zip(sides, _UNNAMED, strict=True):
        armies = [army.name for army in side.armies if army.key not in hidden]
        if len(armies) > 3:
            armies[1:] = ["allies"]
        names.append(side.name or listed(armies) or unnamed)
    return names[0], names[1]


class Sight:
    def __init__(
        self,
        state: State,
        audience: Audience = REFEREE,
        marked: Iterable[str] = (),
        revealed: bool = False,
        players_side: str = "",
    ) -> None:
        sides, self.referee = state.sides, audience.referee
        self.secret = hidden_keys(sides, marked)
        self.hidden = set() if self.referee else self.secret
        # Reinforcements do not rename a side.
        self.names = _side_names(state.setup.sides, self.hidden)
        self.colours = self._colours(state.setup.sides)
        self.players_side = _NAMED_SIDE[players_side] if players_side else self._players_side(sides)
        own = [self._is_own(index, sides[index], audience) for index in SIDES]
        # Exact: its figures may be shown. Whole: its totals too, as nothing hidden is in them.
        self.exact = [self.referee or revealed or own[index] for index in SIDES]
        self.whole = [
            self.exact[index] and len(self.units(sides[index].units)) == len(sides[index].units)
            for index in SIDES
        ]

    def _players_side(self, sides: Pair[Side]) -> SideIndex | None:
        """Neither, when players fight each other. Nothing hidden makes a side theirs."""
        openly, at_all = [], []
        for side in sides:
            heroes = [each.key for each in side.characters if each.player]
            runs = [army.key for army in side.armies if army.domain.players]
            openly.append(not self.secret >= {*heroes, *runs} or (side.players and not heroes))
            at_all.append(openly[-1] or bool(runs))
        return next((i for i in SIDES if openly[i] and not at_all[other(i)]), None)

    def _is_own(self, index: SideIndex, side: Side, audience: Audience) -> bool:
        if audience.own_domain is None:
            return index == self.players_side
        fights_here = any(army.domain.key in audience.own_domain for army in self.armies(side))
        return fights_here and (index == self.players_side or not audience.passed_on)

    def _colours(self, sides: Pair[Side]) -> Pair[str]:
        first, second = (
            next((a.domain.colour for a in self.armies(side) if a.domain.colour in COLOURS), "")
            for side in sides
        )
        first = first or ("azure" if second != "azure" else "crimson")
        if second in ("", first):
            second = "crimson" if first != "crimson" else "azure"
        return first, second

    def armies(self, side: Side) -> list[Army]:
        return [army for army in side.armies if army.key not in self.hidden]

    def units(self, units: Iterable[Unit]) -> list[Unit]:
        return [unit for unit in units if unit.key not in self.hidden]

    def characters(self, characters: Iterable[Character]) -> list[Character]:
        return [each for each in characters if each.key not in self.hidden]

    def troops(self, side: SideIndex, count: int, type_name: str) -> str:
        if self.exact[side]:
            return troops(count, type_name)
        return f"{roughly(count)} {troop_noun(estimate(count), type_name)}"

    @property
    def matchup(self) -> str:
        return f"{self.names[0]} against {self.name_within(1)}"

    def name_within(self, side: SideIndex) -> str:
        return within(self.names[side])
