"""Expressions for what was true just after a record's posting, where the record does not say."""

from functools import cache

from django.db.models import Expression, IntegerField, OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Coalesce

from campaign.models import Amendment, Army, Assignment, Defection, Handover, Retyping


def _before_next(changes: QuerySet, was: str | Expression) -> Subquery:
    later = changes.filter(posting__gt=OuterRef("posting")).order_by("posting")
    return Subquery(later.values_list(was)[:1])


@cache
def unit_name() -> Expression:
    renames = Amendment.objects.filter(field="name", unit=OuterRef("unit"))
    return Coalesce(_before_next(renames, "was"), "unit__name", output_field=TextField())


@cache
def type_name() -> Expression:
    retypings = Retyping.objects.filter(unit=OuterRef("unit"))
    return Coalesce(_before_next(retypings, "was__name"), "unit__type__name")


@cache
def army_name() -> Expression:
    moves = Assignment.objects.filter(unit=OuterRef("unit"))
    return Coalesce(_before_next(moves, "was__name"), "unit__army__name")


def _owner(changes: QuerySet, was: str, now: str | Subquery) -> Expression:
    """Its id, or 0 if there was none."""
    before = _before_next(changes, Coalesce(was, 0, output_field=IntegerField()))
    return Coalesce(before, now, output_field=IntegerField())


@cache
def army(part: str) -> Expression:
    """Of a unit or a character."""
    return _owner(Assignment.objects.filter(**{part: OuterRef(part)}), "was", f"{part}__army")


@cache
def domain(army: str) -> Expression:
    now = Subquery(Army.objects.filter(pk=OuterRef(army)).values("domain"))
    return _owner(Defection.objects.filter(army=OuterRef(army)), "giver", now)


@cache
def holder() -> Expression:
    return _owner(Handover.objects.filter(place=OuterRef("place")), "giver", "place__domain")
