from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("battles", "0005_keep_days")]
    operations = [migrations.AddField("battle", "names", models.JSONField(default=dict))]
