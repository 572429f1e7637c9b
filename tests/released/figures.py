"""A campaign's plain figures, under names and keys, since a migration may change its ids."""

import json

from campaign.ledger.strength import captives_held, unit_counts
from campaign.ledger.wounded import batches
from campaign.models import Army, Character, Domain, Place, Unit
from tests.campaign.time import war


def _name(part):
    return part and part.name


def _army(army, wounded):
    keys = dict(Unit.objects.filter(army=army).values_list("pk", "key"))
    units = [
        {
            "key": keys[unit.pk],
            "name": unit.name,
            "type": unit.type,
            "fit": unit.heads,
            "wounded": unit.wounded,
            "recover": [[batch.due, batch.heads] for batch in wounded[unit.pk]],
            "wage": unit.wage,
            "hidden": unit.hidden,
        }
        for unit in unit_counts(army=army, archived=False)
    ]
    return {
        "domain": army.domain.name,
        "commander": _name(army.commander),
        "where": war.where(army),
        "road": [army.position.progress(army.campaign.day), army.position.length],
        "units": units,
    }


def figures(campaign):
    """As they would be read back from JSON."""
    live, wounded = {"campaign": campaign, "archived": False}, batches(campaign)
    found = {
        "day": war.today(campaign),
        "armies": {army.name: _army(army, wounded) for army in Army.objects.filter(**live)},
        "purses": {d.name: war.purse(d) for d in Domain.objects.filter(**live, purse=True)},
        "places": {place.name: _name(place.domain) for place in Place.objects.filter(**live)},
        "characters": {
            each.name: [each.status, _name(each.army), _name(each.captor)]
            for each in Character.objects.filter(**live)
        },
        "captives": [
            [band.type, band.heads, _name(band.captor)]
            for band in captives_held(campaign).order_by("pk")
        ],
        "reminders": {each.text: [each.day, each.done] for each in campaign.reminders.all()},
    }
    return json.loads(json.dumps(found, default=str))


def headcounts(campaign):
    """Each army's types with their fit and wounded, whatever its units are called."""
    return {
        name: sorted([unit["type"], unit["fit"], unit["wounded"]] for unit in army["units"])
        for name, army in figures(campaign)["armies"].items()
    }
