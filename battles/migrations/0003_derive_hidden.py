import json
from typing import Any

from django.db import migrations

from battles.upgrades import derive_hidden
from campaign.upgrades import each_campaign, save_rows


def upgrade(apps: Any, _: Any) -> None:
    tables = {
        **{name: f"campaign.{model}" for name, model in _ROSTERS.items()},
        **{name: f"battles.{name[:-1]}" for name in ("battles", "steps", "participants")},
    }
    for file in each_campaign(apps, tables):
        for name, column in (("battles", "setup"), ("battles", "aftermath"), ("steps", "events")):
            for row in file[name]:
                row[column] = json.loads(row[column] or "null")
        known = len(file["participants"])
        derive_hidden(file)
        save_rows(apps.get_model("battles.battle"), file["battles"], "overrides", "holding_name")
        participant = apps.get_model("battles.participant")
        for row in file["participants"][known:]:
            ties = {f"{name}_id": row[name] for name in ("battle", "unit", "army", "character")}
            participant.objects.create(key=row["key"], **ties)


_ROSTERS = {
    "domains": "domain",
    "holdings": "holding",
    "armies": "army",
    "units": "unit",
    "characters": "character",
    "postings": "posting",
    "entries": "entry",
    "fates": "fate",
}


class Migration(migrations.Migration):
    dependencies = [("battles", "0002_override_hidden"), ("campaign", "0002_count_updates")]
    operations = [migrations.RunPython(upgrade)]
