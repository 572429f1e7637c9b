"""A unit's wounded are fit again."""

from collections import Counter
from collections.abc import Iterator, Sequence

from campaign.amounts import WholeNumber
from campaign.display.words import troops, within
from campaign.ledger.wounded import batches
from campaign.models import Campaign, Entry, Unit
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "recovery", "amount", False


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    heads, tomorrow = Counter[tuple[int, int]](), campaign.today + 1
    for unit, waiting in batches(campaign, army__archived=False).items():
        for day, count in waiting:
            if day is not None and day <= end:
                heads[max(day, tomorrow), unit] += count
    units = Unit.objects.filter(pk__in={unit for _, unit in heads})
    rows = units.values_list("pk", "name", "type__name", "army", "army__name", "leaves")
    names = {row[0]: row[1:] for row in rows}
    for (day, unit), count in heads.items():
        name, kind, pk, army, leaves = names[unit]
        if leaves is not None and day > max(leaves, tomorrow):
            continue
        text = f"{troops(count, kind)} fit again, in {name or within(army)}"
        yield Due(day, NAME, unit, text, count, within=(pk, army))


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line._replace(amount=WholeNumber(0, int(line.amount)).clean(typed))


def records(lines: Sequence[Due], end: int) -> Iterator[Entry]:
    for line in lines:
        if heads := int(line.amount):
            yield Entry(unit_id=line.subject, heads=heads, wounded=-heads)
