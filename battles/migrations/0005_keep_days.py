from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("battles", "0004_drop_copied_hidden"), ("campaign", "0005_rename_holdings")]
    operations = [
        migrations.RenameField("battle", "holding", "site"),
        migrations.RenameField("battle", "holding_name", "site_name"),
        migrations.AddField("battle", "day", models.IntegerField(blank=True, null=True)),
        migrations.AlterField(
            "battle",
            "campaign",
            models.ForeignKey("campaign.campaign", models.CASCADE, related_name="battles"),
        ),
    ]
