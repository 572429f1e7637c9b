"""What players know of others: what the referee has told them, and what shared battles showed."""

from collections.abc import Iterator
from typing import Any

from battles.models import Battle
from battles.secrecy.audience import players_of
from battles.secrecy.redaction import Extent, redact_each
from battles.secrecy.rosters import players_domains
from battles.secrecy.sql import numbers, open_place, run
from battles.secrecy.visible import VisibleBattle, VisibleSighting
from campaign.display.words import folded
from campaign.models import Campaign, Domain
from rules.values import SIDES, SideIndex, other

LATEST_TOLD, LATEST_BATTLES = 8, 3  # at a glance
MOST_TOLD, MOST_BATTLES = 200, 20  # on the page of them all

# One at a place that has since been hidden is withheld whole, since its words may name it.
_TOLD = f"""
    SELECT s.words, p.name, p.archived, p.x, p.y, s.day, s.size
    FROM battles_sighting s
    LEFT JOIN campaign_place p ON p.id = s.place_id
    WHERE s.campaign_id = %s AND (s.domain_id IS NULL OR s.domain_id = %s)
      AND (p.id IS NULL OR {open_place("p")})
    ORDER BY s.day DESC NULLS LAST, s.id DESC LIMIT %s
"""
_BATTLES = f"""
    SELECT b.*, p.x, p.y FROM (
        SELECT one.id, one.day, s.number FROM battles_battle one
        LEFT JOIN campaign_gamesession s ON s.id = one.session_id
        WHERE one.campaign_id = %s AND one.shared AND NOT one.rehearsal AND NOT one.archived
        ORDER BY one.day DESC NULLS LAST, s.number DESC NULLS LAST, one.id DESC LIMIT %s
    ) latest
    JOIN battles_battle b ON b.id = latest.id
    LEFT JOIN campaign_place p ON p.id = b.site_id AND NOT p.archived AND {open_place("p")}
    ORDER BY latest.day DESC NULLS LAST, latest.number DESC NULLS LAST, b.id DESC
"""
_DOMAINS = """
    SELECT battle_id, key, domain_id FROM battles_participant
    WHERE battle_id IN ({battles}) AND domain_id IS NOT NULL
"""


def redact_sightings(
    campaign: Campaign, domain: Domain | None, everything: bool = False
) -> list[VisibleSighting]:
    """Latest first."""
    told, battles = (MOST_TOLD, MOST_BATTLES) if everything else (LATEST_TOLD, LATEST_BATTLES)
    reader = domain.pk if domain else None
    seen = [*_told(campaign, reader, told), *_from_battles(campaign, reader, battles)]
    return sorted(seen, key=lambda each: (each.day is None, -(each.day or 0)))


def _told(campaign: Campaign, reader: int | None, most: int) -> Iterator[VisibleSighting]:
    calendar = campaign.calendar
    for words, place, archived, x, y, day, size in run(_TOLD, campaign.pk, reader, most):
        spot = None if archived or x is None else (x, y)
        yield VisibleSighting(words, place or "", spot, day, calendar.write(day), size)


def _from_battles(campaign: Campaign, reader: int | None, most: int) -> Iterator[VisibleSighting]:
    """Each force once, as its latest report gives it to these readers."""
    battles: list[Any] = list(Battle.objects.raw(_BATTLES, [campaign.pk, most]))
    for battle in battles:
        battle.campaign, battle.session = campaign, None  # a sighting names no game session
    theirs = {reader} if reader else players_domains(campaign.pk)
    domains = run(_DOMAINS.format(battles=numbers(b.pk for b in battles))) if battles else []
    keys = [(battle, key) for battle, key, domain in domains if domain in theirs]
    reports = redact_each(battles, players_of(reader), Extent(only_forces=True))
    met = set()
    for battle, seen in zip(battles, reports, strict=True):
        friends = {seen.labels.domains.get(key) for pk, key in keys if pk == battle.pk}
        # The report leaves a hidden site out of its place, and the referee may have reworded it.
        named = battle.x is not None and folded(battle.site_called) in folded(seen.place)
        for side in SIDES:
            name, force = seen.labels.names[side], seen.forces[side]
            known_as = name, *force.domains, "" if force.domains else seen.slug
            if force.troops and known_as not in met and not _is_theirs(seen, side, friends):
                met.add(known_as)
                yield VisibleSighting(
                    name,
                    seen.place,
                    (battle.x, battle.y) if named else None,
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
