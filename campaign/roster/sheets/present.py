"""The rosters as they stand, read once, and found by the names that a sheet uses."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

from campaign.display.words import folded
from campaign.groups import grouped
from campaign.models import (
    Army,
    Assignment,
    Campaign,
    Character,
    Domain,
    Place,
    Retyping,
    UnitType,
)
from campaign.models.roster import Archivable
from campaign.reading import as_written
from campaign.roster.revising import unit_rows
from campaign.roster.sheets.lines import RELATED, army_cells
from campaign.roster.unit_types import KnownTypes

Part = TypeVar("Part", bound=Archivable)


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """A name, but for what a file cannot carry."""
    return " ".join(as_written(name).split())


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return folded(spelling(name))


def identity(name: str, exact: bool) -> str:
    """Names that differ only by an accent are one in a typed sheet, and two in a download."""
    return spelling(name).casefold() if exact else plain(name)


class Named(Generic[Part]):
    def __init__(self, parts: Iterable[Part]) -> None:
        self.all = list(parts)
        self._alike = grouped(self.all, lambda part: plain(part.name))

    def alike(self, name: str) -> list[Part]:
        return self._alike.get(plain(name), [])

    def find(self, name: str) -> list[Part]:
        return closest(self.alike(name), name)


def closest(alike: list[Part], name: str) -> list[Part]:
    return [part for part in alike if spelling(part.name) == spelling(name)] or alike


class Rosters:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        live = {"campaign": campaign, "archived": False}
        self.units = unit_rows(**live, army__archived=False)
        self.by_key = grouped(self.units, lambda unit: unit.key)
        self.by_army = grouped(self.units, lambda unit: unit.army)
        self.armies = Named(Army.objects.filter(**live).select_related(*RELATED).order_by("pk"))
        self.army = {army.pk: army for army in self.armies.all}
        self.cells = {army.pk: army_cells(army) for army in self.armies.all}
        self.domains = Named(Domain.objects.filter(**live).order_by("pk"))
        self.characters = Named(Character.objects.filter(**live).order_by("pk"))
        # An archived place is found too, since a new one of its name would not be hidden as it is.
        self.places = Named(Place.objects.filter(campaign=campaign).order_by("archived", "pk"))
        self.types = UnitType.objects.filter(campaign=campaign).order_by("pk").in_bulk()
        self.used = {unit.type for unit in self.units}
        offered = [t for t in self.types.values() if not t.archived or t.pk in self.used]
        self.known = KnownTypes(sorted(offered, key=lambda kind: not kind.archived))

    def former_types(self, unit: int) -> list[UnitType]:
        return [self.types[was] for _, was in self._retypings.get(unit, ())]

    def former_armies(self, unit: int) -> list[int]:
        """Those that it has been moved out of."""
        return [army for _, army in self._moves.get(unit, ()) if army in self.army]

    @cached_property
    def _moves(self) -> dict[int, list[tuple[int, int]]]:
        made = Assignment.objects.filter(posting__campaign=self.campaign, character=None)
        return grouped(made.values_list("unit", "was"), lambda each: each[0])

    @cached_property
    def _retypings(self) -> dict[int, list[tuple[int, int]]]:
        made = Retyping.objects.filter(posting__campaign=self.campaign)
        return grouped(made.values_list("unit", "was"), lambda each: each[0])

    def state(self) -> object:
        """Differs once the rosters have changed."""
        types = [(t.pk, t.name, t.value, t.worth, t.wage) for t in self.known.all]
        return self.units, self.cells, types, [army.position for army in self.armies.all]
