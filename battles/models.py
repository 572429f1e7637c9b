import secrets
from datetime import date, timedelta
from fractions import Fraction
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from battles.values.hiding import SITE
from battles.values.storage import read_game
from battles.values.webhooks import Webhook
from campaign import known, ledger
from campaign.display.prose import MAX_PROSE
from campaign.display.words import MAX_NAME
from campaign.hiding import TABLE, Hidden, HiddenField, knows
from campaign.models import (
    Army,
    Campaign,
    Character,
    Domain,
    GameSession,
    Message,
    Picture,
    Place,
    Unit,
)
from campaign.models.campaigns import PLAYER_DICE
from campaign.models.ledger import LATEST_FIRST
from campaign.position import Point, at, towards

MAX_NOTE = 2000
MAX_CAPTION = 300
MAX_SIGHTING = 300
PLAYERS_SIDES = {"first": "The first side", "second": "The second side", "neither": "Neither"}
ENEMY_FIGURES = {
    "rough": "Rough: the nearest of 1, 2, 5, 10, 20, 50…",
    "close": "Close: within 20%, and exact up to five",
    "exact": "Exact",
}
STATUSES = {"open": "In progress", "decided": "Losses not yet posted", "posted": "Finished"}
# Well past the timeouts, so that only a server that was stopped leaves a sending unfinished.
LONGEST_SENDING = timedelta(minutes=2)
# A list reads a set-up only for the name of its game, and most have none.
_SETUP_WITH_GAME = models.Case(
    models.When(setup__contains='"game":""', then=None),
    models.When(setup__contains='"game":"', then="setup"),
)


def new_slug() -> str:
    """Random, so that the addresses of shared battles say nothing about the others."""
    return secrets.token_hex(5)


class BattleQuerySet(models.QuerySet["Battle"]):
    def real(self) -> "BattleQuerySet":
        return self.filter(rehearsal=False, archived=False)

    def known_to(self, reader: str) -> "BattleQuerySet":
        return self.filter(known.itself(reader), shared=True, rehearsal=False, archived=False)

    def unknown_to(self, reader: str) -> "BattleQuerySet":
        return self.real().exclude(known.itself(reader), shared=True)

    def latest_first(self) -> "BattleQuerySet":
        return self.order_by(*LATEST_FIRST)

    def last_shown_first(self) -> "BattleQuerySet":
        return self.order_by(models.F("shown").desc(nulls_last=True), "-pk")

    def for_lists(self) -> "BattleQuerySet":
        bulky = (
            "setup",
            "aftermath",
            "overrides",
            "names",
            "description",
            "closing",
            "note",
            "session__note",
        )
        lean = self.select_related("session").defer(*bulky)
        return lean.annotate(setup_with_game=_SETUP_WITH_GAME).latest_first()


