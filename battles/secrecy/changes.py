"""What has happened to one domain, as its players may know it.

Reasons stay with the referee: they name battles and units freely.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from operator import attrgetter, itemgetter
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from battles.models import Battle
from battles.secrecy.entries import KnownEntries
from battles.secrecy.open_to_players import IN_OPEN_ARMY, OPEN_CHARACTERS, OPEN_PLACES
from battles.secrecy.participants import roster_statuses
from battles.values.hiding import Hiding
from battles.visible.rosters import (
    OwnChange,
    OwnFate,
    OwnMove,
    OwnNumbers,
    OwnPayment,
    UnitNumbers,
)
from campaign.ledger.pairing import ROW_COLUMNS, Row, paired
from campaign.ledger.strength import MOVES
from campaign.models import Domain, Fate, Move, Payment, Posting
from campaign.models.ledger import LATEST_FIRST
from campaign.position import Position

# These may have a hidden other half. They share one heading with battles that are not shared.
_DISCREET = (*MOVES, "correct", "revise", "archive")
# A change that was taken back is left out, with its reversal, like an undone step.
_STANDING = Q(posting__stands=True)
_MOVES = Move.objects.annotate(goal=Coalesce("destination", "place")).filter(
    _STANDING, IN_OPEN_ARMY, Exists(OPEN_PLACES.filter(pk=OuterRef("goal")))
)
# What befell them in a battle is for its report to tell.
_FATES = Fate.objects.filter(
    _STANDING,
    Exists(OPEN_CHARACTERS.filter(pk=OuterRef("character"), army__isnull=False)),
    posting__battle="",
)


def _rows(records: QuerySet, postings: Collection[int], *columns: Any) -> QuerySet:
    return records.filter(posting__in=postings).order_by("pk").values_list("posting", *columns)


class DomainChanges:
    """In two parts, because they are read a page at a time."""

    def __init__(self, domain: Domain, money: bool = False) -> None:
        self.domain, self.known = domain, KnownEntries(domain)
        self.entries = self.known.entries.stored.filter(domain=domain)
        self.restated = [row for row in self.known.entries.restated if row.domain == domain.pk]
        self.moves, self.fates = _MOVES.filter(domain=domain), _FATES.filter(domain=domain)
        payments = Payment.objects.filter(_STANDING, domain=domain)
        self.payments = payments if money and domain.purse else payments.none()

    def postings(self, **filters: Any) -> list[int]:
        """The ids of those that its players may know of, latest first."""
        others = (each.values("posting") for each in (self.moves, self.fates, self.payments))
        known = self.entries.values("posting").union(*others, all=True)
        restated = {row.posting for row in self.restated}
        postings = Posting.objects.filter(Q(pk__in=known) | Q(pk__in=restated), **filters)
        return list(postings.order_by(*LATEST_FIRST).values_list("pk", flat=True))

    def redact(self, postings: Collection[int]) -> list[OwnChange]:
        """Latest first."""
        wanted = Posting.objects.filter(pk__in=postings).order_by(*LATEST_FIRST)
        columns = "session__number", "day", "kind", "battle"
        rows = {pk: row for pk, *row in wanted.values_list("pk", *columns)}
        numbers = list(self._numbers(postings))
        seen_in = _units_seen_in(self.domain, {row[3] for row in rows.values()})
        one_ended = {posting for posting, _, line in numbers if not line.source}
        changes: dict[int, dict[bool, OwnChange]] = {pk: {} for pk in rows}

        def change(posting: int, unit: int | None = None, money: bool = False) -> OwnChange:
            session, day, kind, slug = rows[posting]
            if slug:
                told = unit in seen_in.get(slug, ()) if unit else slug in seen_in
            elif money:  # it may have been for something out of their sight
                told = kind in ("payment", "time") or True in changes[posting]
            else:
                told = kind not in _DISCREET or (kind in MOVES and posting not in one_ended)
            blank = OwnChange(
                session, day, kind if told else "", slug if told else "", [], [], [], []
            )
            return changes[posting].setdefault(told, blank)

        for posting, unit, line in numbers:
            change(posting, unit).numbers.append(line)
        for posting, move in self._moves(postings):
            change(posting).moves.append(move)
        for posting, name, status in _rows(self.fates, postings, "character__name", "status"):
            change(posting).fates.append(OwnFate(name, status))
        for (posting, purpose), amount in self._sums(postings).items():
            change(posting, money=True).payments.append(OwnPayment(purpose, amount))
        return [each for own in changes.values() for each in own.values()]

    def _sums(self, postings: Collection[int]) -> dict[tuple[int, str], Fraction]:
        """Wages are one sum, whoever drew them."""
        sums: dict[tuple[int, str], Fraction] = defaultdict(Fraction)
        rows = _rows(self.payments, postings, "purpose", "numerator", "denominator")
        for posting, purpose, top, bottom in sorted(rows, key=itemgetter(1)):
            sums[posting, purpose] += Fraction(top, bottom)
        return sums

    def _numbers(self, postings: Collection[int]) -> Iterator[tuple[int, int, OwnNumbers]]:
        """Heads that left one unit in sight for another are one line."""
        stored = self.entries.filter(posting__in=postings).order_by("pk")
        wanted = set(postings)
        rows = [*map(Row._make, stored.values_list(*ROW_COLUMNS))]
        rows += (row for row in self.restated if row.posting in wanted)
        names = self.known.names({row.unit for row in rows})
        for kind, row, to in paired(sorted(rows, key=attrgetter("unit"))):
            whence = ""
            if to and kind != "counted":
                whence = row.army_name if row.army != to.army else names[row.unit] or row.type
                row = to
            if kind != "shelved":
                numbers = UnitNumbers(row.heads, row.wounded, row.type, names[row.unit])
                yield row.posting, row.unit, OwnNumbers(row.army_name, numbers, whence)

    def _moves(self, postings: Collection[int]) -> Iterator[tuple[int, OwnMove]]:
        names = "army__name", "place__name", "destination__name", "day", *Position._fields
        for posting, army, place, goal, day, *columns in _rows(self.moves, postings, *names):
            now = Position(*columns)
            if not goal:
                yield posting, OwnMove(army, "arrived", place, day)
            else:
                kind: Any = "halted" if now.since is None else "set out"
                yield posting, OwnMove(army, kind, goal, now.arrives)


def _units_seen_in(domain: Domain, slugs: set[str]) -> dict[str, set[int]]:
    """By shared battle, the units that its report does not hide."""
    shared = Battle.objects.for_players().filter(campaign=domain.campaign_id, slug__in=slugs)
    battles = list(shared.only("campaign", "slug", "overrides", "site"))
    statuses, seen = roster_statuses(battles), {}
    for battle in battles:
        own = statuses[battle.pk]
        hidden = Hiding(own, battle.overrides).keys()
        # An army that has since changed domain may have fought for a hidden one.
        if any(
            s.kind == "domain" and s.pk == domain.pk and k not in hidden for k, s in own.items()
        ):
            seen[battle.slug] = {
                s.pk for key, s in own.items() if s.kind == "unit" and key not in hidden
            }
    return seen
