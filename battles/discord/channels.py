"""A campaign's channels: set, replaced and removed."""

from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet

from battles.models import DiscordChannel
from battles.values.webhooks import Webhook
from campaign import ledger
from campaign.models import Campaign, Domain


def channels_of(campaign: Campaign) -> QuerySet[DiscordChannel]:
    channels = campaign.discord_channels.select_related("domain")
    return channels.order_by(F("domain").asc(nulls_first=True))


def set_channel(campaign: Campaign, domain: Domain | None, webhook: Webhook) -> DiscordChannel:
    """In place of the one that those players have, whose messages are then forgotten."""
    with ledger.locked(campaign):
        for known in channels_of(campaign):
            if known.webhook != webhook:
                continue
            if known.gone:
                raise ValidationError("Discord no longer knows that webhook. Make a new one.")
            if known.domain != domain:
                raise ValidationError(
                    f"{known} has that address. Give each its own, "
                    "or one set of players would read the other’s secrets."
                )
            return known
        campaign.discord_channels.filter(domain=domain).delete()
        return campaign.discord_channels.create(
            domain=domain, webhook_id=webhook.id, token=webhook.token, thread_id=webhook.thread_id
        )


def remove_channel(channel: DiscordChannel) -> None:
    with ledger.locked(channel.campaign):
        channel.delete()
