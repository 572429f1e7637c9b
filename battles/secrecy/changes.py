"""What has happened to one domain, as its players may know it.

Reasons stay with the referee: they name battles and units freely.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from operator import attrgetter, itemgetter
from typing import Any, Literal

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from battles.secrecy.entries import KnownEntries
from battles.secrecy.participants import Cast, casts
from battles.visible.rosters import (
    OwnChange,
    OwnDefection,
    OwnFate,
    OwnMove,
    OwnNumbers,
    OwnPayment,
    OwnSurrender,
    UnitNumbers,
)
from campaign import hiding, known
from campaign.ledger.pairing import ROW_COLUMNS, Row, paired
from campaign.ledger.strength import MOVES
from campaign.models import Defection, Domain, Fate, Handover, Move, Payment, Posting
from campaign.models.ledger import LATEST_FIRST
from campaign.position import Position
from campaign.roster.known_money import known_payments

# These may have a hidden other half. They share one heading with battles that are not shared.
_DISCREET = (*MOVES, "correct", "revise", "archive")
# A change that was taken back is left out, with its reversal, like an undone step.
_STANDING = Q(posting__stands=True)
_NO_BATTLE = Cast(False, (), ())


@known.per_reader
def _moves(reader: str) -> QuerySet:
    moves = Move.objects.annotate(goal=Coalesce("destination", "place"))
    return moves.filter(_STANDING, Exists(known.places(reader).filter(pk=OuterRef("goal"))))


def _rows(records: QuerySet, postings: Collection[int], *columns: Any) -> QuerySet:
    return records.filter(posting__in=postings).order_by("pk").values_list("posting", *columns)


def stages(
    now: Position, day: int | None, was_siege: int | None
) -> Iterator[Literal["set out", "halted", "arrived", "besieged"]]:
    """What a move amounts to. Its `day` is that of an arrival."""
    if now.siege is not None:
        if was_siege is None:
            yield "besieged"
    elif day is not None or not now.destination_id:
        yield "arrived"
    if now.destination_id:
        yield "halted" if now.since is None else "set out"


class DomainChanges:
    """For its own players, who always know their numbers, and so every change in them.

    It is in two parts, because it is read a page at a time.
    """

    def __init__(self, domain: Domain) -> None:
        self.domain, self.reader, self.known = domain, domain.key, KnownEntries(domain)
        self.entries = self.known.entries.stored.filter(domain=domain)
        self.restated = [row for row in self.known.entries.restated if row.domain == domain.pk]
        ours = self.known.of_known_army()
        self.moves = _moves(self.reader).filter(ours, domain=domain)
        # What befell them in a battle is for its report to tell.
        fates = Fate.objects.filter(_STANDING, ours, domain=domain, posting__battle="")
        fates = fates.exclude(was=F("status"))  # only the captor changed
        self.fates = fates.filter(known.itself(self.reader, "character"))
        either = Q(giver=domain) | Q(taker=domain)
        self.defections = Defection.objects.filter(_STANDING, ours, either)
        seen = known.itself(self.reader, "place")
        self.surrenders = Handover.objects.filter(_STANDING, either, seen, posting__kind="siege")
        self.payments = known_payments(domain) if domain.purse else Payment.objects.none()

    def postings(self) -> list[int]:
        """The ids of those that its players may know of, latest first."""
        records = (
            self.entries,
            self.moves,
            self.fates,
            self.defections,
            self.payments,
            self.surrenders,
        )
        first, *others = (each.values_list("posting", flat=True) for each in records)
        # Read apart: as a subquery, PostgreSQL may run it again for every posting.
        seen = {*first.union(*others, all=True), *(row.posting for row in self.restated)}
        postings = Posting.objects.filter(pk__in=seen)
        return list(postings.order_by(*LATEST_FIRST).values_list("pk", flat=True))

    def redact(self, **which: Any) -> list[OwnChange]:
        """Whatever these postings did to it, latest first."""
        wanted = Posting.objects.filter(**which).order_by(*LATEST_FIRST)
        columns = "session__number", "day", "kind", "battle"
        rows = {pk: row for pk, *row in wanted.values_list("pk", *columns)}
        numbers, moves, sums = list(self._numbers(rows)), list(self._moves(rows)), self._sums(rows)
        slugs = {rows[each[0]][3] for own in (numbers, moves, sums) for each in own}
        fought = casts(self.domain.campaign_id, slugs, self.reader)
        one_ended = {posting for posting, _, line in numbers if not line.source}
        changes: dict[int, dict[bool, OwnChange]] = {pk: {} for pk in rows}

        def change(posting: int, *of: tuple[str, int], money: bool = False) -> OwnChange:
            session, day, kind, slug = rows[posting]
            if slug:
                cast, needed = fought.get(slug, _NO_BATTLE), [("domain", self.domain.pk), *of]
                told = cast.known and all(n in cast.rows and n not in cast.unseen for n in needed)
            elif money:  # it may have been for something out of their sight
                told = kind in ("payment", "time") or True in changes[posting]
            else:
                told = kind not in _DISCREET or (kind in MOVES and posting not in one_ended)
            kind, slug = (kind, slug) if told else ("", "")
            blank = OwnChange(session, day, kind, slug, [], [], [], [], [], [])
            return changes[posting].setdefault(told, blank)

        for posting, unit, line in numbers:
            change(posting, ("unit", unit)).numbers.append(line)
        for posting, army, goal, move in moves:
            unseen = fought.get(rows[posting][3], _NO_BATTLE).unseen
            if ("place", goal) not in unseen and ("army", army) not in unseen:
                change(posting).moves.append(move)
        for posting, name, status in _rows(self.fates, rows, "character__name", "status"):
            change(posting).fates.append(OwnFate(name, status))
        for posting, defection in self._defections(rows):
            change(posting).defections.append(defection)
        sieges = [pk for pk, row in rows.items() if row[2] == "siege"]
        for posting, place, giver in _rows(self.surrenders, sieges, "place__name", "giver"):
            change(posting).surrenders.append(OwnSurrender(place, giver == self.domain.pk))
        for (posting, purpose, reason, _), amount in sums.items():
            change(posting, money=True).payments.append(OwnPayment(purpose, amount, reason))
        return [each for own in changes.values() for each in own.values()]

    def _sums(self, postings: Collection[int]) -> dict[tuple[int, str, str, bool], Fraction]:
        """Wages are one sum, whoever drew them. Skipped paydays are a sum of nothing."""
        sums: dict[tuple[int, str, str, bool], Fraction] = defaultdict(Fraction)
        rows = _rows(self.payments, postings, "purpose", "told", "numerator", "denominator")
        for posting, purpose, reason, top, bottom in sorted(rows, key=itemgetter(1)):
            sums[posting, purpose, reason, not top] += Fraction(top, bottom)
        return sums

    def _numbers(self, postings: Collection[int]) -> Iterator[tuple[int, int, OwnNumbers]]:
        """Heads that left one unit in sight for another are one line."""
        rows = [
            row._replace(army_name=self.known.army_name(row.army, row.army_name))
            for row in self._entries(postings)
        ]
        names = self.known.names({row.unit for row in rows})
        for kind, row, to in paired(sorted(rows, key=attrgetter("unit"))):
            whence = ""
            if to and kind != "counted":
                whence = row.army_name if row.army != to.army else names[row.unit] or row.type
                row = to
            if kind != "shelved":
                numbers = UnitNumbers(row.heads, row.wounded, row.type, names[row.unit])
                yield row.posting, row.unit, OwnNumbers(row.army_name, numbers, whence)

    def _entries(self, postings: Collection[int]) -> list[Row]:
        stored, wanted = self.entries.filter(posting__in=postings).order_by("pk"), set(postings)
        restated = (row for row in self.restated if row.posting in wanted)
        return [*map(Row._make, stored.values_list(*ROW_COLUMNS)), *restated]

    def _moves(self, postings: Collection[int]) -> Iterator[tuple[int, int, int, OwnMove]]:
        """Each with its army and the place that it names."""
        seen = Exists(known.places(self.reader).filter(pk=OuterRef("place")))
        names = "army", "army__name", "place__name", "destination__name", "day", seen, "was_siege"
        rows = _rows(self.moves, postings, *names, *Position._fields)
        for posting, pk, army, place, goal, day, is_known, was_siege, *columns in rows:
            now, army = Position(*columns), self.known.army_name(pk, army)
            for kind in stages(now, day, was_siege):
                if kind in ("set out", "halted"):
                    yield (
                        posting,
                        pk,
                        now.destination_id or 0,
                        OwnMove(army, kind, goal, now.arrives),
                    )
                elif is_known:
                    yield posting, pk, now.place_id or 0, OwnMove(army, kind, place, day)

    def _defections(self, postings: Collection[int]) -> Iterator[tuple[int, OwnDefection]]:
        ends = (f"{end}__{column}" for end in ("giver", "taker") for column in ("name", "hidden"))
        for posting, pk, army, giver, *both in _rows(
            self.defections, postings, "army", "army__name", "giver", *ends
        ):
            left = giver == self.domain.pk
            other, hidden = both[2:] if left else both[:2]
            other = other if hiding.knows(self.reader, hidden) else ""
            yield posting, OwnDefection(self.known.army_name(pk, army), left, other)
