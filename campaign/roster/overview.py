"""Every army at a glance."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from campaign.hiding import Hidden
from campaign.ledger import strength
from campaign.models import Army, Campaign, Column
from campaign.places.positions import in_words
from campaign.position import Position

_HAS_COLUMNS = Exists(Column.objects.filter(campaign=OuterRef("campaign"), archived=False))


class ArmyLine(NamedTuple):
    pk: int
    name: str
    hidden: Hidden
    domain: int
    domain_name: str
    colour: str
    commander: str | None
    commander_status: str | None
    where: str
    totals: strength.Totals


def listed_armies(campaign: Campaign) -> QuerySet:
    armies = Army.objects.filter(campaign=campaign, archived=False)
    return armies.order_by(
        "-domain__players", "domain__name__natural", "domain", "name__natural", "pk"
    ).values_list(
        *("pk", "name", "hidden", "domain", "domain__name", "domain__colour"),
        *("commander__name", "commander__status", "place__name", "destination__name"),
        *Position._fields,
        _HAS_COLUMNS,
    )


def with_columns(rows: list[tuple]) -> list[Army]:
    """These armies, unless the campaign has no columns of its own."""
    armies = Army.objects.filter(pk__in=[row[0] for row in rows if row[-1]])
    return list(armies.select_related("domain"))


def army_lines(campaign: Campaign, rows: list[tuple]) -> list[ArmyLine]:
    totals = strength.totals_by(campaign, "unit__army", [row[0] for row in rows])
    return [
        ArmyLine._make(
            (
                *row[:8],
                in_words(Position(*row[10:-1]), row[8], row[9], campaign.day),
                totals[row[0]],
            )
        )
        for row in rows
    ]
