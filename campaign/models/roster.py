"""What a campaign keeps from one game night to the next. Headcounts are in the ledger."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.crypto import get_random_string

from campaign import pins
from campaign.amounts import AmountField
from campaign.display.colours import COLOURS
from campaign.display.prose import MAX_PROSE
from campaign.display.words import MAX_NAME
from campaign.hiding import Hidden, HiddenField, inside, knows
from campaign.models.campaigns import Campaign
from campaign.position import Course, CourseField, Position
from rules.attrition.strength import STRONGHOLD
from rules.forces import USUAL_MORALE

SCORE = [MinValueValidator(0), MaxValueValidator(100)]
IN_ORDER = (models.F("position").asc(nulls_last=True), "pk")  # of units
LED_AND_PLACED = ("commander", "place", "destination")  # what a line about an army reads
RUN_BY_PLAYERS = models.Q(players=True, archived=False) | models.Q(linked=True)  # of domains
STATUSES = {"free": "Free", "captive": "Captive", "dead": "Dead"}
_KEY_LETTERS = "bcdfghjkmnpqrstvwxz23456789"


class Archivable(models.Model):
    """What has history is archived, never deleted."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    name = models.CharField(max_length=MAX_NAME)
    archived = models.BooleanField(default=False)

    named_within: tuple[str, ...] | None = None  # fields that, with the name, must differ

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def names_taken(self, **within: object) -> set[str]:
        """Those of the others that are not archived, casefolded."""
        if self.named_within is None:
            return set()
        same = {name: getattr(self, f"{name}_id") for name in self.named_within} | within
        others = type(self)._default_manager.filter(
            campaign=self.campaign_id, archived=False, **same
        )
        return {
            name.casefold() for name in others.exclude(pk=self.pk).values_list("name", flat=True)
        }


class Described(Archivable):
    hidden = HiddenField(default=False, blank=True)
    description = models.TextField("public description", max_length=MAX_PROSE, blank=True)
    note = models.TextField("referee’s note", max_length=MAX_PROSE, blank=True)

    class Meta:
        abstract = True


class WithColumns(models.Model):
    own = models.JSONField(default=dict, editable=False)  # as `campaign.fields.own` describes

    class Meta:
        abstract = True


def new_key(prefix: str) -> str:
    return prefix + get_random_string(8, _KEY_LETTERS)


class UnitType(Archivable, WithColumns):
    named_within = ()
    other_names = models.CharField(
        max_length=300, blank=True, help_text="With commas between them. Typed lists know them too."
    )
    value = AmountField("combat value", help_text="Of one head, in 12d20.")
    worth = AmountField(help_text="Of one head, in Attrition. A monster’s is its CR, such as 1/4.")
    wage = AmountField(null=True, blank=True, help_text="For one head.")


def new_domain_key() -> str:
    return new_key("d")


class Domain(Described, WithColumns):
    named_within = ()
    # Stands for its players in whatever is known only to some. All are of one length.
    key = models.CharField(max_length=9, default=new_domain_key, editable=False)
    # It has had a link. No revoking, archiving or taking back makes it any less the players'.
    linked = models.BooleanField(default=False, editable=False)
    ready_on = models.IntegerField(null=True, editable=False)  # the day its players had sent all
    colour = models.CharField(max_length=20, choices={name: name.title() for name in COLOURS})
    players = models.BooleanField("the players run it", default=False)
    purse = models.BooleanField("it keeps a purse", default=False)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "key", name="one_domain_a_key")]

    def get_absolute_url(self) -> str:
        return reverse("domain", args=[self.campaign_id, self.pk])

    @property
    def knows_itself(self) -> bool:
        return knows(self.key, self.hidden)

    @property
    def run_by_players(self) -> bool:
        return self.linked or (self.players and not self.archived)


