import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaign", "0004_stamp_records"), ("battles", "0004_drop_copied_hidden")]
    operations = [
        migrations.RenameModel("Holding", "Place"),
        migrations.RenameField("army", "holding", "place"),
        migrations.RenameField("handover", "holding", "place"),
        migrations.RenameField("unittype", "upkeep", "wage"),
        migrations.RenameField("army", "commander", "commander_name"),
        migrations.AddField(
            "army",
            "commander",
            models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaign.character",
            ),
        ),
        migrations.AddField("campaign", "period_days", models.IntegerField(blank=True, null=True)),
    ]
