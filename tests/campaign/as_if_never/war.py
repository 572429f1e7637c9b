"""All that is the war, as plain values by row."""

from typing import NamedTuple

from django.db.models import Sum

from battles.models import Battle, Sighting
from campaign.ledger.payments import balances
from campaign.ledger.wounded import batches
from campaign.models import (
    Alliance,
    Army,
    Campaign,
    Captives,
    Character,
    Column,
    Domain,
    Entry,
    GameSession,
    Message,
    Place,
    Reminder,
    Unit,
    UnitType,
)
from campaign.models.roster import IN_ORDER


class Row(NamedTuple):
    model: type
    pk: int

    def __repr__(self):
        return f"{self.model.__name__} {self.pk}"


def row_of(part):
    return Row(type(part), part.pk)


def _columns(model, *but):
    return [each.name for each in model._meta.concrete_fields if each.name not in ("id", *but)]


COLUMNS = {
    model: _columns(model, "campaign", "key", "course")
    for model in (Domain, UnitType, Place, Army, Character, Column, Reminder, GameSession)
} | {
    Unit: _columns(Unit, "campaign", "key", "position"),  # `in_order` stands for the position
    Captives: ["unit", "captor"],  # the rest is copied from its battle
    Battle: ["title", "day", "status"],
    Sighting: ["words", "day"],
    Message: ["kind", "sender", "reader", "words", "day", "arrives"],
    Campaign: ["day"],
}


def rows():
    return {Row(m, pk) for m in COLUMNS for pk in m.objects.values_list("pk", flat=True)}


def war():
    """A value that names another row is a `Row`, or a dict by them."""
    found = {}
    for model, columns in COLUMNS.items():
        others = [model._meta.get_field(name).related_model for name in columns]
        for pk, *values in model.objects.values_list("pk", *columns):
            found[Row(model, pk)] = {
                name: Row(other, value) if other and value else value
                for name, other, value in zip(columns, others, values, strict=True)
            }
    columns = {each.key: Row(Column, each.pk) for each in Column.objects.all()}
    in_use = {key: row for key, row in columns.items() if not found[row]["archived"]}
    for values in found.values():
        if "own" in values:
            values["own"] = {in_use[k]: cell for k, cell in values["own"].items() if k in in_use}
        if "falls_by" in values:
            values["falls_by"] = in_use.get(values["falls_by"])
    sums = Entry.objects.values_list("unit", "captives", "army")
    for unit, band, army, *numbers in sums.annotate(Sum("heads"), Sum("wounded")):
        if any(numbers):
            its = found[Row(Unit, unit) if unit else Row(Captives, band)]
            its.setdefault("fit and wounded", {})[army and Row(Army, army)] = numbers
    for unit, waiting in batches(Campaign.objects.get()).items():
        found[Row(Unit, unit)]["recovering"] = waiting
    for first, second in Alliance.objects.filter(holds=True).values_list("first", "second"):
        found[Row(Domain, first)].setdefault("allies", {})[Row(Domain, second)] = True
    for army in Army.objects.all():
        start, behind, onward = army.course
        found[Row(Army, army.pk)] |= {
            "start": {Row(Place, pk): share for pk, share in start},
            "behind": behind,
            "onward": {n: {Row(Place, pk): days} for n, (pk, days) in enumerate(onward)},
        }
    for pk in Message.objects.open().values_list("pk", flat=True):
        found[Row(Message, pk)]["open"] = True
    for domain, money in balances().items():
        if money:
            found[Row(Domain, domain)]["money"] = money
    return found


def in_order():
    """The units, army by army."""
    units = Unit.objects.filter(archived=False).order_by("army", *IN_ORDER)
    return [Row(Unit, pk) for pk in units.values_list("pk", flat=True)]