class Battle(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="battles")
    slug = models.SlugField(default=new_slug, db_index=False)
    session = models.ForeignKey(GameSession, models.SET_NULL, null=True, blank=True)
    site = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="+")
    site_name = models.CharField(max_length=MAX_NAME, blank=True)  # as it was then
    # With no site, the road that it was fought on, and how far along.
    road_from = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="+")
    road_to = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="+")
    road_share = models.FloatField(default=0)
    system = models.CharField(max_length=24)
    rehearsal = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    matchup = models.CharField(max_length=250)  # names hidden armies too: for referees only

    setup = models.TextField()
    aftermath = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=STATUSES, default="open")
    revision = models.IntegerField(default=0)  # rises with each step and undo; forms must match it
    # When it was shared, posted or reworded. It is the feed's date, so no secret may move it.
    changed = models.DateTimeField(default=timezone.now)

    title = models.CharField(max_length=MAX_NAME, blank=True)
    place = models.CharField(max_length=MAX_NAME, blank=True)
    date = models.DateField("real date", default=date.today)
    day = models.IntegerField(null=True, blank=True)
    world_date = models.CharField("date in the world", max_length=MAX_NAME, blank=True)
    description = models.TextField("introduction", max_length=MAX_PROSE, blank=True)
    closing = models.TextField("closing words", max_length=MAX_PROSE, blank=True)
    note = models.TextField("referee’s note", max_length=MAX_PROSE, blank=True)

    shared = models.BooleanField(default=False)
    hidden = HiddenField(default=False)  # even while it is shared
    share_when_posted = models.BooleanField(default=False)
    shown = models.DateTimeField(null=True, blank=True)  # last shared, or played in players' sight
    player_dice = models.CharField(max_length=10, choices=PLAYER_DICE, blank=True)  # or the usual
    waiting = models.JSONField(default=dict)  # by throw, players' rolls for the present question
    enemy_figures = models.CharField(max_length=10, choices=ENEMY_FIGURES, default="close")
    players_side = models.CharField(max_length=10, choices=PLAYERS_SIDES, blank=True)
    overrides = models.JSONField(default=dict)  # by key: hidden or not, whatever the roster says
    names = models.JSONField(default=dict)  # by key: corrections, laid over the set-up and steps
    disclosed = models.JSONField(default=list)  # pairs of a player's domain and who may know it
    chances = models.JSONField(default=list)  # each side's chance at the outset, once revealed

    objects = BattleQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "status"], name="unfinished_battles"),
            models.Index(fields=["campaign", "day"], name="battles_by_day"),
        ]
        constraints = [models.UniqueConstraint("campaign", "slug", name="one_battle_a_slug")]

    def __str__(self) -> str:
        return self.title or self.matchup

    def get_absolute_url(self) -> str:
        return self.url("battle")

    @property
    def game(self) -> str:
        stored = self.setup_with_game if hasattr(self, "setup_with_game") else self.setup
        return read_game(stored).game if stored else ""

    @property
    def site_called(self) -> str:
        return str(self.names.get(SITE, self.site_name))

    @property
    def point(self) -> Point:
        if not (self.road_from_id and self.road_to_id):
            return at(self.site_id)
        return towards(at(self.road_from_id), self.road_to_id, Fraction(self.road_share))

    @property
    def sharing(self) -> str:
        return "live" if self.shared else "posted" if self.share_when_posted else "private"

    @property
    def secret(self) -> Hidden:
        return self.hidden if self.shared else True

    def is_known_to(self, reader: str) -> bool:
        return knows(reader, self.secret) and not (self.rehearsal or self.archived)

    @property
    def dice_of_players(self) -> str:
        """How they may roll just now: "tap", "type" or not at all."""
        chosen = self.player_dice or self.campaign.player_dice
        seen = self.shared and not (self.rehearsal or self.archived)
        return chosen if seen and self.status == "open" and chosen != "off" else ""

    def url(self, name: str, *args: object) -> str:
        return reverse(name, args=[self.campaign_id, self.slug, *args])

    def update(self, **changes: Any) -> None:
        with ledger.locked(self.campaign):
            Battle.objects.filter(pk=self.pk).update(**changes)
        for name, value in changes.items():
            setattr(self, name, value)


class Step(models.Model):
    battle = models.ForeignKey(Battle, models.CASCADE, related_name="steps")
    revision = models.IntegerField()  # steps made by one click share it, and are undone together
    events = models.TextField()
    struck = models.BooleanField(default=False)
    resolved = models.BooleanField(default=False)  # decided by playing to the end
    note = models.TextField(max_length=MAX_NOTE, blank=True)
    private = models.BooleanField("for referees only", default=False)

    def __str__(self) -> str:
        return f"Step {self.revision} of {self.battle}"


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def unposted(self) -> "ParticipantQuerySet":
        """In battles whose losses are still to come."""
        real = self.filter(battle__rehearsal=False, battle__archived=False)
        return real.filter(battle__status__in=("open", "decided"))


