"""What players may know of the campaign beyond its battles. Secrets are absent."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from campaign.display.calendar import Calendar
from campaign.display.charts import When
from campaign.fields.own import Cell


class Described(NamedTuple):
    kind: str
    name: str
    colour: str
    description: str


class UnitNumbers(NamedTuple):
    heads: int
    wounded: int
    type: str
    name: str


class OwnUnit(NamedTuple):
    type: str
    heads: int
    wounded: int
    value: Fraction  # these two, and any wage, are for one head
    worth: Fraction
    fields: Mapping[str, Any]  # those that its players may see
    cells: Sequence[Cell] = ()  # those of them that are in the campaign's own columns

    @property
    def name(self) -> str:
        return str(self.fields["name"])


class Whereabouts(NamedTuple):
    """With neither name, the army is at a hidden place or on its way to one."""

    place: str = ""
    destination: str = ""
    days_left: int = 0
    arrives: int | None = None  # unless it has halted
    onward: Sequence[str] = ()  # its later stops, as far as they know them


class Wounded(NamedTuple):
    due: int | None
    type: str
    heads: int


class OwnArmy(NamedTuple):
    name: str
    description: str
    commander: str
    commander_status: str
    where: Whereabouts | None
    units: list[OwnUnit]
    wounded: list[Wounded]  # soonest back first
    wages: Fraction
    cells: Sequence[Cell] = ()  # its units' totals, and then its own


class OwnPurse(NamedTuple):
    balance: Fraction
    income: Fraction
    paydays_left: int | None
    runs_short: int | None


class Captive(NamedTuple):
    name: str  # a character's, or else the type of so many heads
    heads: int | None
    domain: str  # the other party, where they may know it


class OwnCharacter(NamedTuple):
    name: str
    description: str
    dodge: int | None  # if the campaign's rules have it
    status: str


class OwnNumbers(NamedTuple):
    army: str
    change: UnitNumbers
    source: str = ""  # the unit or army of their own that these heads came from


class OwnMove(NamedTuple):
    army: str
    kind: Literal["set out", "halted", "arrived", "besieged"]
    place: str  # where it is going, or has come to
    day: int | None  # of its arrival, past or to come


class OwnFate(NamedTuple):
    name: str
    status: str


class OwnPayment(NamedTuple):
    purpose: str
    amount: Fraction
    reason: str = ""


class OwnDefection(NamedTuple):
    army: str
    left: bool  # or else it came
    other: str  # the domain at the other end, where they may know it


class OwnSurrender(NamedTuple):
    place: str
    theirs: bool  # it was their own; or else it surrendered to them


class OwnChange(NamedTuple):
    session: int | None
    day: int | None
    kind: str  # empty where the cause is not theirs to know
    battle: str  # its slug, if they can read it
    numbers: list[OwnNumbers]
    moves: list[OwnMove]
    fates: list[OwnFate]
    payments: list[OwnPayment]
    defections: list[OwnDefection]
    surrenders: list[OwnSurrender]


class OwnSiege(NamedTuple):
    place: str
    since: int
    besiegers: list[str]


class VisibleDomain(NamedTuple):
    name: str
    colour: str
    description: str
    places: list[str]
    armies: list[OwnArmy]
    characters: list[OwnCharacter]
    taken: Sequence[Captive]  # its own people
    held: Sequence[Captive]
    purse: OwnPurse | None
    coin: str
    period: str
    calendar: Calendar
    today: int | None
    payday: int | None
    sieges: Sequence[OwnSiege] = ()
    cells: Sequence[Cell] = ()
    place_cells: Sequence[tuple[str, Sequence[Cell]]] = ()  # each with its place's name


class VisibleHistory(NamedTuple):
    name: str
    colour: str
    strength: list[tuple[When, int]]  # each change in heads
    coin: str
    calendar: Calendar
    today: int | None
    changes: list[OwnChange]
