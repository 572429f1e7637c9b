"""The ledger's records of marches, money and time, and the referee's reminders."""

from fractions import Fraction

from django.db import models

from campaign.display.words import MAX_NAME
from campaign.models.campaigns import Campaign
from campaign.models.ledger import MAX_REASON, LedgerRecord, Posting, noted
from campaign.models.roster import Army, Character, Domain, Place, Positioned, Unit, UnitType
from campaign.position import Course, CourseField, Position


class Move(LedgerRecord, Positioned):
    """An army's new position, and the one that it had."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="moves")
    army = models.ForeignKey(Army, models.CASCADE, related_name="moves")
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+")  # the army's at the time
    day = models.IntegerField(null=True)  # of an arrival, which may come before its posting's
    was_place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="+")
    was_destination = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="+")
    was_length = models.IntegerField(default=0)
    was_covered = models.IntegerField(default=0)
    was_since = models.IntegerField(null=True)
    was_course = CourseField(default=Course)
    was_siege = models.IntegerField(null=True)
    was_blockade = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"A move of {self.army}"

    @classmethod
    def between(cls, army: int, was: Position, now: Position, day: int | None = None) -> "Move":
        before = {f"was_{name}": value for name, value in was._asdict().items()}
        return cls(army_id=army, day=day, **before, **now._asdict())

    @property
    def was(self) -> Position:
        return Position._make(getattr(self, f"was_{name}") for name in Position._fields)


class Payment(LedgerRecord):
    """Into a domain's purse, or out of it. The database can add exact amounts up in this form."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="payments")
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+")
    numerator = models.BigIntegerField()
    denominator = models.IntegerField(default=1)
    purpose = models.CharField(max_length=10, blank=True)  # wages, income or back pay
    day = models.IntegerField(null=True)  # its payday
    told = models.CharField(max_length=MAX_REASON, blank=True)  # to this domain's players alone
    # What it was for, where that may be a secret. Players know of it only while they know of those.
    unit = noted(Unit)
    army = noted(Army)
    place = noted(Place)
    character = noted(Character)

    def __str__(self) -> str:
        return f"{self.amount} for {self.domain}"

    @property
    def amount(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)


class Passage(LedgerRecord):
    """The campaign goes from one day to another."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="passages")
    was = models.IntegerField()
    day = models.IntegerField()

    def __str__(self) -> str:
        return f"From day {self.was} to day {self.day}"


class Notice(LedgerRecord):
    """The day on which a unit joins or leaves is set, or is cleared when it does."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="notices")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    field = models.CharField(max_length=10)  # joins or leaves
    was = models.IntegerField(null=True)
    day = models.IntegerField(null=True)
    # The unit's at the time.
    name = models.CharField(max_length=MAX_NAME, blank=True)
    type = models.ForeignKey(UnitType, models.CASCADE, related_name="+")
    army = models.ForeignKey(Army, models.CASCADE, related_name="+")
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"The day that {self.unit} {self.field}"


class Reminder(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="reminders")
    day = models.IntegerField()
    text = models.CharField("reminder", max_length=MAX_REASON)
    done = models.BooleanField(default=False)
    every = models.IntegerField(null=True, blank=True)  # days, if it repeats

    def __str__(self) -> str:
        return self.text


class ReminderTick(LedgerRecord):
    """A reminder comes up, or is set again."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="reminder_ticks")
    reminder = models.ForeignKey(Reminder, models.CASCADE, related_name="+")
    done = models.BooleanField()
    # One that repeats is never done: its day moves instead.
    was = models.IntegerField(null=True)
    day = models.IntegerField(null=True)

    def __str__(self) -> str:
        return str(self.reminder)
