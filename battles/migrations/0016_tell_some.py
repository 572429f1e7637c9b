import django.db.models.deletion
from django.db import migrations, models

import campaign.hiding


class Migration(migrations.Migration):
    dependencies = [("battles", "0015_find_latest"), ("campaign", "0022_tell_some")]
    operations = [
        migrations.AddField("battle", "hidden", campaign.hiding.HiddenField(default=False)),
        *(
            migrations.AddField(
                "sighting",
                name,
                models.ForeignKey(
                    f"campaign.{model}",
                    django.db.models.deletion.CASCADE,
                    null=True,
                    related_name="+",
                ),
            )
            for name, model in (("army", "army"), ("owner", "domain"), ("goal", "place"))
        ),
        *(
            migrations.AddField(
                "participant",
                f"home_{model}",
                models.ForeignKey(
                    f"campaign.{model}",
                    django.db.models.deletion.SET_NULL,
                    null=True,
                    related_name="+",
                ),
            )
            for model in ("army", "domain")
        ),
    ]