class Place(Archivable, WithColumns):
    named_within = ()
    domain = models.ForeignKey(
        Domain,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="places",
        verbose_name="held by",
    )
    defence = AmountField("defence multiplier", default=1)
    stronghold = models.BooleanField(
        f"a stronghold, worth {STRONGHOLD} in Attrition", default=False
    )
    hidden = HiddenField(default=False, blank=True)
    income = AmountField(null=True, blank=True)
    note = models.TextField("referee’s note", max_length=MAX_PROSE, blank=True)
    # Its pin, as fractions of the map, so that a larger picture can take the map's place.
    x = models.FloatField(null=True, blank=True)
    y = models.FloatField(null=True, blank=True)

    @property
    def pin(self) -> str:
        return pins.as_text(self.x, self.y)


class Road(models.Model):
    """How long the last march between two places was given."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    first = models.ForeignKey(Place, models.CASCADE, related_name="+")
    second = models.ForeignKey(Place, models.CASCADE, related_name="+")
    days = models.IntegerField()

    def __str__(self) -> str:
        return f"From {self.first} to {self.second}"


class Alliance(models.Model):
    """Of two domains, the lower id first. It stays when it is broken, for History."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="alliances")
    first = models.ForeignKey(Domain, models.CASCADE, related_name="+")
    second = models.ForeignKey(Domain, models.CASCADE, related_name="+")
    holds = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("first", "second", name="one_alliance_a_pair")]

    def __str__(self) -> str:
        return f"the alliance of {self.first} and {self.second}"


class Positioned(models.Model):
    place = models.ForeignKey(Place, models.SET_NULL, null=True, blank=True, related_name="+")
    destination = models.ForeignKey(Place, models.SET_NULL, null=True, blank=True, related_name="+")
    length = models.IntegerField(default=0)
    covered = models.IntegerField(default=0)
    since = models.IntegerField(null=True, blank=True)
    course = CourseField(default=Course, editable=False)
    siege = models.IntegerField(null=True, blank=True)
    blockade = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def position(self) -> Position:
        return Position._make(getattr(self, name) for name in Position._fields)


class Army(Described, Positioned, WithColumns):
    named_within = ("domain",)
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="armies")
    commander = models.ForeignKey(
        "Character", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    morale = models.SmallIntegerField(default=USUAL_MORALE, validators=SCORE)

    def get_absolute_url(self) -> str:
        return reverse("army", args=[self.campaign_id, self.pk])

    @property
    def secret(self) -> Hidden:
        return inside(self.hidden, self.domain.hidden)


def new_unit_key() -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    return new_key("u")


class Unit(Archivable, WithColumns):
    name = models.CharField(max_length=MAX_NAME, blank=True)
    # Its id in downloaded rosters. No two that are on the rosters share one.
    key = models.CharField(max_length=12, default=new_unit_key, editable=False)
    position = models.IntegerField(null=True, blank=True)  # in its army; those without come last
    note = models.TextField("referee’s note", max_length=MAX_PROSE, blank=True)
    army = models.ForeignKey(Army, models.CASCADE, related_name="units")
    type = models.ForeignKey(UnitType, models.CASCADE, related_name="units")
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    hidden = HiddenField(default=False, blank=True)
    wage = AmountField(
        "its own wage", null=True, blank=True, help_text="For one head, in place of its type’s."
    )
    # One that is yet to join waits in the archive, and has no entry until its day.
    joins = models.IntegerField(null=True, editable=False)
    joins_with = models.IntegerField(default=0, editable=False)  # heads
    leaves = models.IntegerField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name or self.type.name

    def get_absolute_url(self) -> str:
        return reverse("unit_history", args=[self.campaign_id, self.pk])


class Character(Described):
    player = models.BooleanField("a player character", default=False)
    dodge = models.SmallIntegerField("Dodge", default=10, validators=SCORE)
    army = models.ForeignKey(
        Army, models.SET_NULL, null=True, blank=True, related_name="characters"
    )
    status = models.CharField(max_length=10, choices=STATUSES, default="free")
    captor = models.ForeignKey(
        Domain, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="held by"
    )

    @property
    def secret(self) -> Hidden:
        return inside(self.hidden, self.army.secret if self.army else False)

    @property
    def fate(self) -> tuple[str, int | None]:
        return self.status, self.captor_id
