"""Campaigns, and who may open them."""

import secrets
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse
from django.utils import timezone
from msgspec.structs import replace

from campaign.display.calendar import FIRST_DAY, Calendar, or_first, read_past
from campaign.display.months import MAX_WEEKDAYS_TEXT, read_months, read_weekdays
from campaign.display.prose import MAX_PROSE
from campaign.display.words import MAX_NAME
from campaign.hiding import TABLE
from campaign.house_rules import CASUALTIES, DODGE, MORALE, read_encounters, usual_encounters
from rules.house import HouseRules

SHARING = {"private": "Private", "posted": "Shared once posted", "live": "Shared live"}
PLAYER_DICE = {
    "off": "Only the referee rolls",
    "tap": "Players tap to roll",
    "type": "Players tap, or type their own dice",
}


def new_token() -> str:
    return secrets.token_urlsafe(18)


def built_in_systems() -> list[str]:
    return ["12d20", "attrition"]


class Referee(AbstractUser):
    # True for the first referee and null for the rest, so the welcome link cannot work twice.
    founder = models.BooleanField(null=True, unique=True, editable=False)


class Campaign(models.Model):
    name = models.CharField(max_length=MAX_NAME)
    description = models.TextField("public description", max_length=MAX_PROSE, blank=True)
    coin = models.CharField(max_length=20, default="gp", help_text="What wages are paid in.")
    period = models.CharField(max_length=20, default="month", help_text="How often they are paid.")
    period_days = models.IntegerField(null=True, blank=True)  # or else the calendar's months
    paid_yearly = models.BooleanField(default=False)  # or its years
    payday = models.IntegerField(default=FIRST_DAY)  # any one of them, if they go by days
    first_payday = models.IntegerField(null=True, blank=True)  # as typed: none comes before it
    recovery_days = models.IntegerField(null=True, blank=True)
    wounded_share = models.SmallIntegerField(null=True, blank=True)  # the usual % of the lost
    day = models.IntegerField(null=True, blank=True)  # today, once the campaign keeps time
    calendar_kind = models.CharField(max_length=10, default="plain")
    months = models.TextField(blank=True)
    era = models.CharField(max_length=20, blank=True)
    day_offset = models.IntegerField(default=0)  # from a day to the calendar's own count
    leap_every = models.SmallIntegerField(null=True, blank=True)  # years
    weekdays = models.CharField(max_length=MAX_WEEKDAYS_TEXT, blank=True)
    weekday_offset = models.SmallIntegerField(default=0)  # the weekday of day 0
    past_calendars = models.JSONField(default=list, blank=True)  # each a PastCalendar
    systems = models.JSONField(default=built_in_systems)  # the names of the rules that it uses
    game = models.CharField(max_length=MAX_NAME, blank=True)  # what it calls its other rules
    strength = models.CharField(max_length=12, blank=True)  # the key of their column, or else heads
    casualties = models.CharField(max_length=20, choices=CASUALTIES, default="standard")
    morale = models.CharField(max_length=20, choices=MORALE, default="2d6-under")
    morale_target = models.SmallIntegerField(default=7)
    dodge = models.CharField("Dodge", max_length=20, choices=DODGE, default="under")
    encounters = models.TextField(max_length=MAX_PROSE, default=usual_encounters)
    takes_orders = models.BooleanField(default=False)  # and letters, through domains' links
    # What a new battle starts with
    sharing = models.CharField(max_length=10, choices=SHARING, default="private")
    player_dice = models.CharField(max_length=10, choices=PLAYER_DICE, default="off")
    # Rises with every change, so that players' pages know when to look again.
    updates = models.BigIntegerField(default=0, editable=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("home", args=[self.pk])

    @property
    def today(self) -> int:
        return or_first(self.day)

    @property
    def calendar(self) -> Calendar:
        return Calendar(
            self.calendar_kind,
            read_months(self.months),
            self.era,
            self.day_offset,
            self.leap_every,
            read_weekdays(self.weekdays),
            self.weekday_offset,
            read_past(self.past_calendars),
        )

    def house_rules(self) -> HouseRules:
        chosen: tuple[Any, ...] = self.casualties, self.morale, self.morale_target, self.dodge
        return replace(HouseRules(*chosen), encounters=read_encounters(self.encounters))


class Membership(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    referee = models.ForeignKey(Referee, models.CASCADE, related_name="memberships")
    owner = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "referee", name="one_membership")]

    def __str__(self) -> str:
        return f"{self.referee} in {self.campaign}"


class Invitation(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.campaign}"


class PlayerLink(models.Model):
    """A way in: for the whole table, or for the players of one domain."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="links")
    domain = models.ForeignKey("Domain", models.CASCADE, null=True, related_name="links")
    token = models.CharField(max_length=40, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"{self.domain}’s link" if self.domain else "The campaign link"

    def save(self, **options: Any) -> None:
        super().save(**options)
        if self.domain:  # it is the players' from now on
            self.domain.linked = True
            self.domain.save(update_fields=["linked"])

    def get_absolute_url(self) -> str:
        return reverse("player_chronicle", args=[self.token])

    @property
    def reader(self) -> str:
        return self.domain.key if self.domain else TABLE


class RetiredLink(models.Model):
    """A link that was replaced or revoked. It opens nothing, but it can be brought back."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="retired_links")
    domain = models.ForeignKey("Domain", models.CASCADE, null=True, related_name="+")
    token = models.CharField(max_length=40, unique=True)
    retired = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(PlayerLink(domain=self.domain))


class Receipt(models.Model):
    """A form that was saved, so that the very same one is not saved twice."""

    digest = models.CharField(max_length=64, primary_key=True)
    address = models.CharField(max_length=200)  # where it led

    def __str__(self) -> str:
        return self.address
