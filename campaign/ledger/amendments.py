"""Amendments: a name, a wage or another plain field changes, so that it can be taken back."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from campaign.amounts import MAX_AMOUNT, stored_amount
from campaign.display.words import MAX_NAME, number
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Amendment, Army, Domain, Entry, Place, Posting, Unit, UnitType

PARTS: dict[str, Any] = {
    "unit": Unit,
    "army": Army,
    "domain": Domain,
    "type": UnitType,
    "place": Place,
}
NAMES: tuple[str, ...] = tuple(f"{part}__name" for part in PARTS)


class Field(NamedTuple):
    parts: tuple[str, ...]
    read: Callable[[str], Any]  # from the stored text; raises ValueError
    tell: Callable[[Any, Any], str]  # from what it was and what it is


def _limited(read: Callable[[str], Any], most: int, size: Any = abs) -> Callable[[str], Any]:
    def checked(text: str) -> Any:
        if size(value := read(text)) > most:
            raise ValueError("Too great")
        return value

    return checked


def _optional(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: read(text) if text else None


def _figures(label: str) -> Callable[[Any, Any], str]:
    def tell(*both: Fraction | int | None) -> str:
        return "{} {} → {}".format(label, *("none" if n is None else number(n) for n in both))

    return tell


_AMOUNT = _limited(stored_amount, MAX_AMOUNT)
FIELDS = {
    "name": Field(
        ("unit", "type"),
        _limited(str, MAX_NAME, len),
        lambda was, _: f"renamed from {was}" if was else "named",
    ),
    "other_names": Field(
        ("type",), _limited(str, 300, len), lambda _, now: f"also called {now or 'nothing else'}"
    ),
    "note": Field(("unit", "army"), str, lambda *_: "note changed"),
    "position": Field(("unit",), _optional(_limited(int, 10**9)), lambda *_: ""),
    "hidden": Field(
        ("unit", "army", "domain", "place"),
        bool,
        lambda _, now: "hidden" if now else "no longer hidden",
    ),
    "archived": Field(("unit", "type", "place"), bool, lambda _, now: "archived" if now else ""),
    "morale": Field(("army",), _limited(int, 100), _figures("morale")),
    "wage": Field(("unit", "type"), _optional(_AMOUNT), _figures("wage")),
    "value": Field(("type",), _AMOUNT, _figures("combat value")),
    "worth": Field(("type",), _AMOUNT, _figures("Attrition worth")),
}


def _text(value: object) -> str:
    return "" if value is None or value is False else str(value)


def amendments(part: str, pk: int, was: object, **now: object) -> list[Amendment]:
    """A record for each of these fields in which `was`, a row or the like, differs."""
    return [
        Amendment(**{f"{part}_id": pk}, field=field, was=_text(old), now=_text(value))
        for field, value in now.items()
        if (old := getattr(was, field)) != value
    ]


def arrival(part: str, pk: int, *, was_archived: bool = True) -> Amendment:
    """It is on the rosters after this posting. Taken back, it is archived only if it was."""
    return Amendment(**{f"{part}_id": pk}, field="archived", was=_text(was_archived), now="")


def _grouped(records: Sequence[Amendment]) -> dict[tuple[str, str], dict[int, Amendment]]:
    groups: dict[tuple[str, str], dict[int, Amendment]] = defaultdict(dict)
    for each in records:
        part = next(name for name in PARTS if getattr(each, f"{name}_id"))
        groups[part, each.field][getattr(each, f"{part}_id")] = each
    return groups


def stamp(records: Sequence[Amendment]) -> None:
    """They already hold both values."""


def apply(posting: Posting, records: Sequence[Amendment]) -> None:
    for (part, field), group in _grouped(records).items():
        model, read = PARTS[part], FIELDS[field].read
        if field == "archived":
            going = [pk for pk, each in group.items() if each.now]
            model.objects.filter(pk__in=going).exclude(_in_use(part)).update(archived=True)
            model.objects.filter(pk__in=group.keys() - going).update(archived=False)
        else:
            rows = [model(pk=pk, **{field: read(each.now)}) for pk, each in group.items()]
            model.objects.bulk_update(rows, [field], batch_size=100)


def _in_use(part: str) -> Exists:
    """What a posting brought in outlasts its taking back, if it has been put to use since."""
    own = OuterRef("pk")
    if part == "unit":
        sums = Entry.objects.filter(unit=own).values("unit")
        return Exists(sums.annotate(all=Sum("heads") + Sum("wounded")).filter(all__gt=0))
    if part == "type":
        return Exists(Unit.objects.filter(type=own, archived=False))
    return Exists(Army.objects.filter(Q(place=own) | Q(destination=own), archived=False))


def opposites(posting: Posting) -> list[Amendment]:
    """A field that has been changed again since stays as it now is."""
    records = []
    for (part, field), group in _grouped(list(posting.amendments.order_by("pk"))).items():
        present = dict(PARTS[part].objects.filter(pk__in=group).values_list("pk", field))
        records += [
            Amendment(**{f"{part}_id": pk}, field=field, was=each.now, now=each.was)
            for pk, each in group.items()
            if _text(present[pk]) == each.now
        ]
    return records


def about(subject: Subject) -> QuerySet[Amendment]:
    if isinstance(subject, Unit):
        return Amendment.objects.filter(unit=subject).exclude(field="position")
    if isinstance(subject, Army):
        return Amendment.objects.filter(Q(army=subject) | Q(unit__army=subject))
    return Amendment.objects.filter(domain=subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made, reordered = about(subject) if subject else Amendment.objects.all(), set()
    columns = "field", "was", "now", "unit", "unit__army__name", *NAMES, "unit__type__name"
    rows = held_by(made, postings, *columns)
    for posting, field, was, now, unit, army, *names in rows:
        read, tell = FIELDS[field][1:]
        if told := tell(read(was), read(now)):
            yield Line(posting, f"{next(filter(None, names))}: {told}", unit, army or "")
        elif field == "position" and (posting, army) not in reordered:
            reordered.add((posting, army))
            yield Line(posting, f"{army}: units reordered")
