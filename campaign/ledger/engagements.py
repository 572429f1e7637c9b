"""Heads may not be moved out of a unit while its losses in a battle are still to come."""

from collections.abc import Collection

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils.html import format_html


def _unposted(**filters: object) -> QuerySet:
    # Battles live a layer above.
    links: QuerySet = apps.get_model("battles", "Participant").objects.unposted()
    return links.filter(**filters)


def engaged(units: Collection[int]) -> set[int]:
    return set(_unposted(unit__in=units).values_list("unit", flat=True)) if units else set()


def oldest_unposted_battle(campaign: int) -> Model | None:
    """One that rosters fought in, so that they still count its fallen."""
    links = _unposted(battle__campaign=campaign, unit__isnull=False)
    link = links.select_related("battle").order_by("battle").first()
    return link.battle if link else None


def why_not_move(campaign: int, units: Collection[int]) -> str:
    """A refusal that links to the battle, or nothing."""
    link = _unposted(unit__in=units).select_related("battle", "unit__type").first()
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
