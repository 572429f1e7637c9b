from typing import Any

from django.db import migrations

from campaign.upgrades import each_campaign, save_rows
from campaign.upgrades_to_3 import note_the_past

_TABLES = {
    "units": "campaign.unit",
    "characters": "campaign.character",
    "armies": "campaign.army",
    "places": "campaign.place",
    "defections": "campaign.defection",
    "handovers": "campaign.handover",
    "retypings": "campaign.retyping",
    "assignments": "campaign.assignment",
    "appointments": "campaign.appointment",
    "amendments": "campaign.amendment",
}
_NOTED = {
    "retypings": ("name", "army"),
    "assignments": ("giver", "taker"),
    "appointments": ("domain",),
    "amendments": ("unit_name", "unit_type", "in_army", "in_domain"),
}


def upgrade(apps: Any, _: Any) -> None:
    for file in each_campaign(apps, _TABLES):
        note_the_past(file)
        for table, columns in _NOTED.items():
            save_rows(apps.get_model(_TABLES[table]), file[table], *columns)


class Migration(migrations.Migration):
    dependencies = [("campaign", "0017_note_the_past")]
    operations = [migrations.RunPython(upgrade)]
