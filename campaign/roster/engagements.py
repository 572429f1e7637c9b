"""What the rosters need to know of battles, which live a layer above."""

from typing import NamedTuple

from campaign.models import Unit


class UnpostedBattle(NamedTuple):
    name: str
    address: str


def unposted_battles(unit: Unit) -> list[UnpostedBattle]:
    """The battles in which the unit's losses are still to come."""
    links = unit.engagements.unposted().select_related("battle").order_by("pk")
    return [UnpostedBattle(str(link.battle), link.battle.get_absolute_url()) for link in links]
