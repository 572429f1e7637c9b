"""The ledger's records of some game sessions, read once for every domain and reader."""

from collections import Counter
from collections.abc import Collection, Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from django.db.models import (
    BooleanField,
    ExpressionWrapper,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
)
from django.db.models.functions import Coalesce

from battles.secrecy.entries import name_then, next_change
from campaign import hiding
from campaign.hiding import Hidden
from campaign.ledger.pairing import ROW_COLUMNS, Row
from campaign.ledger.restating import standing_entries
from campaign.models import (
    Army,
    Campaign,
    Defection,
    Domain,
    Entry,
    Fate,
    Handover,
    Move,
    Posting,
    Unit,
)
from campaign.models.roster import RUN_BY_PLAYERS
from campaign.position import Position
from campaign.roster.changes import FREEINGS


class Posted(NamedTuple):
    pk: int
    whole: int  # itself, unless it was set apart from a passing of time
    key: str  # of the whole
    session: int
    day: int | None
    kind: str
    battle: str
    stands: bool
    first_day: int | None  # of a passing of time
    last_day: int | None

    def line_key(self, *which: object) -> str:
        """From nothing that a rename, a taking back or a restore can change."""
        return sha256(repr([self.key, *which]).encode()).hexdigest()[:16]


class Named(NamedTuple):
    pk: int
    name: str
    hidden: Hidden


class Realm(NamedTuple):
    name: str
    hidden: Hidden
    key: str
    colour: str
    players: bool


class Record(NamedTuple):
    posted: Posted
    nth: int  # among its whole's records of the kind, standing or not
    row: Any


class Marched(NamedTuple):
    pk: int
    domain: int
    day: int | None
    was_siege: int | None
    was_destination: int | None
    after_battle: str | None  # the one that the army's move before this came of
    army: Named
    place: Named
    goal: Named
    was_at: Named
    now: Position


class Besieged(NamedTuple):
    """What those inside knew at the time."""

    holder: int | None
    army_name: str
    army_hidden: Hidden


class Befell(NamedTuple):
    domain: int | None
    was: str
    status: str
    was_held_by: int | None
    captor: int | None
    after_battle: str | None
    character: Named
    army: Named


class Passed(NamedTuple):
    """A place or an army."""

    giver: int | None
    taker: int | None
    what: Named


def _named(*paths: str) -> list[str]:
    return [column for path in paths for column in (path, f"{path}__name", f"{path}__hidden")]


def _threes(columns: list[Any]) -> list[Named]:
    return [Named(*columns[n : n + 3]) for n in range(0, len(columns), 3)]


def _battle_before(model: Any, part: str) -> Subquery:
    earlier = model.objects.filter(posting__stands=True, pk__lt=OuterRef("pk"))
    own = earlier.filter(**{part: OuterRef(part)})
    return Subquery(own.order_by("-pk").values("posting__battle")[:1])


_POSTINGS = Posting.objects.filter(reverses=None).values_list(
    "pk",
    Coalesce("part_of", "pk", output_field=IntegerField()),
    Coalesce("part_of__key", "key"),
    *(*Posted._fields[3:-2], "passages__was", "passages__day"),
)
_DOMAINS = Domain.objects.order_by("pk").values_list(
    "pk", *Realm._fields[:-1], ExpressionWrapper(RUN_BY_PLAYERS, BooleanField())
)
_MOVES = Move.objects.order_by("pk").values_list(
    *("posting", *Marched._fields[:5], _battle_before(Move, "army")),
    *(*_named("army", "place", "destination", "was_place"), *Position._fields),
)
_FATES = Fate.objects.order_by("pk").values_list(
    "posting", *Befell._fields[:5], _battle_before(Fate, "character"), *_named("character", "army")
)
_HANDOVERS = Handover.objects.order_by("pk").values_list(
    "posting", "giver", "taker", *_named("place")
)
_DEFECTIONS = Defection.objects.order_by("pk").values_list(
    "posting", "giver", "taker", *_named("army")
)
_FREED = Entry.objects.filter(captives__isnull=False, heads__lt=0).order_by("pk")
_NEXT_HOLDER = Handover.objects.filter(
    place=OuterRef("was_place"), posting__gte=OuterRef("posting"), posting__stands=True
).order_by("pk")


