"""Fates: a character is captured, freed or killed."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q

from campaign.ledger.effects import Effect, Key, on_the_rosters, replaces
from campaign.ledger.past import domain_of
from campaign.ledger.records import Line, Subject, held_by, its_own, kept_to
from campaign.models import Character, Domain, Fate, Posting, Unit

NAMES: tuple[str, ...] = ("character__name", "captor__name")


def fate_of(character: Character, status: str, captor_id: int | None = None) -> Fate:
    """A change from the character's present standing."""
    now = status, captor_id if status == "captive" else None
    return setting(Key(Character, character.pk, "fate"), character.fate, now)


def stamp(records: Sequence[Fate]) -> None:
    characters = Character.objects.filter(pk__in=[fate.character_id for fate in records])
    serving = {pk: now for pk, *now in characters.values_list("pk", "army", "army__domain")}
    for fate in records:
        fate.army_id, fate.domain_id = serving[fate.character_id]


def apply(posting: Posting, records: Sequence[Fate]) -> None:
    characters = Character.objects.in_bulk([fate.character_id for fate in records])
    for fate in records:
        character = characters[fate.character_id]
        if character.fate != (fate.was, fate.was_held_by_id):
            raise ValidationError(f"The fate of {fate.character} has changed since.")
        character.status, character.captor_id = fate.status, fate.captor_id
    Character.objects.bulk_update(characters.values(), ["status", "captor"], batch_size=100)


def effects(record: Fate) -> Iterator[Effect]:
    was, now = (record.was, record.was_held_by_id), (record.status, record.captor_id)
    yield from replaces(Key(Character, record.character_id, "fate"), was, now)
    yield from on_the_rosters(Character, record.character_id)
    yield from on_the_rosters(Domain, record.captor_id)


def setting(key: Key, was: tuple[str, int | None], now: tuple[str, int | None]) -> Fate:
    return Fate(
        character_id=key.pk, was=was[0], was_held_by_id=was[1], status=now[0], captor_id=now[1]
    )


def about(subject: Subject) -> Q | None:
    return None if isinstance(subject, Unit) else its_own(subject)


def _told_to(subject: Subject) -> Q | None:
    """Its own people, and those whom its side takes or lets go."""
    if isinstance(subject, Unit):
        return None
    side = subject.pk if isinstance(subject, Domain) else domain_of(subject)
    return its_own(subject) | Q(captor=side) | Q(was_held_by=side)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    fates = kept_to(Fate, _told_to(subject) if subject else Q())
    for posting, name, status in held_by(fates, postings, "character__name", "status"):
        yield Line(posting, f"{name} is {status}")
