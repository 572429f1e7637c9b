"""Archivals: an army or a domain goes into the archive, with no heads left, or comes out."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Sum

from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Archival, Army, Domain, Entry, Posting

NAMES: tuple[str, ...] = ("army__name", "domain__name")


def stamp(records: Sequence[Archival]) -> None:
    for each in records:
        if each.army:
            each.domain_id = each.army.domain_id


def apply(posting: Posting, records: Sequence[Archival]) -> None:
    # Domains come out first and go in last, so that no live army is ever in an archived one.
    armies = {
        going: [r.army for r in records if r.army and r.archived == going]
        for going in (True, False)
    }
    domains = {
        going: [r.domain for r in records if not r.army and r.archived == going]
        for going in (True, False)
    }
    _bring_out(Domain, domains[False])
    if armies[False]:
        homes = {army.domain_id for army in armies[False]}
        if home := Domain.objects.filter(pk__in=homes, archived=True).first():
            raise ValidationError(f"{home} is archived. Restore it first.")
        _bring_out(Army, armies[False])
    if armies[True]:
        sums = Entry.objects.filter(unit__army__in=armies[True]).values_list(
            "unit__army__name", "unit__army"
        )
        for name, *_ in sums.annotate(all=Sum("heads") + Sum("wounded")).exclude(all=0)[:1]:
            raise ValidationError(f"{name} has had more troops since, so it stays on the rosters.")
        _set_archived(Army, armies[True], archived=True)
    if domains[True]:
        staying = Army.objects.filter(domain__in=domains[True], archived=False)
        if army := staying.exclude(pk__in=posting.defections.values("army")).first():
            raise ValidationError(
                f"{army.domain} has had {army} since, so it stays on the rosters."
            )
        _set_archived(Domain, domains[True], archived=True)


def _bring_out(model: Any, parts: Sequence[Army | Domain]) -> None:
    """Another may have taken the name of one meanwhile, and `set_archived` then numbers it."""
    if not parts:
        return
    live = model.objects.filter(campaign=parts[0].campaign_id, archived=False)
    others = live.exclude(pk__in=[part.pk for part in parts])
    rows = others.values_list("name", *model.named_within)
    taken = {(name.casefold(), *within) for name, *within in rows}
    free = []
    for part in parts:
        within = map(part.serializable_value, model.named_within)
        if (part.name.casefold(), *within) in taken:
            part.set_archived(False)
        else:
            free.append(part)
    _set_archived(model, free, archived=False)


def _set_archived(model: Any, parts: Sequence[Army | Domain], *, archived: bool) -> None:
    model.objects.filter(pk__in=[part.pk for part in parts]).update(archived=archived)
    for part in parts:
        part.archived = archived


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
    made = held_by(Archival.objects.all(), postings, *NAMES, "archived")
    for posting, army, domain, archived in made:
        yield Line(posting, f"{army or domain} is {'archived' if archived else 'on the rosters'}")
