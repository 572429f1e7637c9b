"""The rosters as they stand, read once, and found by the names that a sheet uses."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar

from campaign.columns import Columns
from campaign.display.words import folded
from campaign.groups import grouped
from campaign.hiding import Hidden
from campaign.models import (
    Army,
    Assignment,
    Campaign,
    Character,
    Domain,
    Place,
    Retyping,
    Unit,
    UnitType,
)
from campaign.models.roster import Archivable
from campaign.reading import as_written
from campaign.roster.revising import UnitRow, unit_rows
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
    """Only the armies that a sheet may be about are read, with their units."""

    def __init__(
        self, campaign: Campaign, columns: Columns, keys: set[str], chosen: int | None
    ) -> None:
        self.campaign, self.columns = campaign, columns
        self._live = {"campaign": campaign, "archived": False}
        self.army: dict[int, Army] = {}
        self.cells: dict[int, dict[str, Any]] = {}
        self.by_army: dict[int, list[UnitRow]] = {}
        self._secrets: dict[object, dict[str, Hidden]] = {}
        self.every_domain = list(Domain.objects.filter(campaign=campaign).order_by("pk"))
        self.domains = Named(each for each in self.every_domain if not each.archived)
        self.names = {each.key: each.name for each in self.every_domain}
        armies = {chosen} if chosen else set()
        if keys:
            for pk, key, army in Unit.objects.filter(**self._live).values_list("pk", "key", "army"):
                if key in keys:
                    armies |= {army, *(was for _, was in self._moves.get(pk, ()))}
        self.by_key = grouped(self._read(armies), lambda unit: unit.key)
        self.types = UnitType.objects.filter(campaign=campaign).order_by("pk").in_bulk()
        offered = [t for t in self.types.values() if not t.archived or t.pk in self.used]
        self.known = KnownTypes(sorted(offered, key=lambda kind: not kind.archived))

    def _read(self, armies: set[int]) -> list[UnitRow]:
        if not (unread := armies - self.army.keys()):
            return []
        for army in Army.objects.filter(**self._live, pk__in=unread).select_related(*RELATED):
            self.army[army.pk], self.cells[army.pk] = army, army_cells(army, self.names)
        units = unit_rows(**self._live, army__in=unread, army__archived=False)
        self.by_army |= grouped(units, lambda unit: unit.army)
        return units

    def armies_named(self, names: Iterable[str]) -> Named[Army]:
        """Reads those whose names are like any of these."""
        wanted = set(map(plain, names))
        rows = Army.objects.filter(**self._live).order_by("pk").values_list("pk", "name")
        pks = [pk for pk, name in rows if plain(name) in wanted] if wanted else []
        self._read(set(pks))
        return Named(self.army[pk] for pk in pks if pk in self.army)

    @cached_property
    def characters(self) -> Named[Character]:
        return Named(Character.objects.filter(**self._live).order_by("pk"))

    @cached_property
    def places(self) -> Named[Place]:
        """An archived one is found too, since a new one of its name would not be hidden."""
        return Named(Place.objects.filter(campaign=self.campaign).order_by("archived", "pk"))

    def was_secret(self, model: Any, name: str) -> Hidden:
        """As one of this name is hidden in the archive, such as after taking back an import."""
        if model not in self._secrets:
            rows = self._hidden_in_the_archive(model).values_list("name", "hidden")
            self._secrets[model] = {plain(its): hidden for its, hidden in rows}
        return self._secrets[model].get(plain(name), False)

    @cached_property
    def secret_units(self) -> dict[object, Hidden]:
        """The same for units: by their ids, and by their armies, names and types together."""
        units = self._hidden_in_the_archive(Unit)
        rows = units.values_list("hidden", "key", "army__name", "name", "type__name")
        return {by: hidden for hidden, key, *its in rows for by in (key, tuple(map(plain, its)))}

    def _hidden_in_the_archive(self, model: Any) -> Any:
        rows = model.objects.filter(campaign=self.campaign, archived=True).order_by("pk")
        return rows.exclude(hidden=False)

    @cached_property
    def used(self) -> set[int]:
        return self.types_outside(())

    def types_outside(self, armies: Iterable[int]) -> set[int]:
        units = Unit.objects.filter(**self._live, army__archived=False).exclude(army__in=armies)
        return set(units.values_list("type", flat=True).distinct())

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
        """Differs once the types, or the rosters that were read, have changed."""
        types = [(t.pk, t.name, t.value, t.worth, t.wage, t.own) for t in self.known.all]
        armies = sorted(self.army.items())
        return types, [
            (pk, self.cells[pk], a.position, a.own, a.domain.own, self.by_army.get(pk))
            for pk, a in armies
        ]
