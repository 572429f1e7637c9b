import json
from typing import Any

from django.db import migrations

from battles.upgrades_to_3 import link_sightings, state_who_knows
from campaign.upgrades import each_campaign, save_rows

_TABLES = {
    "domains": "campaign.domain",
    "places": "campaign.place",
    "armies": "campaign.army",
    "units": "campaign.unit",
    "characters": "campaign.character",
    "battles": "battles.battle",
    "steps": "battles.step",
    "participants": "battles.participant",
    "sightings": "battles.sighting",
}
_CHANGED = {
    "places": ["hidden"],
    "battles": ["overrides"],
    "sightings": ["army", "owner", "goal"],
    "participants": ["home_army", "home_domain"],
}


def upgrade(apps: Any, _: Any) -> None:
    for file in each_campaign(apps, _TABLES):
        for table, column in (("battles", "setup"), ("steps", "events")):
            for row in file[table]:
                row[column] = json.loads(row[column])
        state_who_knows(file)
        link_sightings(file)
        for table, columns in _CHANGED.items():
            save_rows(apps.get_model(_TABLES[table]), file[table], *columns)


class Migration(migrations.Migration):
    dependencies = [("battles", "0016_tell_some")]
    operations = [migrations.RunPython(upgrade)]
