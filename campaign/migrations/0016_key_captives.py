from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaign", "0015_keep_units_for_life")]
    operations = [
        migrations.AddField(
            "captives", "key", models.CharField(blank=True, default="", max_length=24)
        )
    ]
