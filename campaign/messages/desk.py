"""Orders, letters and news as the referee is shown them."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Case, F, IntegerField, Q, QuerySet, When

from campaign.display.words import counted, listed, within
from campaign.groups import grouped
from campaign.hiding import inside, knows
from campaign.models import Campaign, Domain, Message, Place, Waypoint
from campaign.readers import run_by_players

WAITING, ON_ITS_WAY, PAST = "Waiting for you", "On their way", "Past"
RELATED = ("sender", "reader", "army__domain", "posting", "copy_of__reader")

SIGHTED = {"sighted": F("sighting__words"), "sighted_id": F("sighting")}  # what news tells of


class Item(NamedTuple):
    message: Message
    route: list[Place]
    today: int

    @property
    def is_open(self) -> bool:
        """As `MessageQuerySet.open`."""
        march = self.message.posting
        undone = self.message.state == "carried out" and march is not None and not march.stands
        return self.message.state == "waiting" or undone

    @property
    def section(self) -> str:
        arrives = self.message.arrives
        ahead = arrives is not None and arrives > self.today
        if ahead and (self.is_open or self.message.state == "sent"):
            return ON_ITS_WAY
        return WAITING if self.is_open else PAST

    @property
    def deals(self) -> set[str]:
        """What the referee can do to it now."""
        message = self.message
        if message.kind == "news" or (message.by_players and message.state == "withdrawn"):
            return set()
        can = set() if self.section == WAITING else {"put-back"}
        if message.kind == "letter":
            can |= {"send"} if message.state == "lost" else {"send", "lose"}
            return can if message.copy_of_id else can | {"read"}
        if self.is_open:
            can |= {"carry-out", "done"}
            can |= {"refuse", "delay"} if message.by_players else {"change", "drop"}
        return can | {"reply"} if message.by_players else can

    @property
    def digest(self) -> str:
        """Of all that the referee acts on."""
        m = self.message
        said = m.words, m.signed, m.reply, m.sender_id, m.reader_id, m.army_id
        whole = *said, [place.pk for place in self.route], m.state, self.is_open, m.arrives
        return sha256(repr(whole).encode()).hexdigest()[:16]

    @property
    def army_trouble(self) -> str:
        """Why the army that it names can no longer obey."""
        army = self.message.army
        if army and army.archived:
            return f"{army} has been archived."
        if army and army.domain_id != self.message.sender_id:
            return f"{army} has changed sides, and now serves {within(army.domain.name)}."
        return ""

    @property
    def troubles(self) -> list[str]:
        gone = (f"{place} has been archived." for place in self.route if place.archived)
        found = dict.fromkeys((self.army_trouble, *gone, *self._unseen()))
        return [each for each in found if each and self.is_open]

    def _unseen(self) -> list[str]:
        """What is hidden since it was written, so that its writers now read another order."""
        sender, army = self.message.sender, self.message.army
        if not (self.message.by_players and sender):
            return []
        named = [(army.name, inside(army.hidden, army.domain.hidden))] if army else []
        named += [(place.name, place.hidden) for place in self.route]
        return [
            f"{name} is now hidden from its writers, who see this order without it."
            for name, hidden in named
            if not knows(sender.key, hidden)
        ]


def items(campaign: Campaign, messages: Iterable[Message]) -> list[Item]:
    rows = list(messages)
    orders = [each.pk for each in rows if each.kind == "order"]
    stops = Waypoint.objects.filter(message__in=orders).select_related("place").order_by("pk")
    routes = grouped(stops, lambda stop: stop.message_id)
    return [
        Item(each, [stop.place for stop in routes.get(each.pk, ())], campaign.today)
        for each in rows
    ]


def waiting(campaign: Campaign) -> QuerySet[Message]:
    return campaign.messages.waiting(campaign.today).select_related(*RELATED).order_by("pk")


def everything(campaign: Campaign, domain: Domain | None) -> QuerySet[Message]:
    """What waits, oldest first; what is on its way, soonest first; and the past, newest first."""
    own, today = campaign.messages, campaign.today
    waits, comes = Q(pk__in=own.waiting(today)), Q(pk__in=own.on_their_way(today))
    section = Case(When(waits, then=0), When(comes, then=1), default=2)
    turn = Case(
        When(waits, then=0),
        When(comes, then="arrives"),
        default=-F("pk"),
        output_field=IntegerField(),
    )
    rows = own.select_related(*RELATED).annotate(**SIGHTED)
    if domain:
        rows = rows.filter(Q(sender=domain) | Q(reader=domain) | Q(kind="news", reader=None))
    return rows.order_by(section, turn, "pk")


class Players(NamedTuple):
    """The domains that can be written to, and which of those that can write are ready."""

    domains: list[Domain]
    ready: list[str]
    not_yet: list[str]


def players(campaign: Campaign) -> Players:
    domains = [each for each in run_by_players(campaign.pk) if not each.archived]
    writers = [each for each in domains if each.linked and each.knows_itself]
    return Players(
        domains,
        [each.name for each in writers if each.ready_on == campaign.today],
        [each.name for each in writers if each.ready_on != campaign.today],
    )


class Desk(NamedTuple):
    """For the home page."""

    items: list[Item]
    has_more: bool
    players: Players


def at_a_glance(campaign: Campaign, most: int) -> Desk | None:
    if not campaign.takes_orders:
        return None
    first = list(waiting(campaign)[: most + 1])
    return Desk(items(campaign, first[:most]), len(first) > most, players(campaign))


def unattended(campaign: Campaign) -> str:
    """What to say before time passes, if anything waits."""
    if not campaign.takes_orders:
        return ""
    kinds = Counter(campaign.messages.waiting(campaign.today).values_list("kind", flat=True))
    if not (parts := [counted(kinds[kind], kind) for kind in ("order", "letter") if kinds[kind]]):
        return ""
    return f"{listed(parts)} {'is' if kinds.total() == 1 else 'are'} waiting for you"
