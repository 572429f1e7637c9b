"""The record of every change. Rows are only ever added, by `campaign.ledger.post`."""

from datetime import date
from typing import Any

from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone

from campaign.display.prose import MAX_PROSE
from campaign.display.words import MAX_NAME
from campaign.models.campaigns import Campaign
from campaign.models.columns import Column
from campaign.models.roster import (
    STATUSES,
    Alliance,
    Army,
    Character,
    Domain,
    Place,
    Unit,
    UnitType,
)

MAX_REASON = 300
# Of postings and battles. Those from before the campaign kept time have no day.
LATEST_FIRST = (
    models.F("day").desc(nulls_last=True),
    models.F("session__number").desc(nulls_last=True),
    "-pk",
)
# Of records, as `Posting.order` is of postings.
ITS_TURN = Coalesce("posting__part_of", "posting")
POSTING_KINDS = {
    "muster": "Mustered",
    "recruit": "Recruited",
    "recover": "Recovered from wounds",
    "succumb": "Died of wounds",
    "desert": "Deserted",
    "disband": "Disbanded",
    "correct": "Corrected",
    "revise": "Roster changed",
    "split": "Split",
    "merge": "Merged",
    "transfer": "Transferred",
    "battle": "Battle",
    "recount": "Losses corrected",
    "ransom": "Ransomed",
    "release": "Released",
    "escape": "Escaped",
    "perish": "Died in captivity",
    "retype": "Changed type",
    "defect": "Changed domain",
    "archive": "Archived",
    "restore": "Restored",
    "march": "Marched",
    "siege": "Siege",
    "alliance": "Allies changed",
    "payment": "Paid",
    "time": "Time passed",
    "reversal": "Taken back",
}


class GameSession(models.Model):
    """The one with the highest number is the current one."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sessions")
    number = models.PositiveIntegerField(validators=[MaxValueValidator(100_000)])
    date = models.DateField("real date", default=date.today)
    day = models.IntegerField(null=True, blank=True)
    world_date = models.CharField("date in the world", max_length=MAX_NAME, blank=True)
    note = models.TextField("referee’s notes", max_length=MAX_PROSE, blank=True)
    # Its recap
    title = models.CharField(max_length=MAX_NAME, blank=True)
    words = models.TextField("your own words", max_length=MAX_PROSE, blank=True)
    shared = models.BooleanField("share this recap with the players", default=False)
    changed = models.DateTimeField(null=True, blank=True)  # when it was last shared or reworded
    lines = models.JSONField(default=dict, blank=True)  # see `campaign.recap_lines`

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("campaign", "number", name="one_session_a_number")]

    def __str__(self) -> str:
        return f"Session {self.number}"


class Posting(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="postings")
    key = models.CharField(max_length=64)
    kind = models.CharField(max_length=10)
    reason = models.CharField(max_length=MAX_REASON, blank=True)
    session = models.ForeignKey(GameSession, models.SET_NULL, null=True)
    battle = models.SlugField(blank=True, db_index=False)  # its slug: battles live a layer above
    # Reversing a reversal makes the change again, under its own kind.
    reverses = models.OneToOneField("self", models.CASCADE, null=True, related_name="reversal")
    # Some lines of a passing of time, set apart to be taken back; or one of several takings back.
    part_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    # True of a change that is in force. A taking back or a redo only turns that off and on.
    stands = models.BooleanField(default=True)
    day = models.IntegerField(null=True, blank=True)
    posted = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "battle"], name="postings_of_a_battle"),
            models.Index(fields=["campaign", "day"], name="postings_by_day"),
            models.Index(
                fields=["campaign"], name="postings_undone", condition=models.Q(stands=False)
            ),
        ]
        constraints = [models.UniqueConstraint("campaign", "key", name="posted_once")]

    def __str__(self) -> str:
        return POSTING_KINDS[self.kind]

    @property
    def order(self) -> tuple[int, int]:
        """A part comes just after its whole, however much later it was set apart."""
        return self.part_of_id or self.pk, self.pk

    @property
    def original(self) -> "Posting":
        """The change that this takes back or redoes, or else itself."""
        posting = self
        while posting.reverses:
            posting = posting.reverses
        return posting


class Captives(models.Model):
    """Rank and file taken together. `unit` is the one that they were taken from."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    type = models.CharField(max_length=MAX_NAME)
    unit = models.ForeignKey(Unit, models.SET_NULL, null=True, related_name="+")
    captor = models.ForeignKey(Domain, models.SET_NULL, null=True, related_name="+")
    key = models.CharField(max_length=24, blank=True, default="")  # that unit's, in their battle

    def __str__(self) -> str:
        return f"Captive {self.type}"


def noted(model: type[models.Model]) -> Any:
    """What was so at the posting. It is for telling of it, and nothing rests on it."""
    return models.ForeignKey(model, models.CASCADE, null=True, related_name="+", editable=False)


class LedgerRecord(models.Model):
    """A part of a posting. Each kind has a module in `campaign.ledger`."""

    posting: "models.ForeignKey[Posting, Posting]"

    class Meta:
        abstract = True


