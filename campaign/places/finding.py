"""Places by the names that a referee types."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from campaign.display.words import natural, unused_name
from campaign.models import Campaign, Place

NAMING_ORDER = ("archived", "name", "pk")


def distinct_names(places: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Of places in that order. Version 1 let each domain have its own of one name."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for pk, name in places:
        names[pk] = unused_name(" ".join(name.split()), taken)
        taken.add(names[pk].casefold())
    return names


class PlaceFinder:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        # An archived one is found too, since a new place of its name would not be hidden as it is.
        places = Place.objects.filter(campaign=campaign).order_by(*NAMING_ORDER)
        self._rows = list(places.values_list("pk", "name", "archived"))

    @cached_property
    def names(self) -> dict[int, str]:
        return distinct_names(row[:2] for row in self._rows)

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name.casefold(): pk for pk, name in self.names.items()}

    def offered(self) -> Iterator[str]:
        """Sorted only if a box comes to be drawn."""
        names = (self.names[pk] for pk, _, archived in self._rows if not archived)
        yield from sorted(names, key=natural)

    def id_of(self, name: str) -> int | None:
        return self._by_name.get(" ".join(name.split()).casefold()) if name else None

    def find(self, name: str) -> Place | None:
        """A name that is new gives a place that is not yet saved."""
        if pk := self.id_of(name):
            return Place.objects.select_related("domain").get(pk=pk)
        return Place(campaign=self.campaign, name=" ".join(name.split())) if name.strip() else None


def saved_place(place: Place) -> Place:
    """Under the campaign's lock. Another box, or another referee, may have just made it."""
    if place.pk is None:
        place = PlaceFinder(place.campaign).find(place.name) or place
        if place.pk is None:
            place.save()
    return place
