"""Keeping a battle's hidden keys in step with the roster."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from battles.models import Battle, Participant


def hide(battle_id: int, keys: Iterable[str]) -> None:
    with transaction.atomic():
        battle = Battle.objects.filter(pk=battle_id)
        hidden = battle.select_for_update(no_key=True).values_list("hidden", flat=True).get()
        battle.touch(hidden=sorted({*hidden, *keys}))


def hide_in_battles(sender: Any, instance: Any, created: bool, **_: Any) -> None:
    """Hiding something hides it in the battles it fought. Showing it again is done by battle."""
    if instance.hidden and not created:
        links = Participant.objects.filter(**{sender._meta.model_name: instance})
        for battle_id, key in links.order_by("battle_id").values_list("battle", "key"):
            hide(battle_id, [key])
