from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("battles", "0003_derive_hidden")]
    operations = [migrations.RemoveField("battle", "hidden")]