class SessionRecords:
    def __init__(self, campaign: Campaign, sessions: Collection[int]) -> None:
        self.campaign = campaign
        own = {"session__in": sessions}
        self.postings = {row[0]: Posted._make(row) for row in _POSTINGS.filter(**own)}
        self.domains = {pk: Realm(*row) for pk, *row in _DOMAINS.filter(campaign=campaign)}
        self._theirs = Q(posting__session__in=sessions)
        self.moves = [
            each._replace(row=Marched._make((*row[:6], *_threes(row[6:18]), Position(*row[18:]))))
            for each, row in self._read(_MOVES)
        ]
        self.fates = [
            each._replace(row=Befell(*row[:6], *_threes(row[6:])))
            for each, row in self._read(_FATES)
        ]
        self.handovers, self.defections = (
            [
                each._replace(row=Passed(row[0], row[1], Named(*row[2:])))
                for each, row in self._read(rows)
            ]
            for rows in (_HANDOVERS, _DEFECTIONS)
        )
        self.besieged = self._besieged()
        freeings = [pk for pk, each in self.postings.items() if each.kind in FREEINGS]
        bands = _FREED.filter(posting__in=freeings)
        columns = "posting", "captives", "captives__type", "heads"
        self.freed = [each for each, _ in self._read(bands.values_list(*columns))]
        self.hidden_units: dict[int, Hidden] = {}
        self.hidden_armies: dict[int, Hidden] = {}
        self.entries = self._entries()

    def _read(self, rows: QuerySet) -> Iterator[tuple[Record, list[Any]]]:
        so_far = Counter[int]()
        for pk, *row in rows.filter(self._theirs):
            if posted := self.postings.get(pk):
                so_far[posted.whole] += 1
                if posted.stands:
                    yield Record(posted, so_far[posted.whole], row), row

    def _besieged(self) -> dict[int, Besieged]:
        """By move, for those that begin or end a siege."""
        pks = [m.pk for *_, m in self.moves if (m.now.siege is None) != (m.was_siege is None)]
        if not pks:
            return {}
        moves = Move.objects.filter(pk__in=pks)
        rows = moves.values_list(
            "pk",
            Coalesce(
                Subquery(_NEXT_HOLDER.values("giver")[:1]),
                "was_place__domain",
                output_field=IntegerField(),
            ),
            name_then("army", "army__name"),
            next_change("army", "hidden", "gt"),
        )
        return {pk: Besieged(by, name, hiding.from_text(was or "")) for pk, by, name, was in rows}

    def _entries(self) -> list[Row]:
        """Reports tell of losses, and freed captives are told by their band."""
        wanted = {
            pk
            for pk, each in self.postings.items()
            if each.stands and not each.battle and each.kind not in FREEINGS
        }
        stored, restated = standing_entries(self.campaign.pk)
        stored = stored.filter(self._theirs, posting__battle="", unit__isnull=False)
        rows = []
        for *columns, unit, army in stored.order_by("pk").values_list(
            *ROW_COLUMNS, "unit__hidden", "army__hidden"
        ):
            rows.append(row := Row._make(columns))
            self.hidden_units[row.unit], self.hidden_armies[row.army] = unit, army
        if restated := [row for row in restated if row.posting in wanted]:
            units = Unit.objects.filter(pk__in={row.unit for row in restated})
            armies = Army.objects.filter(pk__in={row.army for row in restated})
            self.hidden_units.update(units.values_list("pk", "hidden"))
            self.hidden_armies.update(armies.values_list("pk", "hidden"))
        return [row for row in (*rows, *restated) if row.posting in wanted]
