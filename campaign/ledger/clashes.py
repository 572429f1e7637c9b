"""What a reversal must not leave behind: such as two of one name, or the living in the archive."""

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q

from campaign.columns import TOO_MANY, can_fall_by
from campaign.fields.own import MAX_COLUMNS
from campaign.groups import grouped
from campaign.ledger.effects import Key
from campaign.ledger.siege_endings import endings_missed
from campaign.ledger.strength import with_heads
from campaign.ledger.timeline import Timeline
from campaign.models import Army, Column, Domain, Place, Posting, Unit, UnitType

Values = Mapping[Key, Any]  # as they would be
_OWNERS: tuple[tuple[Any, str, Any], ...] = ((Unit, "army", Army), (Army, "domain", Domain))
_NOUNS: dict[Any, str] = {
    Army: "army",
    Domain: "domain",
    Place: "place",
    UnitType: "unit type",
    Column: "column",
}
_FALLING = ("archived", "numeric", "total", "falls", "falls_by")  # of a column


def in_the_way(change: Posting, values: Values, turned: Collection[int]) -> Iterator[Posting]:
    """For each clash, the latest of the later postings that brought it about."""
    campaign = change.campaign
    clashes = [*_strays(values), *_namesakes(campaign.pk, values), *_crowding(campaign.pk, values)]
    clashes += _stores_astray(change, values)
    yield from endings_missed(change, values, turned)
    if clashes:
        past = Timeline(campaign, [key for keys, _ in clashes for key in keys], change.pk)
    for keys, refusal in clashes:
        setters = (past.setters(key, turned)[-1].posting for key in keys)
        later = [each for each in setters if each and each.order > change.order]
        if not later:
            raise ValidationError(refusal)
        yield max(later, key=lambda each: each.order)


def _touched(values: Values, model: Any, *fields: str) -> set[int]:
    return {key.pk for key in values if key.model is model and key.field in fields}


def _rows(values: Values, model: Any, wanted: Q, *fields: str) -> Iterator[tuple]:
    """The id and these attributes of each that would be on the rosters."""
    names = ("archived", *fields)
    for pk, *now in model.objects.filter(wanted).values_list("pk", *names):
        archived, *rest = (
            values.get(Key(model, pk, n), v) for n, v in zip(names, now, strict=True)
        )
        if not archived:
            yield pk, *rest


def _strays(values: Values) -> Iterator[tuple[list[Key], str]]:
    for model, name, owner in _OWNERS:
        column = f"{name}_id"
        inside = model.objects.filter(**{f"{name}__in": _touched(values, owner, "archived")})
        if model is Unit:  # earlier releases left the empty ones of an archived army as they were
            inside = with_heads(inside).exclude(heads=0, wounded=0)
        wanted = Q(pk__in=_touched(values, model, "archived", column))
        wanted |= Q(pk__in=inside.values("pk"))
        homes = dict(_rows(values, model, wanted, column))
        live = {pk for (pk,) in _rows(values, owner, Q(pk__in=set(homes.values())))}
        strays = {pk: home for pk, home in homes.items() if home not in live}
        names = owner.objects.in_bulk(strays.values())
        for pk, home in strays.items():
            keys = [
                Key(owner, home, "archived"),
                Key(model, pk, "archived"),
                Key(model, pk, column),
            ]
            if names[home].archived:
                yield keys, f"{names[home]} is archived. Restore it first."
            else:
                yield keys, f"{names[home]} has had more in it since, so it stays on the rosters."


def _crowding(campaign: int, values: Values) -> Iterator[tuple[list[Key], str]]:
    back = (k for k, archived in values.items() if k[::2] == (Column, "archived") and not archived)
    if any(back) and len(list(_rows(values, Column, Q(campaign=campaign)))) > MAX_COLUMNS:
        yield [], TOO_MANY


def _stores_astray(change: Posting, values: Values) -> Iterator[tuple[list[Key], str]]:
    """Those that would newly be set to fall by a column which cannot be fallen by."""
    if not _touched(values, Column, *_FALLING):
        return
    columns = {each.key: each for each in Column.objects.filter(campaign=change.campaign_id)}
    already = set(_astray(columns))
    for column, name in product(columns.values(), _FALLING):
        setattr(column, name, values.get(Key(Column, column.pk, name), getattr(column, name)))
    for store, source in set(_astray(columns)) - already:
        # Archiving it was agreed to, and its store only waits for it.
        if not (source.archived and change.kind == "archive"):
            keys = [Key(Column, each.pk, name) for each in (store, source) for name in _FALLING]
            yield keys, f"{store} could then not fall by {source}. Change those columns first."


def _astray(columns: Mapping[str, Column]) -> Iterator[tuple[Column, Column]]:
    for store in columns.values():
        source = None if store.archived else columns.get(store.falls_by)
        if source and (source.archived or not can_fall_by(store, source)):
            yield store, source


def _namesakes(campaign: int, values: Values) -> Iterator[tuple[list[Key], str]]:
    for model, noun in _NOUNS.items():
        fields = ("name", *(f"{name}_id" for name in model.named_within or ()))
        if not (touched := _touched(values, model, "archived", *fields)):
            continue
        rows = _rows(values, model, Q(campaign=campaign), *fields)
        for alike in grouped(rows, lambda row: (row[1].casefold(), *row[2:])).values():
            if alike[1:] and any(pk in touched for pk, *_ in alike):
                keys = [Key(model, row[0], name) for row in alike for name in ("archived", *fields)]
                yield keys, f"Another {noun} is now called {alike[0][1]}. Rename it first."
