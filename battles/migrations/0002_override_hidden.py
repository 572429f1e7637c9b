from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("battles", "0001_initial")]
    operations = [
        migrations.RemoveField("battle", "pulse"),
        migrations.AlterField("battle", "system", models.CharField(max_length=24)),
        migrations.AddField("battle", "holding_name", models.CharField(blank=True, max_length=100)),
        migrations.AddField("battle", "overrides", models.JSONField(default=dict)),
        migrations.AddField("battle", "disclosed", models.JSONField(default=list)),
    ]
