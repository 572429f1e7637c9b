"""What one audience may know of one battle. Only the redaction asks it."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from battles.values.hiding import SHORT_NAMES, SIDE_NAMES, SITE
from battles.visible.battles import SideLabels, Troops
from battles.visible.estimates import EXACT_UP_TO, FEWEST_FOR_A_SHARE, estimate
from campaign.display.colours import COLOURS
from campaign.display.words import folded, listed, shortened, within
from rules.forces import Army, Character, Modifier, Side, Unit
from rules.state import Setup, State
from rules.values import SIDES, Pair, SideIndex

_UNNAMED = ("The attackers", "The defenders")


class Knowledge(NamedTuple):
    referee: bool
    secret: Collection[str]  # the keys that are hidden from players
    hidden: Collection[str]  # from this audience
    estimated: Collection[str]  # the units and characters whose figures it may not know
    exact: Pair[bool]  # it may know all of that side's figures
    overrides: Mapping[str, bool] = {}
    site_name: str = ""
    names: Mapping[str, str] = {}  # the battle's corrections
    close: bool = False  # its estimates are, and not rough
    sees_measure: bool = True  # or else the strength column is not for it, and a head counts as 1

    @classmethod
    def of_referee(cls, secret: Collection[str] = ()) -> "Knowledge":
        return cls(True, secret, (), (), (True, True))

    def armies(self, side: Side) -> list[Army]:
        return [army for army in side.armies if army.key not in self.hidden]

    def armies_to_name(self, side: Side) -> dict[str, str]:
        """The names of those in sight, by key, unless all the units in sight are of one."""
        mixed = len({unit.army for unit in self.units(side.units)}) > 1
        return {army.key: army.name for army in self.armies(side)} if mixed else {}

    def units(self, units: Iterable[Unit]) -> list[Unit]:
        seen = [unit for unit in units if unit.key not in self.hidden]
        return seen if self.sees_measure else [replace(unit, value=Fraction(1)) for unit in seen]

    def characters(self, characters: Iterable[Character]) -> list[Character]:
        return [each for each in characters if each.key not in self.hidden]

    def leads(self, character: Character) -> bool:
        return character.leads is True and character.army not in self.hidden

    def modifiers(self, modifiers: Iterable[Modifier]) -> list[Modifier]:
        secret_name = self.site_name if SITE in self.hidden else None
        return [replace(m, name="Defences") if m.name == secret_name else m for m in modifiers]

    def short_name(self, state: State, index: SideIndex) -> str:
        side = state.setup.sides[index]
        own = _public(side.name, index, side, self.hidden)
        first = next((army.name for army in self.armies(side)), "")
        usual = own or first or _unnamed(state, index, self.hidden)
        typed = _public(self.names.get(SHORT_NAMES[index], ""), index, side, self.hidden)
        return (typed if own or self.units(side.units) else "") or usual

    def is_a_handful(self, units: Iterable[Unit]) -> bool:
        """So few, and estimated, that a share of them would give their number away."""
        told = self.troops(units)
        few = sum(each.heads for each in told) < FEWEST_FOR_A_SHARE
        return few and not all(each.exact for each in told)

    def troops(self, units: Iterable[Unit], heads: Mapping[str, int] | None = None) -> list[Troops]:
        """By type: the units' own heads, or else those given for each key."""
        counts: dict[tuple[str, bool], int] = {}
        for unit in self.units(units):
            kind = unit.type, unit.key not in self.estimated
            counts[kind] = counts.get(kind, 0) + (unit.heads if heads is None else heads[unit.key])
        return [
            Troops(name, count, True)
            if exact or (self.close and count <= EXACT_UP_TO)
            else Troops(name, estimate(count, self.close), False)
            for (name, exact), count in counts.items()
            if count
        ]


def labels_of(state: State, hidden: Collection[str] = ()) -> SideLabels:
    """From the set-up, since reinforcements do not rename a side."""
    names, colours = [], []
    for index in SIDES:
        side = state.setup.sides[index]
        armies = [army for army in side.armies if army.key not in hidden]
        called = [within(army.name) if n else army.name for n, army in enumerate(armies)]
        if len(called) > 3:
            called[1:] = ["allies"]
        own = _public(side.name, index, side, hidden)
        names.append(own or listed(called) or _unnamed(state, index, hidden))
        flown = (army.domain.colour for army in armies if army.domain.key not in hidden)
        colours.append(next((colour for colour in flown if colour in COLOURS), ""))
    first = colours[0] or ("azure" if colours[1] != "azure" else "crimson")
    second = colours[1]
    if second in ("", first):
        second = "crimson" if first != "crimson" else "azure"
    # One that fought only with hidden armies was not seen to be there.
    seen = (army for side in state.sides for army in side.armies if army.key not in hidden)
    domains = {army.domain.key: army.domain.name for army in seen}
    in_sight = {key: name for key, name in domains.items() if key not in hidden}
    return SideLabels((names[0], names[1]), (first, second), in_sight)


def matchup_of(state: State) -> str:
    return shortened(labels_of(state).matchup, 250)


def kept_unnamed(stored: Setup, hidden: Collection[str]) -> set[str]:
    """The keys of wholly hidden sides that began with no name. A correction gives them none."""
    return {
        key
        for key, side in zip(SIDE_NAMES, stored.sides, strict=True)
        if not side.name and all(unit.key in hidden for unit in side.units)
    }


def _unnamed(state: State, index: SideIndex, hidden: Collection[str]) -> str:
    """A side that is wholly out of sight is given no part: it may be the one that attacks."""
    unseen = [all(unit.key in hidden for unit in side.units) for side in state.setup.sides]
    return "The unknown force" if hidden and unseen[index] and not all(unseen) else _UNNAMED[index]


def _public(name: str, index: SideIndex, side: Side, hidden: Collection[str]) -> str:
    """A name typed for a side, unless it is hidden or is that of a hidden army or domain."""
    names = {army.name for army in side.armies if army.key in hidden}
    names |= {army.domain.name for army in side.armies if army.domain.key in hidden}
    return "" if SIDE_NAMES[index] in hidden or folded(name) in map(folded, names) else name
