from typing import Any

from django.db import migrations

from campaign.upgrades import each_campaign, save_rows
from campaign.upgrades_to_3 import key_domains


def upgrade(apps: Any, _: Any) -> None:
    for name in ("domain", "place", "army", "unit", "character"):
        # As SQLite and PostgreSQL turn a tick into text.
        rows = apps.get_model("campaign", name).objects
        rows.filter(hidden__in=("0", "false")).update(hidden="")
        rows.exclude(hidden="").update(hidden="True")
    domains = apps.get_model("campaign.domain").objects
    for file in each_campaign(apps, {"domains": "campaign.domain"}):
        key_domains(file)
        save_rows(domains.model, file["domains"], "key")
    for name in ("playerlink", "retiredlink"):
        links = apps.get_model("campaign", name).objects
        domains.filter(pk__in=links.values("domain")).update(linked=True)


class Migration(migrations.Migration):
    dependencies = [("campaign", "0020_key_domains")]
    operations = [migrations.RunPython(upgrade)]
