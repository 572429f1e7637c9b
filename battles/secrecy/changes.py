"""What has happened to one domain, as its players may know it.

Reasons stay with the referee: they name battles and units freely.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from operator import itemgetter
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from battles.models import Battle
from battles.secrecy.hiding import Hiding
from battles.secrecy.maps import OPEN_PLACE
from battles.secrecy.rosters import ties_of, transferred_into_secrecy
from battles.secrecy.visible_rosters import (
    OwnChange,
    OwnFate,
    OwnMove,
    OwnNumbers,
    OwnPayment,
    UnitNumbers,
)
from campaign.ledger.strength import MOVES
from campaign.models import Domain, Entry, Fate, Move, Payment, Place, Posting
from campaign.models.ledger import LATEST_FIRST
from campaign.models.prepared import prepared
from campaign.position import Position

# These may have a hidden other half. They share one heading with battles that are not shared.
_DISCREET = (*MOVES, "correct", "revise", "archive")
# A change that was taken back is left out, with its reversal, like an undone step.
_STANDING = Q(posting__reversal=None) & ~Q(posting__kind="reversal")


def open_entries(moved_into_secrecy: set[int]) -> QuerySet[Entry]:
    seen = Entry.objects.filter(
        _STANDING, unit__hidden=False, unit__army__hidden=False, unit__army__domain__hidden=False
    )
    return seen.exclude(unit__in=moved_into_secrecy)


def _moves(domain: int) -> QuerySet[Move]:
    places = Place.objects.filter(OPEN_PLACE, campaign=OuterRef("domain__campaign"))
    return Move.objects.annotate(goal=Coalesce("destination", "place")).filter(
        _STANDING,
        Exists(places.filter(pk=OuterRef("goal"))),
        domain=domain,
        army__hidden=False,
        army__domain__hidden=False,
    )


def _fates(domain: int) -> QuerySet[Fate]:
    """What befell them in a battle is for its report to tell."""
    return Fate.objects.filter(
        _STANDING,
        domain=domain,
        posting__battle="",
        character__hidden=False,
        character__army__hidden=False,
        character__army__domain__hidden=False,
    ).exclude(was="")


def _payments(domain: int) -> QuerySet[Payment]:
    return Payment.objects.filter(_STANDING, domain=domain)


def _entries(domain: int, moved_into_secrecy: set[int]) -> QuerySet[Entry]:
    return open_entries(moved_into_secrecy).filter(domain=domain)


def _postings(domain: int, secret: set[int], money: bool, **filters: Any) -> QuerySet:
    records: list[QuerySet] = [_moves(domain), _fates(domain), *[_payments(domain)] * money]
    known = _entries(domain, secret).values("posting")
    known = known.union(*(each.values("posting") for each in records), all=True)
    postings = Posting.objects.filter(pk__in=known, **filters)
    return postings.order_by(*LATEST_FIRST).values_list("pk", flat=True)


def _rows(records: Any, postings: list[int], columns: tuple[str, ...], *whose: Any) -> QuerySet:
    rows: QuerySet = records(*whose).filter(posting__in=postings)
    return rows.order_by("pk").values_list("posting", *columns)


def _headings(postings: list[int]) -> QuerySet:
    wanted = Posting.objects.filter(pk__in=postings).order_by(*LATEST_FIRST)
    return wanted.values_list("pk", "session__number", "day", "kind", "battle", Count("entries"))


class DomainChanges:
    """In two parts, because they are read a page at a time."""

    def __init__(self, domain: Domain, money: bool = False) -> None:
        self.domain, self.money = domain, money and domain.purse
        self.secret = transferred_into_secrecy(domain.campaign_id)

    def postings(self, **filters: Any) -> list[int]:
        """The ids of those that its players may know of, latest first."""
        return prepared(_postings, self.domain.pk, self.secret, self.money, **filters)

    def redact(self, postings: Collection[int]) -> list[OwnChange]:
        """Latest first."""
        postings = list(postings)
        rows = {pk: row for pk, *row in prepared(_headings, postings)}
        numbers = list(self._numbers(postings))
        seen_in = _units_seen_in(self.domain, {row[3] for row in rows.values()})
        counts = Counter(posting for posting, *_ in numbers)
        changes: dict[int, dict[bool, OwnChange]] = {pk: {} for pk in rows}

        def change(posting: int, unit: int | None = None, money: bool = False) -> OwnChange:
            session, day, kind, slug, entries = rows[posting]
            if slug:
                told = unit in seen_in.get(slug, ()) if unit else slug in seen_in
            elif money:  # it may have been for something out of their sight
                told = kind in ("payment", "time") or True in changes[posting]
            else:
                told = kind not in _DISCREET or (kind in MOVES and counts[posting] == entries)
            blank = OwnChange(
                session, day, kind if told else "", slug if told else "", [], [], [], []
            )
            return changes[posting].setdefault(told, blank)

        for posting, unit, line in _paired(numbers):
            change(posting, unit).numbers.append(line)
        for posting, move in self._moves(postings):
            change(posting).moves.append(move)
        fates = prepared(_rows, _fates, postings, ("character__name", "status"), self.domain.pk)
        for posting, name, status in fates:
            change(posting).fates.append(OwnFate(name, status))
        for (posting, purpose), amount in self._sums(postings).items():
            change(posting, money=True).payments.append(OwnPayment(purpose, amount))
        return [each for own in changes.values() for each in own.values()]

    def _sums(self, postings: Collection[int]) -> dict[tuple[int, str], Fraction]:
        """Wages are one sum, whoever drew them."""
        sums: dict[tuple[int, str], Fraction] = defaultdict(Fraction)
        columns = "purpose", "numerator", "denominator"
        rows = prepared(_rows, _payments, postings, columns, self.domain.pk) if self.money else []
        for posting, purpose, top, bottom in sorted(rows, key=itemgetter(1)):
            sums[posting, purpose] += Fraction(top, bottom)
        return sums

    def _numbers(self, postings: Collection[int]) -> Iterator[tuple]:
        columns = (
            "unit",
            "source",
            "unit__army__name",
            "heads",
            "wounded",
            "type__name",
            "unit__name",
        )
        rows = prepared(_rows, _entries, postings, columns, self.domain.pk, self.secret)
        for posting, unit, source, army, *numbers in rows:
            yield posting, unit, source, OwnNumbers(army, UnitNumbers._make(numbers))

    def _moves(self, postings: Collection[int]) -> Iterator[tuple[int, OwnMove]]:
        names = "army__name", "place__name", "destination__name", "day", *Position._fields
        rows = prepared(_rows, _moves, postings, names, self.domain.pk)
        for posting, army, place, goal, day, *columns in rows:
            now = Position(*columns)
            if not goal:
                yield posting, OwnMove(army, "arrived", place, day)
            else:
                kind: Any = "halted" if now.since is None else "set out"
                yield posting, OwnMove(army, kind, goal, now.arrives)


def _paired(numbers: list[tuple]) -> list[tuple[int, int, OwnNumbers]]:
    """Heads that left one unit in sight for another are one line."""
    lines: list[tuple[int, int, OwnNumbers]] = []
    last = None
    for posting, unit, source, line in numbers:
        if source and lines and lines[-1][:2] == (posting, source):
            left = lines.pop()[2]
            whence = left.army if left.army != line.army else left.change.name or left.change.type
            all_of_them = line.change._replace(wounded=-left.change.wounded)
            line, last = OwnNumbers(line.army, all_of_them, whence), (posting, unit, source)
        elif last == (posting, unit, source):
            continue  # more of the same wounded, due on another day
        lines.append((posting, unit, line))
    return lines


def _units_seen_in(domain: Domain, slugs: set[str]) -> dict[str, set[int]]:
    """By shared battle, the units that its report does not hide."""
    shared = Battle.objects.for_players().filter(campaign=domain.campaign_id, slug__in=slugs)
    battles = list(shared.only("campaign", "slug", "overrides", "site"))
    ties, seen = ties_of(battles), {}
    for battle in battles:
        own = ties[battle.pk]
        hidden = Hiding(own, battle.overrides).keys()
        # An army that has since changed domain may have fought for a hidden one.
        if any(
            t.kind == "domain" and t.pk == domain.pk and k not in hidden for k, t in own.items()
        ):
            seen[battle.slug] = {
                t.pk for key, t in own.items() if t.kind == "unit" and key not in hidden
            }
    return seen