class Participant(models.Model):
    """Links one of a battle's keys to a roster. What was typed has none until it joins one."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="participants")
    key = models.CharField(max_length=24)
    unit = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="engagements")
    army = models.ForeignKey(Army, models.CASCADE, null=True, related_name="+")
    domain = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    # Whom it then belonged to, if they did not fight: a guest's, or those of saved survivors.
    home_army = models.ForeignKey(Army, models.SET_NULL, null=True, related_name="+")
    home_domain = models.ForeignKey(Domain, models.SET_NULL, null=True, related_name="+")

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("battle", "key", name="one_participant_a_key")]

    def __str__(self) -> str:
        return f"{self.key} in {self.battle}"


class Photo(models.Model):
    """Players get it with the report if its picture is shared."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="photos")
    picture = models.OneToOneField(Picture, models.CASCADE, related_name="photo")
    caption = models.CharField(max_length=MAX_CAPTION, blank=True)
    moment = models.CharField(max_length=40, blank=True)  # such as "Round 2"; or the whole battle

    def __str__(self) -> str:
        return self.caption or f"A photo of {self.battle}"


class Sighting(models.Model):
    """What the referee has told players of others. Nothing in it says whether it is true."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sightings")
    domain = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")  # or everyone
    place = models.ForeignKey(Place, models.CASCADE, null=True, related_name="+")
    day = models.IntegerField(null=True)
    words = models.CharField(max_length=MAX_SIGHTING)
    size = models.IntegerField(null=True)
    # Without one, it was told at once.
    message = models.OneToOneField(Message, models.CASCADE, null=True, related_name="sighting")
    # What Sighted named in the words: the army, the domain that it then had, and its goal.
    army = models.ForeignKey(Army, models.CASCADE, null=True, related_name="+")
    owner = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    goal = models.ForeignKey(Place, models.CASCADE, null=True, related_name="+")

    NAMED = ("place", "army", "owner", "goal")  # it is withheld while any of these is hidden

    def __str__(self) -> str:
        return self.words

    def remove(self) -> None:
        """With the news of it, which has no words of its own."""
        (self.message or self).delete()

    def days_to_go(self, today: int) -> int:
        return max(0, (self.message.arrives or today) - today) if self.message else 0

    def withheld_for(self) -> list[str]:
        """The names of what is hidden from any of those whom it was told to."""
        reader = self.domain.key if self.domain else TABLE
        named = filter(None, (getattr(self, name) for name in self.NAMED))
        return [each.name for each in named if not knows(reader, each.hidden)]


class DiscordChannel(models.Model):
    """Where the whole table reads posts, or the players of one domain."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="discord_channels")
    domain = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    webhook_id = models.CharField(max_length=20)
    token = models.CharField(max_length=200)
    thread_id = models.CharField(max_length=20, blank=True)
    gone = models.BooleanField(default=False)  # Discord said so, and must not be asked again

    def __str__(self) -> str:
        return f"{self.domain}’s channel" if self.domain else "The whole table’s channel"

    @property
    def webhook(self) -> Webhook:
        return Webhook(self.webhook_id, self.token, self.thread_id)


class DiscordMessage(models.Model):
    channel = models.ForeignKey(DiscordChannel, models.CASCADE, related_name="messages")
    subject = models.CharField(max_length=40)  # which battle or recap
    message_id = models.CharField(max_length=20, blank=True)
    attempts = models.IntegerField(default=0)  # whoever raises it may send
    started = models.DateTimeField(null=True)  # while Discord's answer is awaited
    unsure = models.BooleanField(default=False)  # it may be in the channel, under an unknown id

    class Meta:
        constraints = [models.UniqueConstraint("channel", "subject", name="one_message_a_subject")]

    def __str__(self) -> str:
        return f"{self.subject} in {self.channel}"

    @property
    def on_its_way(self) -> bool:
        return self.started is not None and timezone.now() - self.started < LONGEST_SENDING
