"""Noting on records what is true just after their posting, for History to find and name them by."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import Coalesce

from campaign.models import (
    Amendment,
    Appointment,
    Army,
    Assignment,
    Character,
    Place,
    Posting,
    Retyping,
    Unit,
)


def _its(link: str, model: Any, column: str) -> Subquery:
    return Subquery(model.objects.filter(pk=OuterRef(link)).values(column))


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
