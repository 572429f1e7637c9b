import datetime

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import battles.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaign", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Battle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(db_index=False, default=battles.models.new_slug)),
                (
                    "system",
                    models.CharField(
                        choices=[("12d20", "12d20"), ("attrition", "Attrition")], max_length=10
                    ),
                ),
                ("rehearsal", models.BooleanField(default=False)),
                ("archived", models.BooleanField(default=False)),
                ("matchup", models.CharField(max_length=250)),
                ("setup", models.TextField()),
                ("aftermath", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "In progress"),
                            ("decided", "Losses not yet posted"),
                            ("posted", "Finished"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("revision", models.IntegerField(default=0)),
                ("pulse", models.IntegerField(default=0)),
                ("changed", models.DateTimeField(default=django.utils.timezone.now)),
                ("title", models.CharField(blank=True, max_length=100)),
                ("place", models.CharField(blank=True, max_length=100)),
                ("date", models.DateField(default=datetime.date.today, verbose_name="real date")),
                (
                    "world_date",
                    models.CharField(blank=True, max_length=100, verbose_name="date in the world"),
                ),
                (
                    "description",
                    models.TextField(blank=True, max_length=20000, verbose_name="introduction"),
                ),
                (
                    "closing",
                    models.TextField(blank=True, max_length=20000, verbose_name="closing words"),
                ),
                (
                    "note",
                    models.TextField(blank=True, max_length=20000, verbose_name="referee’s note"),
                ),
                ("shared", models.BooleanField(default=False)),
                ("revealed", models.BooleanField(default=False)),
                (
                    "players_side",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("first", "The first side"),
                            ("second", "The second side"),
                            ("neither", "Neither"),
                        ],
                        max_length=10,
                    ),
                ),
                ("hidden", models.JSONField(default=list)),
                ("chances", models.JSONField(default=list)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "holding",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaign.holding",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="campaign.gamesession",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=24)),
                (
                    "army",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.army",
                    ),
                ),
                (
                    "battle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="battles.battle",
                    ),
                ),
                (
                    "character",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.character",
                    ),
                ),
                (
                    "domain",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.domain",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="engagements",
                        to="campaign.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.IntegerField()),
                ("events", models.TextField()),
                ("struck", models.BooleanField(default=False)),
                ("resolved", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True, max_length=2000)),
                ("private", models.BooleanField(default=False, verbose_name="for referees only")),
                (
                    "battle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="battles.battle",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="battle",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("slug"), name="one_battle_a_slug"
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                models.F("battle"), models.F("key"), name="one_participant_a_key"
            ),
        ),
    ]
