"""What befell some domains in some game sessions, as far as one reader knows of it.

Each happening is told from the side of a domain that had a part in it. A battle that the reader
has not been told of was never fought: nobody retreats, recovers or is ransomed from it.
"""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from battles.secrecy.captives import Band, known_bands
from battles.secrecy.changes import stages
from battles.secrecy.entries import Departures, departures
from battles.secrecy.headcounts import counts, without_untold_wounded
from battles.secrecy.participants import Cast, casts
from battles.secrecy.session_records import Marched, Named, Posted, Record, SessionRecords
from battles.visible.happenings import ON_THE_WAY, Count, Happening, Kind, Trace
from campaign.groups import grouped
from campaign.hiding import TABLE, Hidden, knows
from campaign.ledger.pairing import Row

_FREEINGS: dict[str, Kind] = {
    "ransom": "ransomed",
    "release": "released",
    "escape": "escaped",
    "perish": "perished",
}
_STATUSES: dict[str, Kind] = {"dead": "died", "captive": "captured", "free": "freed"}


class Found(NamedTuple):
    posted: Posted
    told: Happening
    domains: tuple[int | None, ...]  # that had a part in it


class Reader:
    """What one reader knows of the records. With no key, it is the referee."""

    def __init__(self, records: SessionRecords, key: str | None) -> None:
        self.records, self.key = records, key

    def found(self, domains: Collection[int]) -> dict[str, Found]:
        """What befell these domains, by each line's key."""
        every, key = self.records.domains, self.key
        ours = {pk for pk in domains if key is None or knows(key, every[pk].hidden)}
        return _Reading(self, ours).found() if ours else {}

    @cached_property
    def casts(self) -> dict[str, Cast]:
        records = self.records
        slugs = {each.posted.battle for each in (*records.moves, *records.handovers)}
        slugs |= {move.after_battle for posted, _, move in records.moves if posted.kind == "time"}
        slugs |= {fate.after_battle for _, _, fate in records.fates if fate.was == "captive"}
        return casts(records.campaign.pk, set(filter(None, slugs)), self.key or TABLE)

    @cached_property
    def gone(self) -> dict[int, Departures]:
        return {} if self.key is None else departures(self.records.domains, self.key)

    @cached_property
    def bands(self) -> dict[int, Band]:
        pks = [each.row[0] for each in self.records.freed]
        return known_bands(self.records.campaign.pk, pks, self.key) if pks else {}

    @cached_property
    def entries(self) -> list[Row]:
        if self.key is None:
            return self.records.entries
        return without_untold_wounded(self.records.campaign, self.key, self.records.entries)


