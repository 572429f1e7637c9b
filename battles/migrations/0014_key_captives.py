import json
from typing import Any

from django.db import migrations

from battles.upgrades_to_3 import key_captives
from campaign.upgrades import each_campaign, save_rows

_TABLES = {
    "postings": "campaign.posting",
    "entries": "campaign.entry",
    "captives": "campaign.captives",
    "battles": "battles.battle",
}


def upgrade(apps: Any, _: Any) -> None:
    for file in each_campaign(apps, _TABLES):
        for battle in file["battles"]:
            battle["aftermath"] = json.loads(battle["aftermath"] or "null")
        key_captives(file)
        save_rows(apps.get_model("campaign.captives"), file["captives"], "key")


class Migration(migrations.Migration):
    dependencies = [("battles", "0013_keep_units_for_life"), ("campaign", "0016_key_captives")]
    operations = [migrations.RunPython(upgrade)]
