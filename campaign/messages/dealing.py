"""What the referee does with orders and letters. None of it changes the war."""

from collections.abc import Sequence
from typing import Any

from campaign import ledger
from campaign.models import Army, Campaign, Domain, Message, Place, Posting, Waypoint
from campaign.models.messages import setting_out
from campaign.places import marches


def take_orders(campaign: Campaign, wanted: bool) -> None:
    with ledger.locked(campaign):
        campaign.takes_orders = wanted
        campaign.save(update_fields=["takes_orders"])


def _change(message: Message, **values: object) -> None:
    with ledger.locked(message.campaign):
        for name, value in values.items():
            setattr(message, name, value)
        message.save(update_fields=values)


def _after(campaign: Campaign, days: int) -> int:
    """As with a march, the first delay makes a campaign keep time."""
    return marches.today(campaign) + days if days else campaign.today


def _in_days(campaign: Campaign, days: int) -> dict[str, Any]:
    arrives = _after(campaign, days)
    return setting_out(arrives - days, arrives)


def mark_carried_out(order: Message, march: Posting) -> None:
    _change(order, state="carried out", posting=march)


def reply(order: Message, words: str) -> None:
    _change(order, reply=words)


def close(message: Message, state: str) -> None:
    _change(message, state=state, posting=None)


def delay(order: Message, days: int) -> None:
    with ledger.locked(order.campaign):
        _change(order, **_in_days(order.campaign, days))


def put_back(message: Message) -> None:
    """It waits again. A march that it started goes on."""
    kept = "" if message.state == "refused" else message.reply
    _change(message, state="waiting", arrives=None, posting=None, reply=kept)


def note_order(
    order: Message,
    domain: Domain,
    army: Army | None,
    route: Sequence[Place],
    words: str,
    day: int | None,
) -> Message:
    """The referee's own, new or changed. It waits from that day, or else at once."""
    campaign = order.campaign
    with ledger.locked(campaign):
        if day is not None:
            marches.today(campaign)
        if order.pk is None:
            order.kind, order.day = "order", campaign.today
        order.sender, order.army, order.words, order.arrives = domain, army, words, day
        order.save()
        order.route.all().delete()
        Waypoint.objects.bulk_create(Waypoint(message=order, place=place) for place in route)
    return order


def write_letter(reader: Domain, signed: str, words: str, days: int) -> Message:
    campaign = reader.campaign
    with ledger.locked(campaign):
        return campaign.messages.create(
            kind="letter",
            state="sent",
            reader=reader,
            signed=signed,
            words=words,
            arrives=_after(campaign, days),
            day=campaign.today,
        )


def send_on(letter: Message, days: int, signed: str, words: str) -> None:
    """In so many days from today. With none, one that has arrived keeps its day."""
    campaign = letter.campaign
    with ledger.locked(campaign):
        has_come = letter.state == "sent" and (letter.arrives or 0) <= campaign.today
        when = {} if has_come and not days else _in_days(campaign, days)
        _change(letter, state="sent", signed=signed, words=words, **when)


def let_read(letter: Message, reader: Domain, signed: str, days: int) -> Message:
    """A third domain's reading, which goes its own way whatever becomes of the letter."""
    campaign = letter.campaign
    with ledger.locked(campaign):
        return campaign.messages.create(
            kind="letter",
            state="sent",
            copy_of=letter,
            sender=letter.sender,
            reader=reader,
            signed=signed,
            words=letter.words,
            day=letter.day,
            **_in_days(campaign, days),
        )
