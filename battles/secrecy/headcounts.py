"""What became of a domain's heads in one posting, in the terms of a recap."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from battles.models import Battle
from battles.visible.happenings import Count
from campaign.ledger import wounded
from campaign.ledger.pairing import Row, paired
from campaign.models import Campaign, Posting

# By the posting's kind: a rise, and a fall. Any other may have a hidden half, and so has no cause.
_CAUSES = {
    "muster": ("mustered", "left"),
    "recruit": ("joined", "left"),
    "time": ("joined", "dismissed"),
    "disband": ("gained", "dismissed"),
    "desert": ("gained", "deserted"),
    "succumb": ("gained", "died"),
}
_REFEREES_CAUSES = _CAUSES | {"transfer": ("received", "sent")}


def counts(
    kind: str, rows: Sequence[Row], referee: bool, is_secret: Callable[[Row], bool]
) -> list[Count]:
    total = Counter[Count]()
    rise, fall = (_REFEREES_CAUSES if referee else _CAUSES).get(kind, ("gained", "left"))
    for event, row, to in paired(sorted(rows, key=lambda row: row.unit)):
        end = to or row
        blank = Count("", row.type, 0, "", end.army_name, is_secret(row) or is_secret(end))
        if to and event != "counted":
            if row.army != to.army:
                total[blank._replace(what="moved", whence=row.army_name)] += to.heads + to.wounded
        elif event != "shelved":
            for what, heads in _parts(row, rise, fall):
                total[blank._replace(what=what)] += heads
    found = [each._replace(heads=heads) for each, heads in total.items() if heads > 0]
    return sorted(found, key=lambda each: (each.army, -each.heads, each))


def _parts(row: Row, rise: str, fall: str) -> Iterator[tuple[str, int]]:
    yield "recovered", max(0, min(row.heads, -row.wounded))
    yield "wounded", max(0, min(-row.heads, row.wounded))
    net = row.heads + row.wounded
    yield rise if net > 0 else fall, abs(net)


def without_untold_wounded(campaign: Campaign, reader: str, rows: Collection[Row]) -> list[Row]:
    """Nobody recovers from a battle that the reader has not been told of."""
    healed = {row.unit for row in rows if row.wounded < 0 and not row.derived}
    if not healed:
        return list(rows)
    told = Battle.objects.known_to(reader).filter(campaign=campaign)
    losses = Posting.objects.filter(campaign=campaign, stands=True).exclude(battle="")
    untold = set(losses.exclude(battle__in=told.values("slug")).values_list("pk", flat=True))
    if not untold:
        return list(rows)
    unknown, kept = wounded.never_wounded(campaign, healed, untold), []
    for row in rows:
        less = 0 if row.derived else min(-row.wounded, unknown[row.posting, row.unit])
        if less > 0:
            unknown[row.posting, row.unit] -= less
            fit = min(less, max(0, row.heads))
            row = row._replace(heads=row.heads - fit, wounded=row.wounded + less)
        if less <= 0 or row.heads or row.wounded:
            kept.append(row)
    return kept
