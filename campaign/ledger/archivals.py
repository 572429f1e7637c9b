"""Archivals: an army or a domain goes into the archive, with no heads left, or comes out."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Sum

from campaign.ledger.records import Line, Subject, may_hold
from campaign.models import Archival, Army, Domain, Entry, Posting

NAMES: tuple[str, ...] = ("army__name", "domain__name")


def stamp(records: Sequence[Archival]) -> None:
    for each in records:
        if each.army:
            each.domain_id = each.army.domain_id


def apply(posting: Posting, records: Sequence[Archival]) -> None:
    # Domains come out first and go in last, so that no live army is ever in an archived one.
    for each in sorted(records, key=lambda r: r.archived == (r.army is None)):
        part = each.army or each.domain
        if each.archived:
            _check_empty(part)
        elif each.army and Domain.objects.get(pk=each.domain_id).archived:
            raise ValidationError(f"{each.domain} is archived. Restore it first.")
        part.set_archived(each.archived)


def _check_empty(part: Army | Domain) -> None:
    if isinstance(part, Domain):
        if army := part.armies.filter(archived=False).first():
            raise ValidationError(f"{part} has had {army} since, so it stays on the rosters.")
    elif _everyone(Entry.objects.filter(unit__army=part)):
        raise ValidationError(f"{part} has had more troops since, so it stays on the rosters.")


def _everyone(entries: QuerySet[Entry]) -> int:
    return int(entries.aggregate(all=Sum("heads") + Sum("wounded"))["all"] or 0)


def opposites(posting: Posting) -> list[Archival]:
    records = posting.archivals.select_related("army", "domain").order_by("pk")
    others = Entry.objects.exclude(posting=posting)
    return [
        Archival(domain=each.domain, army=each.army, archived=not each.archived)
        for each in records
        # An army of survivors that others have joined outlasts the battle's taking back.
        if not (posting.battle and _everyone(others.filter(unit__army=each.army)))
    ]


def about(subject: Subject) -> QuerySet[Archival] | None:
    if isinstance(subject, Domain):
        return Archival.objects.filter(domain=subject)
    return Archival.objects.filter(army=subject) if isinstance(subject, Army) else None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    pks = may_hold(postings, "archive", "restore", "revise", "muster")
    for each in (
        Archival.objects.filter(posting__in=pks).select_related("army", "domain").order_by("pk")
    ):
        yield Line(each.posting_id, str(each))
