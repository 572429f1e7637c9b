"""What the rosters say now about those who fought. It is read each time, and never copied."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from battles.models import Battle, Participant
from battles.replay.record import records
from battles.values.hiding import ROAD, SITE, Hiding, RosterStatus, hides_anything
from campaign.hiding import inside
from campaign.models import Handover

_KINDS = ("unit", "character", "army", "domain")  # each participant is one of these
_PARTICIPANTS = Participant.objects.values_list(
    *("battle", "key", Coalesce(*(f"{kind}__hidden" for kind in _KINDS))),
    *("home_domain", "home_army__hidden", "home_domain__hidden", *_KINDS),
)
_HANDOVERS = Handover.objects.filter(
    posting__campaign=OuterRef("campaign"), posting__battle=OuterRef("slug"), posting__stands=True
)
_SITES = Battle.objects.values_list(
    *("pk", "site", "site__name", "site__hidden"),
    *("road_from", "road_from__hidden", "road_to__hidden"),
    Subquery(_HANDOVERS.order_by("pk").values("giver")[:1]),
    Subquery(_HANDOVERS.order_by("-pk").values("taker")[:1]),
)


def roster_statuses(battles: Sequence[Battle]) -> dict[int, dict[str, RosterStatus]]:
    """By battle, and then by key. The battles are of one campaign."""
    statuses: dict[int, dict[str, RosterStatus]] = defaultdict(dict)
    rows = _PARTICIPANTS.filter(battle__in=battles) if battles else ()
    for battle, key, hidden, home, by_army, by_domain, *pks in rows:
        if by_army or by_domain:
            hidden = inside(hidden, inside(by_army or False, by_domain or False))
        for kind, pk in zip(_KINDS, pks, strict=True):
            if pk:
                statuses[battle][key] = RosterStatus(kind, pk, hidden, home=home)
    if at_places := [battle for battle in battles if battle.site_id or battle.road_from_id]:
        for battle, site in _sites(at_places):
            statuses[battle][SITE] = site
    return statuses


def _sites(battles: Sequence[Battle]) -> Iterator[tuple[int, RosterStatus]]:
    sites = _SITES.filter(pk__in=[battle.pk for battle in battles])
    for battle, pk, name, hidden, road, one_end, other, first, last in sites:
        site = RosterStatus("place", pk, hidden, name)
        if road:
            site = RosterStatus(ROAD, road, inside(one_end, other or False))
        yield battle, site if last == first else site._replace(taker=last, giver=first)


class Cast(NamedTuple):
    """Who was in one battle, for those who tell of it outside its report."""

    known: bool  # the battle itself
    rows: Collection[tuple[str, int]]  # each kind and id
    unseen: Collection[tuple[str, int | str]]  # the same of the hidden, and ("key", each key)


def casts(campaign: int, slugs: Collection[str], reader: str) -> dict[str, Cast]:
    fought = Battle.objects.filter(campaign=campaign, slug__in=set(slugs) - {""})
    columns = (
        "campaign",
        "slug",
        "overrides",
        "site",
        "road_from",
        "shared",
        "hidden",
        "rehearsal",
        "archived",
    )
    battles = list(fought.only(*columns))
    statuses = roster_statuses(battles)
    unseen: dict[int, set[tuple[str, int | str]]] = defaultdict(set)
    # Most battles hide nothing, and need no replay.
    hiding = [b.pk for b in battles if hides_anything(statuses[b.pk], b.overrides)]
    for record in records(list(Battle.objects.filter(pk__in=hiding))) if hiding else ():
        battle, sides, own = record.battle, record.state.sides, statuses[record.battle.pk]
        hidden = Hiding(own, battle.overrides, sides, reader).keys()
        armies = [army for side in sides for army in side.armies]
        # A domain that fought only with hidden armies was not seen to be there.
        there = {army.domain.key for army in armies if army.key not in hidden}
        hidden |= {army.domain.key for army in armies} - there
        unseen[battle.pk] = {own[key][:2] for key in own.keys() & hidden}
        unseen[battle.pk] |= {("key", key) for key in hidden}
    return {
        b.slug: Cast(b.is_known_to(reader), {s[:2] for s in statuses[b.pk].values()}, unseen[b.pk])
        for b in battles
    }
