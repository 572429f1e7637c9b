from copy import deepcopy
from typing import Any

from django.db import migrations

from campaign.upgrades import by_id, each_campaign, save_rows
from campaign.upgrades_to_3 import keep_units_for_life

# Units are last, so that nothing refers to those that are deleted.
_TABLES = {
    "postings": "campaign.posting",
    "entries": "campaign.entry",
    "fates": "campaign.fate",
    "amendments": "campaign.amendment",
    "retypings": "campaign.retyping",
    "assignments": "campaign.assignment",
    "mergers": "campaign.merger",
    "captives": "campaign.captives",
    "participants": "battles.participant",
    "units": "campaign.unit",
}


def upgrade(apps: Any, _: Any) -> None:
    for file in each_campaign(apps, _TABLES):
        before = deepcopy(file)
        keep_units_for_life(file)
        for table, label in _TABLES.items():
            _save(apps.get_model(label), by_id(before[table]), by_id(file[table]))


def _save(model: Any, was: dict[int, Any], now: dict[int, Any]) -> None:
    columns = {f.name: f.attname for f in model._meta.concrete_fields if not f.primary_key}
    for name in columns:
        changed = [row for pk, row in now.items() if pk in was and row[name] != was[pk][name]]
        save_rows(model, changed, name)
    new = (row for pk, row in now.items() if pk not in was)
    model.objects.bulk_create(model(**{a: row[n] for n, a in columns.items()}) for row in new)
    model.objects.filter(pk__in=was.keys() - now.keys()).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("battles", "0012_find_unfinished"),
        ("campaign", "0015_keep_units_for_life"),
    ]
    run_before = [("campaign", "0017_note_the_past")]
    operations = [migrations.RunPython(upgrade)]
