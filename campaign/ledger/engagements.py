"""Heads may not be moved out of a unit while its losses in a battle are still to come."""

from collections.abc import Collection

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.html import format_html


def _unposted(units: Collection[int]) -> QuerySet:
    # Battles live a layer above.
    links: QuerySet = apps.get_model("battles", "Participant").objects.unposted()
    return links.filter(unit__in=units)


def engaged(units: Collection[int]) -> set[int]:
    return set(_unposted(units).values_list("unit", flat=True)) if units else set()


def why_not_move(campaign: int, units: Collection[int]) -> str:
    """A refusal that links to the battle, or nothing."""
    link = _unposted(units).select_related("battle", "unit__type").first()
    if link is None:
        return ""
    return format_html(
        'The losses of {} in <a href="{}">{}</a> are not posted yet, and would miss the heads '
        "that moved. Post them, or archive that battle, first.",
        link.unit,
        link.battle.get_absolute_url(),
        link.battle,
    )


def check_free_to_move(campaign: int, units: Collection[int]) -> None:
    if units and (why_not := why_not_move(campaign, units)):
        raise ValidationError(why_not)
