from typing import Any

from django.db import migrations

from campaign.display.calendar import days_in
from campaign.upgrades import each_campaign, find_commanders, save_rows


def upgrade(apps: Any, _: Any) -> None:
    for campaign in apps.get_model("campaign.campaign").objects.all():
        campaign.period_days = days_in(campaign.period)
        campaign.save(update_fields=["period_days"])
    for file in each_campaign(
        apps, {"armies": "campaign.army", "characters": "campaign.character"}
    ):
        known, ids = len(file["characters"]), {}
        for army in file["armies"]:
            army["commander"] = army["commander_name"]
        find_commanders(file)
        for row in file["characters"][known:]:
            ids[row["id"]] = (
                apps.get_model("campaign.character")
                .objects.create(
                    campaign_id=file["armies"][0]["campaign"], name=row["name"], army_id=row["army"]
                )
                .pk
            )
        for army in file["armies"]:
            army["commander"] = ids.get(army["commander"], army["commander"])
        save_rows(apps.get_model("campaign.army"), file["armies"], "commander")


class Migration(migrations.Migration):
    dependencies = [("campaign", "0005_rename_holdings")]
    operations = [migrations.RunPython(upgrade)]
