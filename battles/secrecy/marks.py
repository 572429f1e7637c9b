"""Keeping a battle's hidden keys in step with the roster."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from django.db import transaction

from battles.models import Battle, Participant
from battles.setup.keys import Keys
from battles.storage import read_setup
from rules.state import Setup


def hide(battle_id: int, keys: Iterable[str]) -> None:
    with transaction.atomic():
        battle = Battle.objects.filter(pk=battle_id)
        hidden = battle.select_for_update(no_key=True).values_list("hidden", flat=True).get()
        battle.touch(hidden=sorted({*hidden, *keys}))


def hide_in_battles(sender: Any, instance: Any, created: bool, **_: Any) -> None:
    """Hiding something hides it in the battles it fought. Showing it again is done by battle."""
    if not created and getattr(instance, "secret", instance.hidden):
        links = Participant.objects.filter(**{sender._meta.model_name: instance})
        for battle_id, key in links.order_by("battle_id").values_list("battle", "key"):
            hide(battle_id, [key])


def hide_again(earlier: Battle, setup: Setup, keys: Keys) -> None:
    """What was hidden in a battle is hidden in its rematch."""
    kinds = ("unit_id", "army_id", "domain_id", "character_id")
    rows = set(earlier.participants.filter(key__in=earlier.hidden).values_list(*kinds))
    keys.hidden |= {link.key for link in keys.links if attrgetter(*kinds)(link) in rows}
    cast = (each for side in read_setup(earlier.setup).sides for each in side.characters)
    names = {each.name for each in cast if each.key in earlier.hidden}
    keys.hidden |= {c.key for side in setup.sides for c in side.characters if c.name in names}
