import django.db.models.deletion
from django.db import migrations, models

import campaign.models.roster

_HIDEABLE = ("domain", "place", "army", "unit", "character")


class Migration(migrations.Migration):
    dependencies = [("campaign", "0019_rest_on_less"), ("battles", "0015_find_latest")]
    operations = [
        migrations.AddField(
            "domain",
            "key",
            models.CharField(
                default=campaign.models.roster.new_domain_key, editable=False, max_length=9
            ),
        ),
        migrations.AddField("domain", "linked", models.BooleanField(default=False, editable=False)),
        *(migrations.AlterField(name, "hidden", models.TextField()) for name in _HIDEABLE),
        *(
            migrations.AddField(
                "payment",
                name,
                models.ForeignKey(
                    f"campaign.{name}",
                    django.db.models.deletion.CASCADE,
                    editable=False,
                    null=True,
                    related_name="+",
                ),
            )
            for name in ("unit", "army", "place", "character")
        ),
    ]
