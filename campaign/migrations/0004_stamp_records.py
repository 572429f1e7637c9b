from typing import Any

from django.db import migrations

from campaign.upgrades import each_campaign, save_rows, stamp_records

_MODELS = {
    "units": "unit",
    "armies": "army",
    "characters": "character",
    "entries": "entry",
    "fates": "fate",
}


def upgrade(apps: Any, _: Any) -> None:
    for file in each_campaign(apps, {name: f"campaign.{model}" for name, model in _MODELS.items()}):
        stamp_records(file)
        save_rows(apps.get_model("campaign.entry"), file["entries"], "type", "domain")
        save_rows(apps.get_model("campaign.fate"), file["fates"], "army", "domain")


class Migration(migrations.Migration):
    dependencies = [("campaign", "0003_keep_history_as_it_was")]
    operations = [migrations.RunPython(upgrade)]
