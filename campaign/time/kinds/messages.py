"""An order, a letter or news arrives. Nothing is posted, since that follows from the date."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

from django.db.models import TextField
from django.db.models.functions import Coalesce

from campaign.display.words import shortened, within
from campaign.models import Campaign, Message
from campaign.models.ledger import LedgerRecord
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "message", "", False
_SAID = Coalesce("sighting__words", "words", output_field=TextField())


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    if not campaign.takes_orders:
        return
    coming = campaign.messages.on_their_way(campaign.today).filter(arrives__lte=end)
    rows = coming.select_related("sender", "reader", "army").annotate(said=_SAID)
    for each in cast(Iterable[Any], rows):
        words = shortened(" ".join(each.said.split()), 60)
        text = _event(each) + (f": “{words}”" if words else "")
        yield Due(each.arrives, NAME, each.pk, text, warning=True)


def _event(message: Message) -> str:
    reader = within(message.reader.name) if message.reader else "everyone"
    if message.kind == "order":
        whom = within(str(message.army or message.sender))
        if not message.by_players:
            return f"Your order for {whom} falls due"
        return f"An order reaches {whom}" if message.army else f"An order from {whom} arrives"
    if message.kind == "news":
        return f"News {'of a battle ' if message.battle else ''}reaches {reader}"
    letter = f"letter signed “{message.signed}”" if message.signed else "letter"
    if message.sender:
        letter = f"letter from {within(message.sender.name)}"
    return f"A {letter} {'is read by' if message.copy_of_id else 'reaches'} {reader}"


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line


def records(lines: Sequence[Due], end: int) -> Iterable[LedgerRecord]:
    return ()
