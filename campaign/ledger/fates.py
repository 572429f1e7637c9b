"""Fates: a character is captured, freed or killed."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Army, Character, Domain, Fate, Posting, Unit

NAMES: tuple[str, ...] = ("character__name", "captor__name")


def fate_of(character: Character, status: str, captor_id: int | None = None) -> Fate:
    """A change from the character's present standing."""
    return Fate(
        character=character,
        was=character.status,
        was_held_by_id=character.captor_id,
        status=status,
        captor_id=captor_id if status == "captive" else None,
    )


def stamp(records: Sequence[Fate]) -> None:
    characters = Character.objects.filter(pk__in=[fate.character_id for fate in records])
    serving = {pk: now for pk, *now in characters.values_list("pk", "army", "army__domain")}
    for fate in records:
        fate.army_id, fate.domain_id = serving[fate.character_id]


def apply(posting: Posting, records: Sequence[Fate]) -> None:
    characters = Character.objects.in_bulk([fate.character_id for fate in records])
    for fate in records:
        character = characters[fate.character_id]
        if (character.status, character.captor_id) != (fate.was or "free", fate.was_held_by_id):
            raise ValidationError(
                f"The fate of {fate.character} has changed since. Take that back first."
            )
        character.status, character.captor_id = fate.status or "free", fate.captor_id
        if not (fate.was and fate.status):
            character.archived = not fate.status
    changed = ["status", "captor", "archived"]
    Character.objects.bulk_update(characters.values(), changed, batch_size=100)


def opposites(posting: Posting) -> list[Fate]:
    return [
        Fate(
            character=fate.character,
            was=fate.status,
            was_held_by_id=fate.captor_id,
            status=fate.was,
            captor_id=fate.was_held_by_id,
        )
        for fate in posting.fates.select_related("character").order_by("pk")
    ]


def about(subject: Subject) -> QuerySet[Fate] | None:
    if isinstance(subject, Army):
        return Fate.objects.filter(army=subject)
    if isinstance(subject, Domain):
        return Fate.objects.filter(domain=subject)
    return None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    if not isinstance(subject, Unit):
        fates = held_by(Fate.objects.all(), postings, "character__name", "status")
        imported = {each.pk for each in postings if each.kind == "revise"}
        for posting, name, status in fates:
            if posting in imported:
                yield Line(posting, f"{name} joins the campaign")
                continue
            yield Line(posting, f"{name} is {status or 'struck from the record'}")
