"""What each domain has been told, and its channel has not had yet.

`Message.relayed` begins with `HEARD` once its reader's channel has had it, and ends with a digest
of the reply that its sender's last had. News for everyone is noted channel by channel instead.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Q

from battles.discord import tidings
from battles.discord.channels import channels_of
from battles.discord.posting import closed
from battles.discord.subjects import Obstacle
from battles.models import DiscordChannel, DiscordMessage
from battles.publishing.links import without_links
from battles.secrecy.audience import players_domains
from battles.secrecy.messages import messages_of, redact_messages
from campaign.models import Campaign, Domain, Message

HEARD = "+"
NEWS = "news-"
MOST = 20  # for one channel at a time


def digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:15]


class Item(NamedTuple):
    message: Message
    is_reply: bool
    tiding: tidings.Tiding


class Parcel(NamedTuple):
    channel: DiscordChannel
    obstacle: Obstacle | None
    items: Sequence[Item] = ()  # oldest first
    has_more: bool = False

    @property
    def token(self) -> str:
        """Stands for just what the referee was shown, and where it was to go."""
        return digest([self.channel.pk, *((i.message.pk, i.tiding) for i in self.items)])


class _Owed(NamedTuple):
    """By their ids, and before asking what the domain may see."""

    channel: DiscordChannel
    domain: Domain
    obstacle: Obstacle | None
    told: set[int]
    replies: set[int]


def _owed(campaign: Campaign) -> Iterator[_Owed]:
    if not (channels := list(channels_of(campaign).exclude(domain=None))):
        return
    delivered = campaign.messages.delivered(campaign.today).exclude(relayed__startswith=HEARD)
    told = list(delivered.values_list("pk", "reader"))
    answers = campaign.messages.filter(~Q(reply=""), by_players=True)
    replies = [
        (pk, sender)
        for pk, sender, reply, relayed in answers.values_list("pk", "sender", "reply", "relayed")
        if relayed.removeprefix(HEARD) != digest(reply)
    ]
    noted = DiscordMessage.objects.filter(channel__in=channels, subject__startswith=NEWS)
    had, players = set(noted.values_list("channel", "subject")), players_domains(campaign.pk)
    for channel in channels:
        if domain := channel.domain:
            domain.campaign = campaign
            theirs = (pk for pk, reader in told if reader in (None, domain.pk))
            yield _Owed(
                channel,
                domain,
                closed(channel, players),
                {pk for pk in theirs if (channel.pk, f"{NEWS}{pk}") not in had},
                {pk for pk, sender in replies if sender == domain.pk},
            )


def anything_unsent(campaign: Campaign) -> bool:
    return campaign.takes_orders and any(
        messages_of(each.domain).filter(pk__in=each.told | each.replies).exists()
        for each in _owed(campaign)
        if not each.obstacle and (each.told or each.replies)
    )


def parcels(campaign: Campaign) -> list[Parcel]:
    """One for each domain's channel."""
    return [
        Parcel(each.channel, each.obstacle) if each.obstacle else _parcel(each, campaign.day)
        for each in _owed(campaign)
    ]


def _parcel(owed: _Owed, today: int | None) -> Parcel:
    rows = list(
        messages_of(owed.domain).filter(pk__in=owed.told | owed.replies).reverse()[: MOST + 1]
    )
    seen = without_links(redact_messages(owed.domain, rows[:MOST]))
    items = [
        Item(row, True, tidings.answered(each))
        if row.pk in owed.replies
        else Item(row, False, tidings.received(each, today))
        for row, each in zip(rows, seen, strict=False)
    ]
    return Parcel(owed.channel, None, items, len(rows) > MOST)
