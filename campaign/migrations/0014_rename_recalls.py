from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaign", "0013_remember_wounded_share")]

    operations = [
        migrations.RenameModel("Recall", "ReminderTick"),
        migrations.AlterField(
            "remindertick",
            "posting",
            models.ForeignKey("campaign.posting", models.CASCADE, related_name="reminder_ticks"),
        ),
    ]
