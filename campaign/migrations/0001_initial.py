import datetime

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import campaign.amounts
import campaign.house_rules
import campaign.models.campaigns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "description",
                    models.TextField(
                        blank=True, max_length=20000, verbose_name="public description"
                    ),
                ),
                (
                    "coin",
                    models.CharField(
                        default="gp", help_text="What upkeep is paid in.", max_length=20
                    ),
                ),
                (
                    "period",
                    models.CharField(
                        default="month", help_text="How often it is paid.", max_length=20
                    ),
                ),
                (
                    "casualties",
                    models.CharField(
                        choices=[
                            ("standard", "Standard"),
                            ("d4", "A d4 for each enemy die"),
                            ("flat", "Flat"),
                            ("margin", "By the margin"),
                            ("detachment", "By detachment"),
                        ],
                        default="standard",
                        max_length=20,
                    ),
                ),
                (
                    "morale",
                    models.CharField(
                        choices=[
                            ("2d6-under", "2d6, roll under"),
                            ("d20-under", "d20, roll under"),
                            ("2d6-over", "2d6, roll over"),
                        ],
                        default="2d6-under",
                        max_length=20,
                    ),
                ),
                ("morale_target", models.SmallIntegerField(default=7)),
                (
                    "dodge",
                    models.CharField(
                        choices=[("under", "Roll under"), ("over", "Roll over")],
                        default="under",
                        max_length=20,
                        verbose_name="Dodge",
                    ),
                ),
                (
                    "encounters",
                    models.TextField(
                        default=campaign.house_rules.usual_encounters, max_length=20000
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Referee",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                ("founder", models.BooleanField(editable=False, null=True, unique=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Army",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("archived", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden from players")),
                (
                    "description",
                    models.TextField(
                        blank=True, max_length=20000, verbose_name="public description"
                    ),
                ),
                (
                    "note",
                    models.TextField(blank=True, max_length=20000, verbose_name="referee’s note"),
                ),
                ("commander", models.CharField(blank=True, max_length=100)),
                (
                    "morale",
                    models.SmallIntegerField(
                        default=7,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Domain",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("archived", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden from players")),
                (
                    "description",
                    models.TextField(
                        blank=True, max_length=20000, verbose_name="public description"
                    ),
                ),
                (
                    "note",
                    models.TextField(blank=True, max_length=20000, verbose_name="referee’s note"),
                ),
                (
                    "colour",
                    models.CharField(
                        choices=[
                            ("crimson", "Crimson"),
                            ("azure", "Azure"),
                            ("forest", "Forest"),
                            ("gold", "Gold"),
                            ("violet", "Violet"),
                            ("teal", "Teal"),
                            ("rust", "Rust"),
                            ("plum", "Plum"),
                            ("olive", "Olive"),
                            ("navy", "Navy"),
                            ("umber", "Umber"),
                            ("slate", "Slate"),
                        ],
                        max_length=20,
                    ),
                ),
                ("players", models.BooleanField(default=False, verbose_name="the players run it")),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Character",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("archived", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden from players")),
                (
                    "description",
                    models.TextField(
                        blank=True, max_length=20000, verbose_name="public description"
                    ),
                ),
                (
                    "note",
                    models.TextField(blank=True, max_length=20000, verbose_name="referee’s note"),
                ),
                ("player", models.BooleanField(default=False, verbose_name="a player character")),
                (
                    "dodge",
                    models.SmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Dodge",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("free", "Free"), ("captive", "Captive"), ("dead", "Dead")],
                        default="free",
                        max_length=10,
                    ),
                ),
                (
                    "army",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="characters",
                        to="campaign.army",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "captor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaign.domain",
                        verbose_name="held by",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Captives",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("type", models.CharField(max_length=100)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "captor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaign.domain",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="army",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="armies",
                to="campaign.domain",
            ),
        ),
        migrations.CreateModel(
            name="GameSession",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(
                        validators=[django.core.validators.MaxValueValidator(100000)]
                    ),
                ),
                ("date", models.DateField(default=datetime.date.today, verbose_name="real date")),
                (
                    "world_date",
                    models.CharField(blank=True, max_length=100, verbose_name="date in the world"),
                ),
                (
                    "note",
                    models.TextField(blank=True, max_length=20000, verbose_name="referee’s notes"),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sessions",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Holding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("archived", models.BooleanField(default=False)),
                (
                    "defence",
                    campaign.amounts.AmountField(
                        help_text="In 12d20. A fort is 1.5.", verbose_name="defence multiplier"
                    ),
                ),
                (
                    "stronghold",
                    models.BooleanField(
                        default=True, verbose_name="a stronghold, worth 50 in Attrition"
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holdings",
                        to="campaign.domain",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="army",
            name="holding",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="campaign.holding",
                verbose_name="stands at",
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=campaign.models.campaigns.new_token, max_length=40, unique=True
                    ),
                ),
                ("expires", models.DateTimeField()),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="campaign.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("owner", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "referee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlayerLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=campaign.models.campaigns.new_token, max_length=40, unique=True
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "domain",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="campaign.domain",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("muster", "Mustered"),
                            ("recruit", "Recruited"),
                            ("recover", "Recovered from wounds"),
                            ("succumb", "Died of wounds"),
                            ("desert", "Deserted"),
                            ("disband", "Disbanded"),
                            ("correct", "Corrected"),
                            ("split", "Split"),
                            ("merge", "Merged"),
                            ("transfer", "Transferred"),
                            ("battle", "Battle"),
                            ("ransom", "Ransomed"),
                            ("release", "Released"),
                            ("escape", "Escaped"),
                            ("perish", "Died in captivity"),
                            ("reversal", "Taken back"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("battle", models.SlugField(blank=True, db_index=False)),
                ("posted", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="postings",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reversal",
                        to="campaign.posting",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="campaign.gamesession",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Handover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "giver",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.domain",
                    ),
                ),
                (
                    "taker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.domain",
                    ),
                ),
                (
                    "holding",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.holding",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handovers",
                        to="campaign.posting",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "was",
                    models.CharField(
                        blank=True,
                        choices=[("free", "Free"), ("captive", "Captive"), ("dead", "Dead")],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        blank=True,
                        choices=[("free", "Free"), ("captive", "Captive"), ("dead", "Dead")],
                        max_length=10,
                    ),
                ),
                (
                    "captor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaign.domain",
                    ),
                ),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.character",
                    ),
                ),
                (
                    "was_held_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaign.domain",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fates",
                        to="campaign.posting",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=100)),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden from players")),
                (
                    "army",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="campaign.army",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("heads", models.IntegerField(default=0)),
                ("wounded", models.IntegerField(default=0)),
                (
                    "captives",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="campaign.captives",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="campaign.posting",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="campaign.unit",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="captives",
            name="unit",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaign.unit",
            ),
        ),
        migrations.CreateModel(
            name="UnitType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("archived", models.BooleanField(default=False)),
                (
                    "other_names",
                    models.CharField(
                        blank=True,
                        help_text="With commas between them. Typed lists know them too.",
                        max_length=300,
                    ),
                ),
                (
                    "value",
                    campaign.amounts.AmountField(
                        help_text="Of one head, in 12d20.", verbose_name="combat value"
                    ),
                ),
                (
                    "worth",
                    campaign.amounts.AmountField(
                        help_text="Of one head, in Attrition. A monster’s is its CR, such as 1/4."
                    ),
                ),
                (
                    "upkeep",
                    campaign.amounts.AmountField(blank=True, help_text="For one head.", null=True),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="unit",
            name="type",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="units",
                to="campaign.unittype",
            ),
        ),
        migrations.AddConstraint(
            model_name="gamesession",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("number"), name="one_session_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("referee"), name="one_membership"
            ),
        ),
        migrations.AddConstraint(
            model_name="posting",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("key"), name="posted_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("captives__isnull", False), ("unit", None)),
                    models.Q(("captives", None), ("unit__isnull", False)),
                    _connector="OR",
                ),
                name="one_account",
            ),
        ),
    ]
