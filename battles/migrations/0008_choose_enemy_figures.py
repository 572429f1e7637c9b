from typing import Any

from django.db import migrations, models

CHOICES = [
    ("rough", "Rough: the nearest of 1, 2, 5, 10, 20, 50…"),
    ("close", "Close: within 20%, and exact up to five"),
    ("exact", "Exact"),
]


def keep_revealed(apps: Any, _: Any) -> None:
    apps.get_model("battles", "Battle").objects.filter(revealed=True).update(enemy_figures="exact")


class Migration(migrations.Migration):
    dependencies = [("battles", "0007_tell_more")]

    operations = [
        # Players must learn nothing new of a stored battle.
        migrations.AddField(
            "battle", "enemy_figures", models.CharField(max_length=10, default="rough")
        ),
        migrations.RunPython(keep_revealed),
        migrations.RemoveField("battle", "revealed"),
        migrations.AlterField(
            "battle",
            "enemy_figures",
            models.CharField(max_length=10, choices=CHOICES, default="close"),
        ),
    ]
