"""What was true just after a record's posting, for History to find and name it by."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from django.db.models import F, IntegerField, OuterRef, Subquery, TextField, Value
from django.db.models.functions import Coalesce

from campaign.models import (
    Amendment,
    Appointment,
    Army,
    Assignment,
    Character,
    Defection,
    Place,
    Posting,
    Retyping,
    Unit,
)


def _its(link: str, model: Any, column: str) -> Subquery:
    return Subquery(model.objects.filter(pk=OuterRef(link)).values(column))


@cache
def army_name(link: str = "army") -> Coalesce:
    """Of the army that a record links to: the name that its next renaming replaced, if any."""
    later = Amendment.objects.filter(
        army=OuterRef(link), field="name", posting__gt=OuterRef("posting")
    )
    replaced = Subquery(later.order_by("pk").values("was")[:1])
    return Coalesce(replaced, F(f"{link}__name"), output_field=TextField())


def domain_of(army: Army) -> Coalesce:
    """The one that it served at the time of a record."""
    later = Defection.objects.filter(army=army, posting__gt=OuterRef("posting"))
    left = Subquery(later.order_by("pk").values("giver")[:1])
    return Coalesce(left, Value(army.domain_id), output_field=IntegerField())


@cache
def _notes() -> dict[Any, dict[str, Any]]:
    name, army = _its("unit", Unit, "name"), _its("unit", Unit, "army")
    domain = _its("army", Army, "domain")
    return {
        Retyping: {"name": name, "army": army},
        Assignment: {"giver": _its("was", Army, "domain"), "taker": domain},
        Appointment: {"domain": domain},
        Amendment: {
            "unit_name": Coalesce(name, Value("")),
            "unit_type": _its("unit", Unit, "type"),
            "in_army": Coalesce(army, _its("character", Character, "army"), "army"),
            "in_domain": Coalesce(
                _its("unit", Unit, "army__domain"),
                _its("character", Character, "army__domain"),
                _its("place", Place, "domain"),
                domain,
                "domain",
            ),
        },
    }


def note(posting: Posting, kinds: Iterable[Any]) -> None:
    for model in kinds:
        if notes := _notes().get(model):
            model.objects.filter(posting=posting).update(**notes)
