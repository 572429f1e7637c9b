from django.db import migrations, models

import campaign.hiding


class Migration(migrations.Migration):
    dependencies = [("campaign", "0021_mark_players")]
    operations = [
        *(
            migrations.AlterField(
                name, "hidden", campaign.hiding.HiddenField(blank=True, default=False)
            )
            for name in ("domain", "place", "army", "unit", "character")
        ),
        migrations.AddConstraint(
            "domain",
            models.UniqueConstraint(models.F("campaign"), models.F("key"), name="one_domain_a_key"),
        ),
    ]
