from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0012_find_postings_by_battle"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="wounded_share",
            field=models.SmallIntegerField(blank=True, null=True),
        ),
    ]