class Entry(LedgerRecord):
    """A change in the numbers of one unit, or of one band of captives."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="entries")
    unit = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="entries")
    captives = models.ForeignKey(Captives, models.CASCADE, null=True, related_name="entries")
    heads = models.IntegerField(default=0)
    wounded = models.IntegerField(default=0)
    # The ledger's own: heads going with their unit to another army, into a merger or the archive.
    derived = models.BooleanField(default=False)
    # The unit's at the time, since all four can change.
    name = models.CharField(max_length=MAX_NAME, blank=True)
    army = models.ForeignKey(Army, models.CASCADE, null=True, related_name="+")
    type = models.ForeignKey(UnitType, models.CASCADE, null=True, related_name="+")
    domain = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    due = models.IntegerField(null=True)  # the day that these wounded recover, if not the usual one
    source = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="+")  # of moved heads

    class Meta:
        indexes = [
            models.Index(fields=["unit", "heads", "wounded"], name="headcounts"),
            models.Index(fields=["unit", "wounded"], name="wounds", condition=~models.Q(wounded=0)),
        ]
        constraints = [
            models.CheckConstraint(
                name="one_account",
                condition=models.Q(unit=None, captives__isnull=False)
                | models.Q(unit__isnull=False, captives=None),
            )
        ]

    def __str__(self) -> str:
        return f"{self.heads:+} {self.unit or self.captives}"


class Fate(LedgerRecord):
    """What became of a character, and what they were before, so that it can be taken back."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="fates")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    was = models.CharField(max_length=10, choices=STATUSES)
    was_held_by = models.ForeignKey(Domain, models.SET_NULL, null=True, related_name="+")
    status = models.CharField(max_length=10, choices=STATUSES)
    captor = models.ForeignKey(Domain, models.SET_NULL, null=True, related_name="+")
    # The character's at the time.
    army = models.ForeignKey(Army, models.SET_NULL, null=True, related_name="+")
    domain = models.ForeignKey(Domain, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.character}: {self.status}"


class Handover(LedgerRecord):
    posting = models.ForeignKey(Posting, models.CASCADE, related_name="handovers")
    place = models.ForeignKey(Place, models.CASCADE, related_name="+")
    giver = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    taker = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.place} passes from {self.giver} to {self.taker}"


class Retyping(LedgerRecord):
    posting = models.ForeignKey(Posting, models.CASCADE, related_name="retypings")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    was = models.ForeignKey(UnitType, models.CASCADE, related_name="+")
    type = models.ForeignKey(UnitType, models.CASCADE, related_name="+")
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+")  # the unit's at the time
    name = models.CharField(max_length=MAX_NAME, blank=True)
    army = noted(Army)

    def __str__(self) -> str:
        return f"{self.unit} goes from {self.was} to {self.type}"


class Defection(LedgerRecord):
    posting = models.ForeignKey(Posting, models.CASCADE, related_name="defections")
    army = models.ForeignKey(Army, models.CASCADE, related_name="+")
    giver = models.ForeignKey(Domain, models.CASCADE, related_name="+")
    taker = models.ForeignKey(Domain, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.army} passes from {self.giver} to {self.taker}"


class Pact(LedgerRecord):
    """An alliance is made or broken."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="pacts")
    alliance = models.ForeignKey(Alliance, models.CASCADE, related_name="+")
    holds = models.BooleanField()

    def __str__(self) -> str:
        return f"A change in {self.alliance}"


class Archival(LedgerRecord):
    """An army, or else the domain itself, goes into the archive or comes out."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="archivals")
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+")
    army = models.ForeignKey(Army, models.CASCADE, null=True, related_name="archivals")
    archived = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.army or self.domain} is {'archived' if self.archived else 'on the rosters'}"


class Amendment(LedgerRecord):
    """One plain field of something on the rosters, changed as part of a posting."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="amendments")
    unit = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="+")
    army = models.ForeignKey(Army, models.CASCADE, null=True, related_name="+")
    domain = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    type = models.ForeignKey(UnitType, models.CASCADE, null=True, related_name="+")
    place = models.ForeignKey(Place, models.CASCADE, null=True, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    # What is changed, if it names nothing else. Otherwise the column whose cell is.
    column = models.ForeignKey(Column, models.CASCADE, null=True, related_name="+")
    field = models.CharField(max_length=20)
    was = models.TextField(blank=True)
    now = models.TextField(blank=True)
    # A store rises or falls by so much, whatever it held. Its players may know of only a part.
    by = models.CharField(max_length=MAX_NAME, blank=True)
    by_known = models.CharField(max_length=MAX_NAME, blank=True)
    unit_name = models.CharField(max_length=MAX_NAME, blank=True)
    unit_type = noted(UnitType)
    in_army = noted(Army)
    in_domain = noted(Domain)

    def __str__(self) -> str:
        return f"A change of {self.field}"


class Appointment(LedgerRecord):
    posting = models.ForeignKey(Posting, models.CASCADE, related_name="appointments")
    army = models.ForeignKey(Army, models.CASCADE, related_name="+")
    was = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")
    commander = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")
    domain = noted(Domain)

    def __str__(self) -> str:
        return f"{self.army} is led by {self.commander or 'nobody'}"


class Assignment(LedgerRecord):
    """A unit, or else a character, goes from one army to another."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="assignments")
    unit = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    was = models.ForeignKey(Army, models.CASCADE, null=True, related_name="+")
    army = models.ForeignKey(Army, models.CASCADE, null=True, related_name="+")
    giver = noted(Domain)
    taker = noted(Domain)

    def __str__(self) -> str:
        return f"{self.unit or self.character} goes from {self.was} to {self.army}"


class Reliance(LedgerRecord):
    """A correction was worked out from what had become of some wounded, captives or character."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="reliances")
    unit = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="+")
    captives = models.ForeignKey(Captives, models.CASCADE, null=True, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"What had become of {self.unit or self.captives or self.character}"


class Merger(LedgerRecord):
    """A unit becomes part of another, or stops being so."""

    posting = models.ForeignKey(Posting, models.CASCADE, related_name="mergers")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    was = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="+")
    into = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.unit} is part of {self.into or 'no other'}"
