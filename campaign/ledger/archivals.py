"""Archivals: an army or a domain goes into the archive, or comes out."""

from collections.abc import Iterator, Sequence

from django.db.models import Q

from campaign.display.words import within
from campaign.groups import grouped
from campaign.ledger.effects import Effect, Key, on_the_rosters, replaces
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, archiving_verb, column_for, held_by, its_own
from campaign.models import Archival, Army, Domain, Posting, Unit

NAMES: tuple[str, ...] = ("army__name", "domain__name")


def stamp(records: Sequence[Archival]) -> None:
    armies = Army.objects.filter(pk__in=[each.army_id for each in records if each.army_id])
    domains = dict(armies.values_list("pk", "domain"))
    for each in records:
        if each.army_id:
            each.domain_id = domains[each.army_id]


def apply(posting: Posting, records: Sequence[Archival]) -> None:
    for archived, own in grouped(records, lambda each: each.archived).items():
        Army.objects.filter(pk__in=[r.army_id for r in own if r.army_id]).update(archived=archived)
        domains = [each.domain_id for each in own if not each.army_id]
        Domain.objects.filter(pk__in=domains).update(archived=archived)


def effects(record: Archival) -> Iterator[Effect]:
    model, pk = (Army, record.army_id) if record.army_id else (Domain, record.domain_id)
    yield from replaces(Key(model, pk, "archived"), not record.archived, record.archived)
    if record.army_id:
        yield from on_the_rosters(Domain, record.domain_id)


def setting(key: Key, was: bool, now: bool) -> Archival:
    return Archival(**{"army_id" if key.model is Army else "domain_id": key.pk}, archived=now)


def about(subject: Subject) -> Q | None:
    return None if isinstance(subject, Unit) else its_own(subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    kinds = {posting.pk: posting.kind for posting in postings}
    names = army_name(), "domain__name"
    rows = held_by(Archival.objects.all(), postings, *names, "archived", "army", "domain")
    for posting, army, domain, archived, *pks in rows:
        verb = archiving_verb(archived, kinds[posting])
        text = f"{army or domain} {verb}"
        if verb == "added":
            text += f" as an army of {within(domain)}" if army else " as a domain"
        own = dict(zip(("army", "domain"), pks, strict=True))
        aside = subject is not None and own.get(column_for(subject)) != subject.pk
        yield Line(posting, text, first=not archived, aside=aside)
