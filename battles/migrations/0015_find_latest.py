from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("battles", "0014_key_captives"),
        ("campaign", "0018_fill_in_the_past"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="battle",
            index=models.Index(fields=["campaign", "day"], name="battles_by_day"),
        ),
    ]
