from typing import Any

from django.db import migrations, models

from campaign.upgrades_to_3 import spell_out_months


def upgrade(apps: Any, _: Any) -> None:
    for campaign in apps.get_model("campaign.campaign").objects.all():
        campaign.months = spell_out_months(campaign.months)
        campaign.save(update_fields=["months"])


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0022_tell_some"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="first_payday",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="leap_every",
            field=models.SmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="paid_yearly",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="past_calendars",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="campaign",
            name="weekday_offset",
            field=models.SmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="campaign",
            name="weekdays",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.RunPython(upgrade),
    ]
