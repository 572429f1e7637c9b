"""What players know of others: what the referee has told them, and what shared battles showed."""

from collections.abc import Iterator

from django.db.models import F, Q, QuerySet

from battles.models import Participant, Sighting
from battles.secrecy.audience import Audience, players_domains, players_of
from battles.secrecy.redaction import Extent, redact_each
from battles.visible.battles import VisibleBattle, VisibleSighting
from campaign import known
from campaign.display.maps import Pin
from campaign.display.words import folded
from campaign.models import Campaign, Domain
from campaign.places.drawing import spot_of
from rules.values import SIDES, SideIndex, other

LATEST_TOLD, LATEST_BATTLES = 8, 3  # at a glance
MOST_TOLD, MOST_BATTLES = 200, 20  # on the page of them all


@known.per_reader
def _not_withheld(reader: str) -> QuerySet:
    """One whose place, or anything that Sighted named in it, is hidden is withheld whole."""
    told = Sighting.objects.filter(known.if_any(reader, *Sighting.NAMED))
    return told.order_by(F("day").desc(nulls_last=True), "-pk").values_list(
        "words", "day", "size", "place__name", "place__archived", "place__x", "place__y"
    )


def redact_sightings(
    campaign: Campaign, domain: Domain | None, everything: bool = False
) -> list[VisibleSighting]:
    """Latest first."""
    told, battles = (MOST_TOLD, MOST_BATTLES) if everything else (LATEST_TOLD, LATEST_BATTLES)
    audience = players_of(domain)
    seen = [*_told(campaign, audience, told), *_from_battles(campaign, audience, battles)]
    return sorted(seen, key=lambda each: (each.day is None, -(each.day or 0)))


def _told(campaign: Campaign, audience: Audience, most: int) -> Iterator[VisibleSighting]:
    calendar = campaign.calendar
    theirs = Q(domain=None) | Q(domain=audience.domain)
    heard = Q(message=None) | Q(message__state="sent", message__arrives__lte=campaign.today)
    rows = _not_withheld(audience.reader).filter(theirs, heard, campaign=campaign)
    for words, day, size, place, archived, x, y in rows[:most]:
        spot = None if archived or x is None else (x, y or 0)
        yield VisibleSighting(words, place or "", spot, day, calendar.write(day), size)


def _from_battles(campaign: Campaign, audience: Audience, most: int) -> Iterator[VisibleSighting]:
    """Each force once, as its latest report gives it to these readers."""
    # Sorting whole battles is slow, so only their ids are sorted.
    latest = campaign.battles.known_to(audience.reader).latest_first()[:most]
    battles = list(campaign.battles.filter(pk__in=latest).latest_first())
    if not battles:
        return
    for battle in battles:
        battle.session = None  # a sighting names no game session
    near = {pk for battle in battles for pk, _ in battle.point}
    sites = known.places(audience.reader).filter(pk__in=near, archived=False).exclude(x=None)
    pins = {pk: Pin("", x or 0, y or 0) for pk, x, y in sites.values_list("pk", "x", "y")}
    theirs = {audience.domain} if audience.domain else players_domains(campaign.pk)
    fought = Participant.objects.filter(battle__in=battles, domain__in=theirs)
    keys = list(fought.values_list("battle", "key"))
    reports = redact_each(battles, audience, Extent(only_forces=True))
    met = set()
    for battle, seen in zip(battles, reports, strict=True):
        friends = {seen.labels.domains.get(key) for pk, key in keys if pk == battle.pk}
        # The report leaves a hidden site out of its place, and the referee may have reworded it.
        named = seen.place and folded(battle.site_called) in folded(seen.place)
        spot = spot_of(battle.point, pins) if named else None
        for side in SIDES:
            name, force = seen.labels.names[side], seen.forces[side]
            known_as = name, *force.domains, "" if force.domains else seen.slug
            if force.troops and known_as not in met and not _is_theirs(seen, side, friends):
                met.add(known_as)
                yield VisibleSighting(
                    name,
                    seen.place,
                    (spot.x, spot.y) if spot else None,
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
