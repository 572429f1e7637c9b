"""Posting a report or a recap, so that a channel has one message for it however often it is sent.

Call none of this in a transaction: the whole campaign would wait for Discord.
"""

from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone

from battles.discord import client
from battles.discord.channels import channels_of
from battles.discord.client import MessageGone, NotPosted, OutcomeUnknown, WebhookGone
from battles.discord.subjects import Obstacle, Subject
from battles.exports.discord_message import message
from battles.models import DiscordChannel, DiscordMessage
from battles.publishing.links import links_in
from battles.secrecy.audience import players_domains, players_of
from campaign.hiding import TABLE, knows

ON_ITS_WAY = "It is being sent at this moment, so it was not sent a second time."


class Button(NamedTuple):
    label: str
    address: str


class Destination(NamedTuple):
    channel: DiscordChannel
    sent: DiscordMessage  # a blank one if nothing has been
    obstacle: Obstacle | None


def button_for(subject: Subject) -> Button | None:
    there = DiscordMessage.objects.filter(channel=OuterRef("pk"), subject=subject.key)
    channels = subject.campaign.discord_channels.annotate(has=Exists(there.exclude(message_id="")))
    posted = set(channels.values_list("has", flat=True))
    if not posted:
        return None
    verb = "Update on" if all(posted) else "Post or update on" if any(posted) else "Post to"
    return Button(f"{verb} Discord", subject.panel)


def destinations(subject: Subject) -> list[Destination]:
    campaign = subject.campaign
    messages = DiscordMessage.objects.filter(channel__campaign=campaign, subject=subject.key)
    sent, players = {each.channel_id: each for each in messages}, players_domains(campaign.pk)
    return [
        Destination(
            channel, sent.get(channel.pk, DiscordMessage()), _obstacle(subject, channel, players)
        )
        for channel in channels_of(campaign)
    ]


def closed(channel: DiscordChannel, players: set[int]) -> Obstacle | None:
    """Why nothing at all can be posted to it."""
    share, domain = reverse("share", args=[channel.campaign_id]), channel.domain
    if channel.gone:
        why = "Its webhook was deleted in Discord, or its address was not copied whole."
        return Obstacle(why, "Give it a new address", share)
    if domain and not domain.knows_itself:
        edit = reverse("edit", args=[channel.campaign_id, "domains", domain.pk])
        return Obstacle(f"{domain} is hidden, so nothing is posted to it.", "Show it", edit)
    if domain and domain.pk not in players:
        why = f"No players run {domain}, so its secrets are yours and nothing is posted to it."
        return Obstacle(why, "Make it a link", share)
    return None


def _obstacle(subject: Subject, channel: DiscordChannel, players: set[int]) -> Obstacle | None:
    if obstacle := closed(channel, players):
        return obstacle
    domain = channel.domain
    if not (subject.obstacle or knows(domain.key if domain else TABLE, subject.hidden)):
        why = f"{domain or 'The whole table'} has not been told of this battle."
        return Obstacle(why, "Tell them", subject.telling)
    return None


def post(subject: Subject, channel: DiscordChannel, despite: int | None = None) -> bool:
    """Whether it updated a message, as against making one. Raises `NotPosted`.

    `despite` is the attempt with no known outcome that the referee has chosen to repeat.
    """
    if obstacle := subject.obstacle or _obstacle(
        subject, channel, players_domains(channel.campaign_id)
    ):
        raise NotPosted(obstacle.why)
    told = subject.post_for(players_of(channel.domain))
    if links_in(told):  # the referee sees no preview, so their words are not changed for them
        raise NotPosted(
            "Your words include a players’ link, which anyone in the channel could open. "
            "Take it out, and post again."
        )
    written = message(told)
    sent = _claim(channel, subject, despite)
    row = DiscordMessage.objects.filter(pk=sent.pk)
    try:
        message_id = client.send(channel.webhook, written, sent.message_id)
    except NotPosted as failure:
        if isinstance(failure, WebhookGone):
            DiscordChannel.objects.filter(pk=channel.pk).update(gone=True)
        message_id = "" if isinstance(failure, MessageGone) else sent.message_id
        unsure = isinstance(failure, OutcomeUnknown) and not message_id
        row.update(message_id=message_id, started=None, unsure=unsure)
        raise
    row.update(message_id=message_id, started=None, unsure=False)
    return bool(sent.message_id)


def _claim(channel: DiscordChannel, subject: Subject, despite: int | None) -> DiscordMessage:
    sent = channel.messages.get_or_create(subject=subject.key)[0]
    if sent.on_its_way:
        raise NotPosted(ON_ITS_WAY)
    if sent.unsure and despite != sent.attempts:
        raise NotPosted("It was not sent again, since the last try may have arrived.")
    # Unsure from the start, in case the server is stopped before the answer comes.
    if not channel.messages.filter(pk=sent.pk, attempts=sent.attempts).update(
        attempts=sent.attempts + 1, started=timezone.now(), unsure=not sent.message_id
    ):
        raise NotPosted(ON_ITS_WAY)
    return sent
