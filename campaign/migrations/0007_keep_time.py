import django.db.models.deletion
from django.db import migrations, models

import campaign.amounts
import campaign.models.campaigns


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0006_find_commanders"),
    ]

    operations = [
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("length", models.IntegerField(default=0)),
                ("covered", models.IntegerField(default=0)),
                ("since", models.IntegerField(blank=True, null=True)),
                ("day", models.IntegerField(null=True)),
                ("was_length", models.IntegerField(default=0)),
                ("was_covered", models.IntegerField(default=0)),
                ("was_since", models.IntegerField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("was", models.IntegerField()),
                ("day", models.IntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("numerator", models.BigIntegerField()),
                ("denominator", models.IntegerField(default=1)),
                ("purpose", models.CharField(blank=True, max_length=10)),
                ("day", models.IntegerField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Picture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("role", models.CharField(max_length=20)),
                (
                    "key",
                    models.CharField(default=campaign.models.campaigns.new_token, max_length=40),
                ),
                ("media_type", models.CharField(max_length=20)),
                ("width", models.IntegerField()),
                ("height", models.IntegerField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Recall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("done", models.BooleanField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Reminder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.IntegerField()),
                ("text", models.CharField(max_length=300, verbose_name="reminder")),
                ("done", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Road",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("days", models.IntegerField()),
            ],
        ),
        migrations.RemoveField(
            model_name="army",
            name="commander_name",
        ),
        migrations.AddField(
            model_name="army",
            name="covered",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="army",
            name="destination",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaign.place",
            ),
        ),
        migrations.AddField(
            model_name="army",
            name="length",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="army",
            name="since",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="calendar_kind",
            field=models.CharField(default="plain", max_length=10),
        ),
        migrations.AddField(
            model_name="campaign",
            name="day",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="day_offset",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="campaign",
            name="era",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name="campaign",
            name="months",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="payday",
            field=models.IntegerField(default=1),
        ),
        migrations.AddField(
            model_name="campaign",
            name="recovery_days",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="domain",
            name="purse",
            field=models.BooleanField(default=False, verbose_name="it keeps a purse"),
        ),
        migrations.AddField(
            model_name="entry",
            name="due",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="gamesession",
            name="day",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="place",
            name="hidden",
            field=models.BooleanField(default=False, verbose_name="hidden from players"),
        ),
        migrations.AddField(
            model_name="place",
            name="income",
            field=campaign.amounts.AmountField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="place",
            name="x",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="place",
            name="y",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="posting",
            name="day",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="unit",
            name="wage",
            field=campaign.amounts.AmountField(
                blank=True,
                help_text="For one head, in place of its type’s.",
                null=True,
                verbose_name="its own wage",
            ),
        ),
        migrations.AlterField(
            model_name="army",
            name="place",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaign.place",
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="coin",
            field=models.CharField(
                default="gp", help_text="What wages are paid in.", max_length=20
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="period",
            field=models.CharField(
                default="month", help_text="How often they are paid.", max_length=20
            ),
        ),
        migrations.AlterField(
            model_name="handover",
            name="giver",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.domain",
            ),
        ),
        migrations.AlterField(
            model_name="handover",
            name="taker",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.domain",
            ),
        ),
        migrations.AlterField(
            model_name="place",
            name="defence",
            field=campaign.amounts.AmountField(default=1, verbose_name="defence multiplier"),
        ),
        migrations.AlterField(
            model_name="place",
            name="domain",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="places",
                to="campaign.domain",
                verbose_name="held by",
            ),
        ),
        migrations.AlterField(
            model_name="place",
            name="stronghold",
            field=models.BooleanField(
                default=False, verbose_name="a stronghold, worth 50 in Attrition"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["unit", "heads", "wounded"], name="headcounts"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("wounded", 0), _negated=True),
                fields=["unit", "wounded"],
                name="wounds",
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="army",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="moves",
                to="campaign.army",
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="destination",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaign.place",
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.domain"
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="place",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaign.place",
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="posting",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="moves",
                to="campaign.posting",
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="was_destination",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaign.place",
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="was_place",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaign.place",
            ),
        ),
        migrations.AddField(
            model_name="passage",
            name="posting",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="passages",
                to="campaign.posting",
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.domain"
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="posting",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="payments",
                to="campaign.posting",
            ),
        ),
        migrations.AddField(
            model_name="picture",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pictures",
                to="campaign.campaign",
            ),
        ),
        migrations.AddField(
            model_name="recall",
            name="posting",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="recalls",
                to="campaign.posting",
            ),
        ),
        migrations.AddField(
            model_name="reminder",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reminders",
                to="campaign.campaign",
            ),
        ),
        migrations.AddField(
            model_name="recall",
            name="reminder",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.reminder",
            ),
        ),
        migrations.AddField(
            model_name="road",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.campaign",
            ),
        ),
        migrations.AddField(
            model_name="road",
            name="first",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.place"
            ),
        ),
        migrations.AddField(
            model_name="road",
            name="second",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaign.place"
            ),
        ),
    ]
