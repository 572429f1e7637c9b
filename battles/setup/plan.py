"""What is chosen before a battle. The form, a rematch and the sample each make one plan."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from battles.setup.learning import NOTHING, Learnt
from battles.systems.options import Circumstances, Measure, Options
from campaign.ledger.strength import UnitCount
from campaign.models import Army, Character, Place
from rules.values import Pair, SideIndex


class ChosenUnit(NamedTuple):
    type: str
    heads: int
    value: Fraction
    multiplier: Fraction = Fraction(1)
    name: str = ""
    hidden: bool = False
    pk: int | None = None  # on the roster, unless it was typed
    army: int | None = None
    walls: Fraction = Fraction(1)  # the part of its multiplier that comes from the place

    @classmethod
    def whole(cls, unit: UnitCount, measure: Measure) -> "ChosenUnit":
        return cls.valued(unit, getattr(unit, measure))

    @classmethod
    def valued(cls, unit: UnitCount, value: Fraction) -> "ChosenUnit":
        return cls(
            unit.type, unit.heads, value, Fraction(1), unit.name, unit.hidden, unit.pk, unit.army
        )


class ChosenForce(NamedTuple):
    units: Sequence[ChosenUnit]
    armies: Sequence[Army] = ()
    characters: Sequence[Character] = ()  # those that were typed are not saved


class SidePlan(NamedTuple):
    force: ChosenForce
    circumstances: Circumstances = Circumstances()
    name: str = ""
    players: bool = False


class BattlePlan(NamedTuple):
    system: str
    sides: Pair[SidePlan]
    options: Options
    title: str = ""
    site: Place | None = None  # saved with the battle, if it is new
    defender: SideIndex | None = None  # of the place, unless its owner's armies make that plain
    rehearsal: bool = False
    paper: bool = False
    rematch_of: str = ""  # a slug
    holders: Collection[int] = ()  # the armies that stand at the place, on its side
    outside: Collection[int] = ()  # those of them that came up after the enemy
    learnt: Learnt = NOTHING
    settings: Mapping[str, str] = {}  # the campaign's game and its strength, if they were asked
