"""Posting a domain's letters, news and replies to its own channel, each once.

Call none of this in a transaction: the whole campaign would wait for Discord.
"""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet

from battles.discord import client
from battles.discord.client import NotPosted, OutcomeUnknown, WebhookGone
from battles.discord.unsent import HEARD, NEWS, Item, Parcel, digest
from battles.exports.discord import in_pieces
from battles.exports.discord_message import plain
from battles.models import DiscordChannel
from campaign import ledger
from campaign.models import Message


def relay(parcel: Parcel) -> None:
    """Raises `NotPosted`. What went before that stays sent, and the rest stays unsent."""
    channel = parcel.channel
    for batch in _batches(parcel.items):
        # Noted first, so that a second press finds nothing left to send.
        with ledger.locked(channel.campaign):
            claimed = [item for item in batch if _note(channel, item, sent=True)]
        pieces = _pieces(claimed)
        for done, piece in enumerate(pieces):
            try:
                client.send(channel.webhook, plain(piece))
            except NotPosted as failure:
                _give_up(channel, claimed, failure)
                if done or isinstance(failure, OutcomeUnknown):
                    look = "Look in the channel before you post again, or some may come twice."
                    raise NotPosted(f"{failure} {look}") from None
                raise


def _give_up(channel: DiscordChannel, claimed: Sequence[Item], failure: NotPosted) -> None:
    with ledger.locked(channel.campaign):
        for item in claimed:
            _note(channel, item, sent=False)
        if isinstance(failure, WebhookGone):
            DiscordChannel.objects.filter(pk=channel.pk).update(gone=True)


def _pieces(items: Sequence[Item]) -> list[str]:
    return in_pieces(item.tiding.text for item in items)


def _batches(items: Sequence[Item]) -> Iterator[list[Item]]:
    """As many as fit one message of Discord's, or else one that needs several."""
    batch: list[Item] = []
    for item in items:
        if batch and len(_pieces([*batch, item])) > 1:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


def _note(channel: DiscordChannel, item: Item, sent: bool) -> bool:
    """Whether that is a change."""
    message = item.message
    if message.reader_id is None and not item.is_reply:
        subject = f"{NEWS}{message.pk}"
        if sent:
            return channel.messages.get_or_create(subject=subject)[1]
        return bool(channel.messages.filter(subject=subject).delete()[0])
    row: QuerySet[Message] = Message.objects.filter(pk=message.pk)
    if (was := row.values_list("relayed", flat=True).first()) is None:
        return False
    heard, reply = was.startswith(HEARD), was.removeprefix(HEARD)
    if item.is_reply:
        reply = digest(message.reply) if sent else ""
    else:
        heard = sent
    now = HEARD * heard + reply
    return now != was and bool(row.update(relayed=now))
