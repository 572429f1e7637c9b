"""Orders, letters and news. None of them changes the war, so none is a posting."""

import secrets
from typing import Any

from django.db import models
from django.utils import timezone

from campaign.display.words import MAX_NAME, shortened
from campaign.models.campaigns import Campaign
from campaign.models.ledger import Posting
from campaign.models.roster import Army, Domain, Place

MAX_WORDS = 2000
KINDS = {"order": "An order", "letter": "A letter", "news": "News"}
STATES = {
    "waiting": "Waiting",  # for the referee; an order that has a day, from that day
    "sent": "Sent",  # a letter or news, which its reader has from the day that it arrives
    "carried out": "Carried out",
    "done": "Done",
    "refused": "Refused",
    "withdrawn": "Withdrawn",
    "lost": "Lost",
}


def new_message_key() -> str:
    """Random, so that it says nothing of how many others there are."""
    return secrets.token_hex(8)


def setting_out(today: int, arrives: int) -> dict[str, Any]:
    """The fields of one that is given its days now."""
    return {"arrives": arrives, "given": timezone.now(), "given_on": today}


class MessageQuerySet(models.QuerySet["Message"]):
    def open(self) -> "MessageQuerySet":
        """An order whose march has been taken back is open again."""
        undone = models.Q(state="carried out", posting__stands=False)
        return self.filter(models.Q(state="waiting") | undone)

    def waiting(self, today: int) -> "MessageQuerySet":
        """For the referee to deal with now."""
        return self.open().exclude(arrives__gt=today)

    def on_their_way(self, today: int) -> "MessageQuerySet":
        return (self.open() | self.filter(state="sent")).filter(arrives__gt=today)

    def delivered(self, today: int) -> "MessageQuerySet":
        """This follows from the date alone, so taking time back undoes it."""
        return self.filter(state="sent", arrives__lte=today)


class Message(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="messages")
    key = models.CharField(max_length=16, default=new_message_key, editable=False)
    kind = models.CharField(max_length=10, choices=KINDS)
    state = models.CharField(max_length=12, choices=STATES, default="waiting")
    # Whose order it is, or whose players wrote the letter. They see it only if they wrote it.
    sender = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    by_players = models.BooleanField(default=False)
    signed = models.CharField(max_length=MAX_NAME, blank=True)  # the name that its reader sees
    # Of a letter or news. News with none is for everyone.
    reader = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    # The letter that this is a third domain's reading of.
    copy_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="copies")
    words = models.TextField(max_length=MAX_WORDS, blank=True)
    reply = models.TextField(max_length=MAX_WORDS, blank=True)  # the referee's, to its sender
    army = models.ForeignKey(Army, models.SET_NULL, null=True, related_name="+")
    posting = models.ForeignKey(Posting, models.SET_NULL, null=True, related_name="+")  # its march
    battle = models.CharField(max_length=10, blank=True)  # the slug of one that it tells of
    revealed = models.BooleanField(default=False)  # that battle is known to its reader by it alone
    relayed = models.CharField(max_length=16, blank=True)  # a digest of what Discord last got
    written = models.DateTimeField(default=timezone.now)
    day = models.IntegerField()  # on which it was sent
    arrives = models.IntegerField(null=True)
    # When it was given its days, and the day that they count from, if not as it was written.
    given = models.DateTimeField(null=True)
    given_on = models.IntegerField(null=True)

    objects = MessageQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["campaign", "state", "arrives"], name="messages_by_state")]
        constraints = [models.UniqueConstraint("campaign", "key", name="one_message_a_key")]

    def __str__(self) -> str:
        return f"{KINDS[self.kind]}: “{shortened(self.words, 60)}”"


class Waypoint(models.Model):
    """A stop on the route that an order asks for. They are in the order of their ids."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="route")
    place = models.ForeignKey(Place, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.place)
