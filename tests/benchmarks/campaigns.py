"""Campaigns of a given size. Their battles are played through the real rules."""

from random import Random

from django.db import transaction

from campaign import models
from campaign.reading import Line
from campaign.roster import changes, importing
from tests import factories, routes, table

USUAL = {"domains": 8, "armies": 25, "units": 200, "battles": 40, "entries": 2000}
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
    arrivals = [
        importing.Arrival(
            Line(chance.randint(20, 60), "", f"Company {n}"),
            chance.choice(kinds),
            hosts[n % armies].name,
            "",
        )
        for n in range(units)
    ]
    importing.muster(campaign, arrivals, "")
    companies = list(models.Unit.objects.filter(campaign=campaign).select_related("campaign"))
    written = models.Entry.objects.filter(posting__campaign=campaign)

    for number in range(1, battles + 1):
        campaign.sessions.create(number=number, world_date=f"Day {number}", note=PROSE)
        sides = chance.sample(hosts, 2)
        system = chance.choice(["12d20", "12d20", "attrition"])
        battle = table.begin(campaign, *sides, system=system, title=f"Battle {number}")
        table.resolve(battle)
        table.post_losses(battle).update(shared=True, description=PROSE, closing=PROSE)
        weakened = [unit for unit in companies if unit.army_id in (sides[0].pk, sides[1].pk)]
        for n in range(max(len(weakened), entries * number // battles - written.count())):
            changes.change(weakened[n % len(weakened)], "recruit", chance.randint(4, 12))
    return routes.furnish(campaign)
