"""Peace or a conquest ends a siege at once, and so cannot end one that was not there then."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q

from campaign.ledger.effects import Key
from campaign.ledger.timeline import Step, Timeline
from campaign.models import Alliance, Army, Place, Posting

_SIDES = {(Army, "position"), (Army, "domain_id"), (Place, "domain_id"), (Alliance, "holds")}


def endings_missed(
    change: Posting, values: Mapping[Key, Any], turned: Collection[int]
) -> Iterator[Posting]:
    """The later postings that would have ended a siege which is to be resumed."""
    touched = [key for key in values if (key.model, key.field) in _SIDES]
    if not touched:
        return
    wanted = Q(siege__isnull=False) | Q(pk__in=[key.pk for key in touched if key.model is Army])
    for army in Army.objects.filter(wanted, campaign=change.campaign_id, archived=False):
        position = values.get(Key(Army, army.pk, "position"), army.position)
        if position.siege is not None:
            yield from _ending(army, position.place_id, change, values, turned)


def _ending(
    army: Army, place: int, change: Posting, values: Mapping[Key, Any], turned: Collection[int]
) -> Iterator[Posting]:
    where, ours = Key(Army, army.pk, "position"), Key(Army, army.pk, "domain_id")
    theirs = Key(Place, place, "domain_id")
    alliances = {
        frozenset(both): Key(Alliance, pk, "holds")
        for pk, *both in Alliance.objects.filter(first__campaign=army.campaign_id).values_list(
            "pk", "first", "second"
        )
    }
    keys = [where, ours, theirs, *alliances.values()]
    if values.keys().isdisjoint(keys):
        return
    past = Timeline(change.campaign, keys, change.pk)
    siege = past.value(where, turned)
    then: dict[Key, Any] = {}
    over = False
    for step in past.standing(turned):
        then |= step.sets
        both = frozenset((then[ours], then[theirs]))
        friends = len(both) == 1 or (both in alliances and then[alliances[both]])
        over = then[where] == siege and (friends or _is_conquest(step, theirs, where))
        if over and step.posting and step.posting.order >= change.order:
            if step.posting == change:
                break
            yield step.posting
            return
    if over:
        name = past.rows[Place][place]
        whom = "its own side" if friends else "those who took it"
        raise ValidationError(f"{army} would then besiege {whom} at {name}. End that siege first.")


def _is_conquest(step: Step, holder: Key, position: Key) -> bool:
    """By a battle or a surrender, which ends every siege of the place."""
    by_arms = step.posting is not None and (step.posting.battle or step.posting.kind == "siege")
    return bool(by_arms) and holder in step.sets and position not in step.sets
