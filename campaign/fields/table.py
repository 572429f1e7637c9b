"""One row for each field. The grid, imports, downloads, the war room and History walk it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from campaign.amounts import MAX_MONEY
from campaign.fields.kinds import (
    Amount,
    Figure,
    Kind,
    Prose,
    Secrecy,
    Spot,
    Tick,
    Whole,
    Words,
    change,
    shown,
)
from campaign.fields.own import is_own

PROPER = ("Attrition", "Dodge")  # words that keep their capital


class Field(NamedTuple):
    name: str  # on its model
    label: str  # heads its column, in the grid and in sheets
    kind: Kind
    history: Callable[[Any, Any], str] | None = None  # if History does not give both values
    # Only a unit's fields have these.
    headings: str = ""  # a pattern for other headings, in lower case with no spaces
    per: str = ""  # follows a figure
    in_grid: bool = True
    inherited: bool = True  # by a part that is split off or sent away
    players: bool = False  # its own players may see it
    total: str = ""  # it is added up for each "unit" or each "head"

    @property
    def noun(self) -> str:
        as_written = self.label.startswith(PROPER) or is_own(self.name)
        return self.label if as_written else self.label.lower()

    def compared(self, was: Any, now: Any) -> str:
        if isinstance(self.kind, Tick):
            return self.noun if now else f"no longer {self.noun}"
        return change(self.noun, was, now)

    def stated(self, value: Any) -> str:
        """Nothing, if it is blank."""
        if value == self.kind.blank:
            return ""
        if isinstance(self.kind, Tick):
            return self.noun
        if isinstance(self.kind, Words) and not isinstance(self.kind, Figure):
            return f"{self.noun} “{shown(value)}”"
        return f"{self.noun} {shown(value)}{self.per}"

    def told(self, was: Any, now: Any) -> str:
        return (self.history or self.compared)(was, now)


def _daily(was: Any, now: Any) -> str:
    if not now:
        return f"no longer falls by {shown(was)} a day"
    return f"falls by {shown(now)} a day" + (f", in place of {shown(was)}" if was else "")


def _pinning(was: str, now: str) -> str:
    return "unpinned" if not now else "pin moved" if was else "pinned"


def _by_name(*fields: Field) -> dict[str, Field]:
    return {field.name: field for field in fields}


_NAME = Field("name", "Name", Words(), players=True)
_WAGE = Field(
    "wage",
    "Wage",
    Amount(),
    headings="(?:(?:dai|week|month|year)ly)?(?:wages?|upkeep|pay)(?:each|(?:per|a)?(?:head|man))?"
    "(?:(?:in)?[cgps]p)?(?:(?:per|a)?(?:day|week|month|year))?",
    per=" a head",
    players=True,
)
_HIDDEN = Field("hidden", "Hidden", Secrecy(), headings="secret")
_NOTE = Field(
    "note",
    "Note",
    Prose(),
    lambda *_: "note changed",
    headings="(?:unit)?(?:notes?|comments?|remarks?)",
    in_grid=False,
    inherited=False,
)
_ARCHIVED = Field("archived", "Archived", Tick())

# What a referee says about a unit, besides its type and its numbers.
UNIT_FIELDS = _by_name(_NAME, _WAGE, _HIDDEN, _NOTE)
BLANK_UNIT: Mapping[str, Any] = {name: field.kind.blank for name, field in UNIT_FIELDS.items()}

# All that a posting can set, by what it belongs to.
FIELDS = {
    "unit": UNIT_FIELDS
    | _by_name(
        _ARCHIVED,
        Field("position", "Position", Whole(10**9)),
    ),
    "army": _by_name(_NAME, _HIDDEN, _NOTE, Field("morale", "Morale", Whole(100))),
    "domain": _by_name(
        _NAME,
        _HIDDEN,
        Field("colour", "Colour", Words(20)),
        Field("players", "Run by the players", Tick()),
        Field("purse", "Keeping a purse", Tick()),
    ),
    "type": _by_name(
        _NAME,
        _WAGE,
        _ARCHIVED,
        Field("value", "Combat value", Amount()),
        Field("worth", "Attrition worth", Amount()),
        Field(
            "other_names",
            "Other names",
            Words(300),
            lambda _, now: f"also called {now or 'nothing else'}",
        ),
    ),
    "place": _by_name(
        _NAME,
        _HIDDEN,
        _ARCHIVED,
        Field("defence", "Defence", Amount()),
        Field("stronghold", "A stronghold", Tick()),
        Field("income", "Income", Amount(MAX_MONEY)),
        _NOTE,
        # Only an import posts it. On the map, a pin is simply moved.
        Field("pin", "Pin", Spot(), _pinning),
    ),
    "character": _by_name(
        _NAME,
        _HIDDEN,
        _ARCHIVED,
        Field("dodge", "Dodge", Whole(100)),
        Field("player", "A player character", Tick()),
    ),
    "column": _by_name(
        _NAME,
        _ARCHIVED,
        Field("numeric", "A number", Tick(), lambda _, n: f"holds {'numbers' if n else 'words'}"),
        Field(
            "total",
            "Total",
            Words(10),
            lambda _, now: f"totalled for each {now}" if now else "no longer totalled",
        ),
        Field("players", "Shown to its own players", Tick()),
        Field("falls", "Daily fall", Amount(MAX_MONEY), _daily),
        Field("falls_by", "Daily use", Words(20), _daily),  # History is given the columns' names
    ),
}
