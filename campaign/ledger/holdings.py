"""An army or a domain goes into the archive with just what it then holds, and so rests on that."""

from collections.abc import Collection, Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q

from campaign.ledger.effects import Key
from campaign.ledger.timeline import Timeline
from campaign.models import Archival, Army, Assignment, Defection, Domain, Posting, Unit

_HOMES: dict[Any, tuple[str, Any]] = {Unit: ("army_id", Army), Army: ("domain_id", Domain)}


def holding_otherwise(
    change: Posting, touched: Collection[Key], turned: Collection[int]
) -> list[Posting]:
    """The first archiving that would have had more in it, or less."""
    if not any(key.field in ("archived", "army_id", "domain_id") for key in touched):
        return []
    later = Archival.objects.filter(
        posting__campaign=change.campaign_id,
        posting__gte=change.pk,
        posting__reverses=None,
        archived=True,
    )
    if not (keys := set(_keys(list(later.values_list("army", "domain"))))):
        return []
    past = Timeline(change.campaign, keys, change.pk)
    already = set(_mismatched(past, ()))  # earlier releases left some units as they were
    first = next((each for each in _mismatched(past, turned) if each not in already), None)
    if first == change:
        raise ValidationError("It no longer holds what it did. Archive it anew instead.")
    return [first] if first else []


def _keys(archived: list[tuple[int | None, int]]) -> Iterator[Key]:
    """Of these, and of all that they have ever held."""
    armies = {army for army, _ in archived if army}
    domains = {domain for army, domain in archived if not army}
    moved = Assignment.objects.filter(Q(was__in=armies) | Q(army__in=armies)).values("unit")
    defected = Defection.objects.filter(Q(giver__in=domains) | Q(taker__in=domains)).values("army")
    yield from (Key(Domain, pk, "archived") for pk in domains)
    for model, held in (
        (Unit, Q(army__in=armies) | Q(pk__in=moved)),
        (Army, Q(pk__in=armies) | Q(domain__in=domains) | Q(pk__in=defected)),
    ):
        for pk in model.objects.filter(held).values_list("pk", flat=True):
            yield from (Key(model, pk, field) for field in ("archived", _HOMES[model][0]))


def _mismatched(past: Timeline, turned: Collection[int]) -> Iterator[Posting]:
    values: dict[Key, Any] = {}
    for step in past.standing(turned):
        going = {key[:2] for key, now in step.sets.items() if key.field == "archived" and now}
        for model, (column, owner) in _HOMES.items():
            if step.posting and any(each is owner for each, _ in going):
                held = {
                    (model, pk)
                    for pk in past.rows.get(model, ())
                    if (owner, values[Key(model, pk, column)]) in going
                    and not values[Key(model, pk, "archived")]
                }
                if held != {each for each in going if each[0] is model}:
                    yield step.posting
        values |= step.sets
