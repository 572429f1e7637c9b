from typing import Any

from django.db import migrations

from campaign.models.roster import new_unit_key
from campaign.upgrades import each_campaign, save_rows, trace_moves

_TABLES = {"units": "campaign.unit", "postings": "campaign.posting", "entries": "campaign.entry"}


def upgrade(apps: Any, _: Any) -> None:
    for file in each_campaign(apps, _TABLES):
        trace_moves(file)
        arrivals = [entry for entry in file["entries"] if entry["source"]]
        save_rows(apps.get_model("campaign.entry"), arrivals, "source")
        keyed = [unit | {"key": new_unit_key()} for unit in file["units"]]
        save_rows(apps.get_model("campaign.unit"), keyed, "key")


class Migration(migrations.Migration):
    dependencies = [("campaign", "0008_revise_rosters")]
    operations = [migrations.RunPython(upgrade)]