class _Reading:
    def __init__(self, known: Reader, domains: set[int]) -> None:
        self.known, self.records, self.reader, self.ours = known, known.records, known.key, domains

    def found(self) -> dict[str, Found]:
        kinds = self._moves(), self._places(), self._defections(), self._fates()
        each = (one for kind in (*kinds, self._captives(), self._numbers()) for one in kind)
        return {one.told.key: one for one in each}

    def _knows(self, hidden: Hidden | None) -> bool:
        return self.reader is None or knows(self.reader, hidden or False)

    def _knows_battle(self, slug: str | None, *parts: tuple[str, int]) -> bool:
        if self.reader is None or not slug:
            return True
        cast = self.known.casts.get(slug)
        return cast is not None and cast.known and not any(p in cast.unseen for p in parts)

    def _gone(self, domain: int | None) -> Departures:
        known = self.reader is not None and domain in self.ours
        return self.known.gone[domain or 0] if known else Departures({}, {}, set(), set())

    def _army(self, domain: int | None, army: Named) -> str:
        """Its name, if the reader knows of it in that domain."""
        gone = self._gone(domain)
        seen = self._knows(army.hidden) and army.pk not in gone.unseen_armies
        return gone.armies.get(army.pk, army.name) if seen else ""

    def _domain(self, pk: int | None) -> str:
        domain = self.records.domains.get(pk or 0)
        return domain.name if domain and self._knows(domain.hidden) else ""

    def _side(self, *domains: int | None) -> int | None:
        return next((pk for pk in domains if pk in self.ours), None)

    def _moves(self) -> Iterator[Found]:
        takers = {(each.posted.pk, each.row.what.pk): each.row for each in self.records.handovers}
        last_told: dict[tuple[int | None, int], int] = {}  # by session and army, where it stood
        for posted, nth, move in self.records.moves:
            besieged = self.records.besieged.get(move.pk)
            holder = besieged.holder if besieged else None
            for kind, place, day in _steps(posted, move):
                inside = holder if kind in ("besieged", "lifted") else None
                if kind == "lifted" and (fell := takers.get((posted.pk, place.pk))):
                    if self._side(fell.giver, fell.taker):
                        continue
                    kind, inside = "ended", None
                if move.domain in self.ours:
                    army = self._army(move.domain, move.army)
                elif besieged and inside in self.ours and self._domain(move.domain):
                    seen = self._knows(move.army.hidden) and self._knows(besieged.army_hidden)
                    army = besieged.army_name if seen else ""
                else:
                    continue
                if army and self._knows_of_move(posted, move, place):
                    colour = self.records.domains[move.domain].colour
                    whose, origin = (posted.session, move.army.pk), self._origin(kind, move)
                    if origin is None or origin.pk in (place.pk, last_told.get(whose)):
                        origin = Named(0, "", False)
                    if here := origin.pk if kind in ON_THE_WAY else place.pk:
                        last_told[whose] = here
                    trace = Trace(place.pk, colour, move.army.pk, origin.pk)
                    key = posted.line_key("move", nth, "lifted" if kind == "ended" else kind)
                    if kind == "went on" and not self._knows(move.place.hidden):
                        kind = "set out"  # or it would tell that there was a stop
                    told = Happening(
                        key, day, kind, army, place.name, trace=trace, whence=origin.name
                    )
                    yield Found(posted, told, (move.domain, inside))

    def _origin(self, kind: Kind, move: Marched) -> Named | None:
        """Where it came from, which a line says if no line before it has."""
        if kind not in ("set out", "arrived", "placed") or move.now.course.start:
            return None
        place = move.place if kind == "set out" else move.was_at
        known = place.pk and self._knows(place.hidden) and self._knows_battle(move.after_battle)
        return place if known and not (kind == "set out" and move.now.covered) else None

    def _knows_of_move(self, posted: Posted, move: Marched, place: Named) -> bool:
        parts = ("army", move.army.pk), ("place", place.pk)
        return (
            self._knows(place.hidden)
            and self._knows_battle(posted.battle, *parts)
            and (posted.kind != "time" or self._knows_battle(move.after_battle))
        )

    def _places(self) -> Iterator[Found]:
        """Neither side is told who the other was: a place can change hands unknown to others."""
        for posted, nth, (giver, taker, place) in self._net_handovers():
            side = self._side(taker, giver)
            seen = self._knows(place.hidden)
            if side and seen and self._knows_battle(posted.battle, ("place", place.pk)):
                gained, surrender = side == taker, posted.kind == "siege"
                kinds: tuple[Kind, Kind] = (
                    ("yielded", "surrendered") if surrender else ("lost", "won")
                )
                told = Happening(
                    posted.line_key("place", nth),
                    posted.day,
                    kinds[gained],
                    self._domain(taker) if gained else "",
                    place.name,
                    self._domain(giver) if self.reader is None or not gained else "",
                    battle=posted.battle,
                    trace=Trace(place.pk, self.records.domains[side].colour if gained else ""),
                )
                yield Found(posted, told, (giver, taker))

    def _net_handovers(self) -> Iterator[Record]:
        """A battle's are one, as they stand after any corrections."""
        alike = grouped(
            self.records.handovers, lambda n: (n.posted.battle or n.posted.pk, n.row.what.pk)
        )
        for own in alike.values():
            if own[0].row.giver != own[-1].row.taker:
                yield own[0]._replace(row=own[0].row._replace(taker=own[-1].row.taker))

    def _defections(self) -> Iterator[Found]:
        for posted, nth, (giver, taker, army) in self.records.defections:
            side = self._side(giver, taker)
            if side and (name := self._army(side, army)):
                key, other, whence = (
                    posted.line_key("army", nth),
                    *map(self._domain, (taker, giver)),
                )
                told = Happening(key, posted.day, "defected", name, other=other, whence=whence)
                yield Found(posted, told, (giver, taker))

    def _fates(self) -> Iterator[Found]:
        """What befell them in a battle is for its report to tell."""
        for posted, nth, fate in self.records.fates:
            domains, character = (fate.domain, fate.was_held_by, fate.captor), fate.character
            if posted.battle or fate.was == fate.status or not self._knows(character.hidden):
                continue
            if self.reader is not None and not self._side(*domains):
                continue
            if fate.army.pk and not (
                self._army(fate.domain, fate.army) and self._domain(fate.domain)
            ):
                continue
            if fate.was == "captive" and not self._knows_battle(
                fate.after_battle, ("character", character.pk)
            ):
                continue
            kind = _FREEINGS.get(posted.kind) or _STATUSES[fate.status]
            told = Happening(posted.line_key("fate", nth), posted.day, kind, character.name)
            yield Found(posted, told, domains)

    def _captives(self) -> Iterator[Found]:
        for posted, nth, (pk, troop_type, heads) in self.records.freed:
            if (band := self.known.bands.get(pk)) and (
                self.reader is None or self._side(*band[:2])
            ):
                home, captor, seen = band
                told = Happening(
                    posted.line_key("captives", nth),
                    posted.day,
                    _FREEINGS[posted.kind],
                    counts=[Count("captives", troop_type, -heads)],
                    whence=self._domain(home) if seen else "",
                )
                yield Found(posted, told, (home, captor))

    def _numbers(self) -> Iterator[Found]:
        records = self.records
        rows = [row for row in map(self._entry, self.known.entries) if row]

        def is_secret(row: Row) -> bool:
            hidden = records.hidden_units[row.unit] or records.hidden_armies[row.army]
            return self.reader is None and bool(hidden)

        wholes = grouped(rows, lambda row: (records.postings[row.posting].whole, row.domain))
        for (_, pk), own in sorted(wholes.items()):
            posted, domain = records.postings[own[0].posting], records.domains[pk]
            if found := counts(posted.kind, own, self.reader is None, is_secret):
                key = posted.line_key("numbers", domain.key)
                told = Happening(key, posted.day, "numbers", domain.name, counts=found)
                yield Found(posted, told._replace(over_days=posted.kind == "time"), (pk,))

    def _entry(self, row: Row) -> Row | None:
        hidden = self.records.hidden_units[row.unit]
        if row.domain not in self.ours or not self._knows(hidden):
            return None
        army = Named(row.army, row.army_name, self.records.hidden_armies[row.army])
        name = self._army(row.domain, army)
        seen = name and row.unit not in self._gone(row.domain).unseen_units
        return row._replace(army_name=name) if seen else None


def _turns_back(move: Marched) -> bool:
    return move.goal.pk == move.was_at.pk and move.was_destination not in (None, move.goal.pk)


def _steps(posted: Posted, move: Marched) -> Iterator[tuple[Kind, Named, int | None]]:
    """Neither a change of pace nor an army's first place is news."""
    lifted = move.was_siege is not None and move.now.siege is None
    if lifted:
        yield "lifted", move.was_at, posted.day
    day = posted.day if move.day is None else move.day
    for stage in stages(move.now, move.day, move.was_siege):
        if stage == "besieged":
            yield "besieged", move.place, posted.day
        elif stage == "set out" and move.day is None and _turns_back(move):
            yield "turned back", move.goal, day
        elif stage != "arrived":
            if posted.kind != "time" or move.day is not None:
                yield "went on" if move.day is not None else stage, move.goal, day
        elif move.day is not None:
            yield "arrived", move.place, day
        elif move.was_at.pk == move.place.pk:
            if move.was_destination:
                yield "stayed", move.place, day
        elif move.place.pk and (move.was_at.pk or move.was_destination):
            yield "placed", move.place, day
