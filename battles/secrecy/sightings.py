"""What players know of others: what the referee has told them, and what shared battles showed."""

from collections.abc import Iterator

from django.db.models import Exists, F, OuterRef, Q

from battles.models import Participant, Sighting
from battles.secrecy.audience import players_domains, players_of
from battles.secrecy.open_to_players import OPEN_PLACES
from battles.secrecy.redaction import Extent, redact_each
from battles.visible.battles import VisibleBattle, VisibleSighting
from campaign.display.words import folded
from campaign.models import Campaign, Domain
from rules.values import SIDES, SideIndex, other

LATEST_TOLD, LATEST_BATTLES = 8, 3  # at a glance
MOST_TOLD, MOST_BATTLES = 200, 20  # on the page of them all

_TOLD = (
    Sighting.objects.filter(Q(place=None) | Exists(OPEN_PLACES.filter(pk=OuterRef("place"))))
    .order_by(F("day").desc(nulls_last=True), "-pk")
    .values_list("words", "day", "size", "place__name", "place__archived", "place__x", "place__y")
)


def redact_sightings(
    campaign: Campaign, domain: Domain | None, everything: bool = False
) -> list[VisibleSighting]:
    """Latest first."""
    told, battles = (MOST_TOLD, MOST_BATTLES) if everything else (LATEST_TOLD, LATEST_BATTLES)
    reader = domain.pk if domain else None
    seen = [*_told(campaign, reader, told), *_from_battles(campaign, reader, battles)]
    return sorted(seen, key=lambda each: (each.day is None, -(each.day or 0)))


def _told(campaign: Campaign, reader: int | None, most: int) -> Iterator[VisibleSighting]:
    """One at a place that has since been hidden is withheld whole, since its words may name it."""
    calendar = campaign.calendar
    rows = _TOLD.filter(Q(domain=None) | Q(domain=reader), campaign=campaign)
    for words, day, size, place, archived, x, y in rows[:most]:
        spot = None if archived or x is None else (x, y or 0)
        yield VisibleSighting(words, place or "", spot, day, calendar.write(day), size)


def _from_battles(campaign: Campaign, reader: int | None, most: int) -> Iterator[VisibleSighting]:
    """Each force once, as its latest report gives it to these readers."""
    # Sorting whole battles is slow, so only their ids are sorted.
    latest = campaign.battles.for_players().latest_first()[:most]
    battles = list(campaign.battles.filter(pk__in=latest).latest_first())
    if not battles:
        return
    for battle in battles:
        battle.session = None  # a sighting names no game session
    sites = OPEN_PLACES.filter(pk__in=[b.site_id for b in battles], archived=False)
    spots = {pk: (x, y or 0) for pk, x, y in sites.values_list("pk", "x", "y") if x is not None}
    theirs = {reader} if reader else players_domains(campaign.pk)
    fought = Participant.objects.filter(battle__in=battles, domain__in=theirs)
    keys = list(fought.values_list("battle", "key"))
    reports = redact_each(battles, players_of(reader), Extent(only_forces=True))
    met = set()
    for battle, seen in zip(battles, reports, strict=True):
        friends = {seen.labels.domains.get(key) for pk, key in keys if pk == battle.pk}
        # The report leaves a hidden site out of its place, and the referee may have reworded it.
        named = folded(battle.site_called) in folded(seen.place)
        for side in SIDES:
            name, force = seen.labels.names[side], seen.forces[side]
            known_as = name, *force.domains, "" if force.domains else seen.slug
            if force.troops and known_as not in met and not _is_theirs(seen, side, friends):
                met.add(known_as)
                yield VisibleSighting(
                    name,
                    seen.place,
                    spots.get(battle.site_id or 0) if named else None,
                    battle.day,
                    seen.world_date,
                    troops=force.troops,
                    colour=seen.labels.colours[side],
                    battle=seen.slug,
                )


def _is_theirs(seen: VisibleBattle, side: SideIndex, friends: set[str | None]) -> bool:
    """A side that was only typed is theirs if it alone is given exactly."""
    force, enemy = seen.forces[side], seen.forces[other(side)]
    if force.domains:
        return not friends.isdisjoint(force.domains)
    return force.figures is not None and enemy.figures is None
