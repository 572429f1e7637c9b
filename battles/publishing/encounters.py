"""The sightings that players' domains are offered when their armies meet others."""

from collections.abc import Iterator, Sequence
from functools import partial

from battles.models import MAX_SIGHTING, Sighting
from battles.publishing import sightings
from campaign.display.words import number, within
from campaign.groups import grouped
from campaign.ledger import strength
from campaign.models import Army, Campaign, Place
from campaign.places.sides import Allies
from campaign.readers import run_by_players
from campaign.time.encounters import Encounter, Offer


def offers_at(campaign: Campaign, encounters: Sequence[Encounter]) -> Iterator[Offer]:
    """For each players' domain that is there, one of each army that is no ally."""
    players, allies = list(run_by_players(campaign.pk)), Allies(campaign.pk)
    holders, met = {domain.pk for domain in players}, {pk for n in encounters for pk in n.armies}
    armies = Army.objects.select_related("domain").in_bulk(met if players else ())
    theirs = {pk for pk, army in armies.items() if army.domain_id in holders}
    encounters = [n for n in encounters if n.holder in holders or theirs.intersection(n.armies)]
    present = {pk for each in encounters for pk in each.armies}
    places = Place.objects.in_bulk({pk for each in encounters for pk, _ in each.point})
    units = grouped(strength.unit_counts(army__in=present), lambda unit: unit.army)
    for each in encounters:
        there = [armies[pk] for pk in each.armies]
        onlookers = {each.holder, *(army.domain_id for army in there)}
        nearest = places[max(each.point, key=lambda end: end[1])[0]]
        for domain in (domain for domain in players if domain.pk in onlookers):
            for army in (army for army in there if not allies.friendly(army.domain_id, domain.pk)):
                goal = places.get(_heading(army, each, campaign.today))
                seen = sightings.as_seen(army, domain.key, nearest, goal, units.get(army.pk, ()))
                seen.campaign, seen.domain, seen.day = campaign, domain, each.day
                size = f", about {number(seen.size)} strong" if seen.size else ""
                label = f"Tell {within(domain.name)} of {within(army.name)}{size}"
                key = f"{each.key}-{domain.pk}-{army.pk}"
                yield Offer(key, each, label, seen.words, MAX_SIGHTING, partial(_tell, seen))


def _heading(army: Army, encounter: Encounter, today: int) -> int:
    """The end of the road that it is met on. Where it goes from there, nobody can see."""
    ends = dict(encounter.point) if encounter.point[1:] else {}
    ahead = (stop for stop in army.position.stops(today) if stop.day >= encounter.day)
    return next((stop.place for stop in ahead if stop.place in ends), 0)


def _tell(sighting: Sighting, words: str, days: int) -> None:
    sighting.words = words
    sightings.note_what_it_names(sighting, None)
    sightings.tell(sighting, sighting.place, days, sent=sighting.day)
