import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0023_true_dates"),
    ]

    operations = [
        migrations.AddField(
            model_name="payment",
            name="told",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name="reminder",
            name="every",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="remindertick",
            name="day",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="remindertick",
            name="was",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="unit",
            name="joins",
            field=models.IntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="unit",
            name="joins_with",
            field=models.IntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="unit",
            name="leaves",
            field=models.IntegerField(editable=False, null=True),
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("field", models.CharField(max_length=10)),
                ("was", models.IntegerField(null=True)),
                ("day", models.IntegerField(null=True)),
                ("name", models.CharField(blank=True, max_length=100)),
                (
                    "army",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.army",
                    ),
                ),
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.domain",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="campaign.posting",
                    ),
                ),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.unittype",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.unit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
