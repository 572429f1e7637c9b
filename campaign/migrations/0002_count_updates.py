from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaign", "0001_initial")]
    operations = [
        migrations.AddField(
            "campaign", "updates", models.BigIntegerField(default=0, editable=False)
        ),
    ]
