from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("battles", "0001_initial")]
    operations = [
        migrations.RenameField("battle", "pulse", "updates"),
        migrations.AlterField("battle", "system", models.CharField(max_length=24)),
    ]
