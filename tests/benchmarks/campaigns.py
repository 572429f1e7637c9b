"""Campaigns of a given size. Their battles are played through the real rules."""

from fractions import Fraction
from random import Random

from django.db import transaction

from campaign import ledger, models
from campaign.places import marches
from campaign.roster import purses
from tests import factories, routes, table

USUAL = {"domains": 8, "armies": 25, "units": 200, "battles": 40, "entries": 2000}
SEASONS = ("Thaw", "Summer", "Harvest", "Frost")
WEEKS = 20  # of war so far
MONTHS = ", ".join(f"{part} {season} 30" for season in SEASONS for part in ("Early", "Mid", "Late"))
PROSE = "The levies came down the *marsh road* at dawn, and the horns were heard for miles. " * 3


@transaction.atomic
def grown(referee, domains, armies, units, battles, entries):
    chance, campaign = Random(11), factories.campaign_of(referee)
    words = {"campaign": campaign, "description": PROSE, "note": PROSE}
    realms = [factories.Domain(players=not n, **words) for n in range(domains)]
    hosts = [factories.Army(domain=realms[n % domains], **words) for n in range(armies)]
    for army in hosts:
        factories.Character(army=army, player=army.domain.players)
    kinds = list(models.UnitType.objects.filter(campaign=campaign))[:5]
    sizes = [(chance.randint(20, 60), chance.choice(kinds)) for _ in range(units)]
    factories.muster(
        campaign,
        [(hosts[n % armies], kind, f"Company {n}", heads) for n, (heads, kind) in enumerate(sizes)],
    )
    companies = list(models.Unit.objects.filter(campaign=campaign).select_related("campaign"))
    places = _keep_time(campaign, realms, hosts, chance)
    written = models.Entry.objects.filter(posting__campaign=campaign)

    for number in range(1, battles + 1):
        if number % max(1, battles // WEEKS) == 0:
            _march(chance.sample(hosts, armies // 5), places, chance)
            table.wait(campaign, 7)
        campaign.sessions.create(number=number, day=campaign.day, note=PROSE)
        sides = chance.sample(hosts, 2)
        system = chance.choice(["12d20", "12d20", "attrition"])
        battle = table.begin(campaign, *sides, system=system, title=f"Battle {number}")
        table.resolve(battle)
        table.post_losses(battle, {"share-0": 50, "share-1": 50})
        battle.update(shared=True, description=PROSE, closing=PROSE)
        weakened = [unit for unit in companies if unit.army_id in (sides[0].pk, sides[1].pk)]
        for n in range(max(len(weakened), entries * number // battles - written.count())):
            factories.change(weakened[n % len(weakened)], "recruit", chance.randint(4, 12))

    _march(hosts[::2], places, chance)
    wounds = [models.Entry(unit=unit, wounded=3, due=campaign.day + 9) for unit in companies[::4]]
    ledger.post(campaign, "correct", wounds)
    return routes.furnish(campaign)


def _keep_time(campaign, realms, hosts, chance):
    """A calendar, wages, purses and reminders, and a place for each army."""
    campaign.day, campaign.day_offset, campaign.recovery_days = 1, 871 * 360, 14
    campaign.calendar_kind, campaign.months = "own", MONTHS
    campaign.save()
    models.UnitType.objects.filter(campaign=campaign).update(wage=Fraction(3, 2))
    for realm in realms:
        purses.pay(realm, Fraction(20_000))
        campaign.reminders.create(day=chance.randint(1, 500), text=f"Envoys from {realm}")
    places = []
    for n, army in enumerate(hosts):
        pin = {"x": chance.random(), "y": chance.random()}
        held = {"campaign": campaign, "domain": army.domain, "income": Fraction(400)}
        places.append(models.Place.objects.create(name=f"Town {n}", **held, **pin))
        marches.march(army, places[-1], 0)
    return places


def _march(armies, places, chance):
    for army in armies:
        army.refresh_from_db(fields=["place", "destination"])
        elsewhere = [place for place in places if place.pk != army.place_id]
        if not army.destination_id:
            marches.march(army, chance.choice(elsewhere), chance.randint(3, 20))
