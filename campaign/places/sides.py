"""Who is on whose side, among the armies at one place."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import combinations
from math import inf
from typing import NamedTuple

from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from campaign.groups import grouped
from campaign.models import Alliance, Army, Campaign, Entry, Move, Place, Unit
from campaign.position import Position


class Allies:
    def __init__(self, campaign: int) -> None:
        pairs = Alliance.objects.filter(campaign=campaign, holds=True)
        self.pairs = set(map(frozenset, pairs.values_list("first", "second")))

    def of(self, domain: int) -> set[int]:
        return {min(pair - {domain}) for pair in self.pairs if domain in pair}

    def friendly(self, first: int | None, second: int | None) -> bool:
        """An ally's ally is not one."""
        return first == second or frozenset((first, second)) in self.pairs

    def any_hostile(self, domains: Iterable[int]) -> bool:
        return self.first_foes(domains) is not None

    def first_foes(self, domains: Iterable[int]) -> tuple[int, int] | None:
        pairs = combinations(dict.fromkeys(domains), 2)
        return next((pair for pair in pairs if not self.friendly(*pair)), None)

    def side_of(self, domain: int, first: int | None, second: int | None) -> int:
        """0 or 1 in a fight between those two; or 2 for the ally of neither, or of both."""
        friends = [self.friendly(domain, each) for each in (first, second)]
        if domain in (first, second):
            return int(domain == second)
        return 2 if friends[0] == friends[1] else friends.index(True)


def days_with_heads(
    armies: Collection[int], today: int, put_off: Collection[int]
) -> Callable[[int, int], bool]:
    """Whether one of them has any, fit or wounded, on a day to come. Units may join and leave."""
    rows = Unit.objects.filter(army__in=armies).values_list(
        "pk", "army", "archived", "joins", "leaves"
    )
    counted = rows.annotate(
        n=Sum(F("entries__heads") + F("entries__wounded")), waiting=Max("joins_with")
    )
    spans: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for pk, army, archived, joins, leaves, heads, waiting in counted:
        if pk in put_off:
            joins = leaves = None
        first = joins if archived and waiting else today if heads and not archived else None
        if first is not None:
            spans[army].append((first, inf if leaves is None else leaves))
    return lambda army, day: any(first <= day < gone for first, gone in spans[army])


class Standing(NamedTuple):
    pk: int
    name: str
    domain: int
    place: str
    owner: int | None  # of the place
    came: int | None  # the day
    marched: bool  # or else it was put there
    position: Position


_HEADS = (
    Entry.objects.filter(unit__army=OuterRef("pk"))
    .values("unit__army")
    .annotate(all=Sum(F("heads") + F("wounded")))
    .values("all")
)
_COMING = Move.objects.filter(
    Q(day__isnull=False) | ~Q(was_place=F("place")) | Q(was_place=None),
    army=OuterRef("pk"),
    place=OuterRef("place"),
    posting__stands=True,
).order_by("-pk")


def standing_at(
    campaign: Campaign, places: Collection[int] | QuerySet
) -> dict[int, list[Standing]]:
    """In the order that they came. An army with no heads is not counted, unless it besieges."""
    armies = Army.objects.alias(heads=Subquery(_HEADS))
    armies = armies.filter(
        Q(heads__gt=0) | Q(siege__isnull=False), place__in=places, archived=False
    )
    rows = armies.annotate(
        came=Subquery(_COMING.values(on=Coalesce("day", "posting__day"))[:1]),
        marched=Subquery(_COMING.values("day")[:1]),
        turn=Subquery(_COMING.values("pk")[:1]),
    ).order_by(F("came").asc(nulls_first=True), F("turn").asc(nulls_first=True), "pk")
    columns = "pk", "name", "domain", "place__name", "place__domain", "came", "marched"
    found = [
        Standing._make((*row[:6], row[6] is not None, Position(*row[7:])))
        for row in rows.values_list(*columns, *Position._fields)
    ]
    there = (army for army in found if army.position.stands_at(campaign.today))
    return grouped(there, lambda army: army.position.place_id or 0)


class Sides(NamedTuple):
    attackers: list[Standing]
    defenders: list[Standing]
    undecided: list[Standing]  # the allies of neither, or of both

    def holders(self) -> set[int]:
        """The defenders, and the owner's armies even where they take no side."""
        own = (army for army in self.undecided if army.domain == army.owner)
        return {army.pk for army in (*self.defenders, *own)}

    def inside(self) -> set[int]:
        return self.holders() - set(self.outside())

    def outside(self) -> Iterator[int]:
        """The defenders who marched up when the enemy was already at the walls."""
        first = min((each.came or 0 for each in self.attackers), default=None)
        for army in self.defenders if first is not None else ():
            if army.marched and (army.came or 0) > (first or 0):
                yield army.pk


def sides_of(armies: list[Standing], allies: Allies) -> Sides:
    """The defenders are for whoever holds the place, or else the first to come but a besieger."""
    if not armies:
        return Sides([], [], [])
    holder = owner = armies[0].owner
    if not any(allies.friendly(army.domain, owner) for army in armies):
        before_its_walls = owner and not allies.any_hostile(army.domain for army in armies)
        besiegers = {army.domain for army in armies if army.position.siege is not None}
        others = (
            a.domain for a in armies if not any(allies.friendly(a.domain, b) for b in besiegers)
        )
        holder = owner if before_its_walls else next(others, owner)
    hostile = [army for army in armies if not allies.friendly(army.domain, holder)]
    enemy = min(hostile, key=lambda a: a.position.siege is None).domain if hostile else None
    if not hostile:  # though two of the holder's allies may be no friends
        holder, enemy = allies.first_foes(army.domain for army in armies) or (holder, None)
    sides = Sides([], [], [])
    for army in armies:
        sides[allies.side_of(army.domain, enemy, holder)].append(army)
    return sides


def sides_at(campaign: Campaign, place: int) -> Sides:
    return sides_of(standing_at(campaign, [place]).get(place, []), Allies(campaign.pk))


def armies_bound_to(place: Place) -> list[str]:
    """The names of those whose positions speak of it."""
    armies = Army.objects.filter(campaign=place.campaign_id, archived=False).order_by("pk")
    rows = armies.values_list("name", "place", "destination", "course")
    return [name for name, *ends, course in rows if place.pk in (*ends, *course.places)]
