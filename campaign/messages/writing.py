"""What a domain's players write: orders, letters, and that they are ready."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone

from campaign import known, ledger
from campaign.models import Army, Domain, Message, Place, Waypoint
from campaign.models.messages import MessageQuerySet, new_message_key

MOST_WAITING = 20  # orders and letters from one domain's players
MOST_STOPS = 12


class Draft(NamedTuple):
    """An order, or with a reader a letter."""

    words: str
    army: Army | None = None
    route: Sequence[Place] = ()
    reader: Domain | None = None


class DealtWith(ValidationError):
    """Also for a key that is another's, or nobody's."""

    def __init__(self) -> None:
        super().__init__("That is no longer waiting for the referee, so it stays as it was.")


def written_by(domain: Domain) -> MessageQuerySet:
    own = Message.objects.filter(campaign=domain.campaign_id, sender=domain, by_players=True)
    return own.filter(copy_of=None)


def changeable(domain: Domain) -> MessageQuerySet:
    """An order that has been given its days has left with the rider."""
    return written_by(domain).open().filter(arrives=None)


def write(domain: Domain, draft: Draft, key: str = "") -> Message:
    """With a key that they have used already, nothing more is written."""
    with _writing(domain) as now:
        if sent := written_by(now).filter(key=key).first():
            return sent
        if changeable(now).count() >= MOST_WAITING:
            raise ValidationError(
                f"{MOST_WAITING} of your orders and letters are waiting for the referee, which is "
                "the most. Change or withdraw one of them."
            )
        message = Message(campaign=now.campaign, key=key or new_message_key())
        return _save(message, now, draft)


def change(domain: Domain, key: str, draft: Draft) -> Message:
    with _writing(domain) as now:
        message = written_by(now).filter(key=key).first()
        if message and message.state != "withdrawn" and _says(message, draft):
            return message
        if message is None or not changeable(now).filter(key=key).exists():
            raise DealtWith
        message.route.all().delete()
        return _save(message, now, draft)


def withdraw(domain: Domain, key: str) -> None:
    with _writing(domain) as now:
        done = changeable(now).filter(key=key).update(state="withdrawn", posting=None)
        if not done and not written_by(now).filter(key=key, state="withdrawn").exists():
            raise DealtWith


def set_ready(domain: Domain, day: int | None) -> None:
    """On the day that they saw; with none, they are not ready after all."""
    with _writing(domain) as now:
        if day is not None and day != now.campaign.today:
            raise ValidationError("The date has changed meanwhile. Look at the news first.")
        Domain.objects.filter(pk=now.pk).update(ready_on=day)


def may_write(domain: Domain) -> bool:
    return domain.campaign.takes_orders and domain.knows_itself and not domain.archived


@contextmanager
def _writing(domain: Domain) -> Iterator[Domain]:
    """Gives the domain and its campaign as they stand under the lock."""
    with ledger.locked(domain.campaign):
        now = Domain.objects.select_related("campaign").filter(pk=domain.pk).first()
        if now is None or not may_write(now):
            raise ValidationError("The referee is not taking orders from this link.")
        yield now


def _says(message: Message, draft: Draft) -> bool:
    route = [stop.place for stop in message.route.select_related("place").order_by("pk")]
    stored = Draft(message.words, message.army, route, message.reader)
    return stored == draft._replace(route=list(draft.route))


def _knows_all(domain: Domain, draft: Draft) -> bool:
    reader, standing = domain.key, {"campaign": domain.campaign_id, "archived": False}
    named = (
        (known.armies(reader).filter(domain=domain), [draft.army]),
        (known.places(reader), draft.route),
        (known.domains(reader).exclude(pk=domain.pk), [draft.reader]),
    )
    wanted = ((rows, {each.pk for each in things if each}) for rows, things in named)
    return all(rows.filter(pk__in=pks, **standing).count() == len(pks) for rows, pks in wanted)


def _save(message: Message, domain: Domain, draft: Draft) -> Message:
    if not _knows_all(domain, draft):
        raise ValidationError("Something that this names has changed meanwhile. Choose again.")
    message.kind, message.signed = ("letter", domain.name) if draft.reader else ("order", "")
    message.sender, message.by_players = domain, True
    message.words, message.army, message.reader = draft.words, draft.army, draft.reader
    message.state, message.posting = "waiting", None
    message.day, message.written = domain.campaign.today, timezone.now()
    message.save()
    Waypoint.objects.bulk_create(Waypoint(message=message, place=stop) for stop in draft.route)
    return message
