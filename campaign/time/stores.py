"""Stores: the numbers of armies and places that fall each day, such as their supplies."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Q

from campaign.amounts import signed_amount
from campaign.columns import Columns, field_of
from campaign.display.calendar import MAX_DAY
from campaign.groups import grouped
from campaign.hiding import knows
from campaign.ledger.strength import UnitCount, unit_counts
from campaign.models import Army, Campaign, Column, Place
from campaign.time.kinds import arrivals, musters
from campaign.time.line import MAX_SPAN, Due


class Draw(NamedTuple):
    """So much a day, from the day after `since` to the day `until`."""

    amount: Fraction
    since: int = -MAX_DAY
    until: int = MAX_DAY
    secret: bool = False  # by troops of whom the holder's own players know nothing


class Store(NamedTuple):
    holder: Army | Place
    column: Column
    held: Fraction
    draws: Sequence[Draw]

    def used(self, start: int, end: int) -> Fraction:
        days = (max(0, min(end, each.until) - max(start, each.since)) for each in self.draws)
        return sum((d.amount * n for d, n in zip(self.draws, days, strict=True)), Fraction(0))

    def as_known(self) -> "Store":
        return self._replace(draws=[each for each in self.draws if not each.secret])

    def runs_out(self, today: int) -> int | None:
        """On the day that the last of it is used, unless it is empty or never will be."""
        left, day = self.held, today
        turns = {end for each in self.draws for end in (each.since, each.until) if end > today}
        for turn in sorted(turns) if left > 0 else ():
            rate = self.used(day, day + 1)
            if rate * (turn - day) >= left:
                return day + ceil(left / rate)
            left, day = left - rate * (turn - day), turn
        return None


class Stores:
    """`lines` say who joins, leaves and arrives. Without them, all do so when they are due."""

    def __init__(
        self, campaign: Campaign, columns: Columns, lines: Sequence[Due] | None = None
    ) -> None:
        self.campaign, self.columns, self.lines = campaign, columns, lines

    def everywhere(self) -> list[Store]:
        falling = {column.part: column for column in self.columns.falling}
        rows = (
            model.objects.filter(campaign=self.campaign, archived=False)
            .exclude(own={})
            .select_related("domain")
            .order_by("pk")
            for model, part in ((Army, "army"), (Place, "place"))
            if part in falling
        )
        return self.of([row for each in rows for row in each])

    def of(self, holders: Iterable[Army | Place]) -> list[Store]:
        found = [
            Store(holder, column, held, [])
            for holder in holders
            if holder.own
            for column in self.columns.falling
            if (held := signed_amount(holder.own.get(column.key, ""))) is not None
        ]
        fed = [each.holder for each in found if self._by_troops(each.column)]
        mouths = _Mouths(self.campaign, fed, self.lines)
        return [each._replace(draws=list(self._draws(each, mouths))) for each in found]

    def _by_troops(self, column: Column) -> bool:
        source = self.columns.by_key.get(column.falls_by)
        return source is not None and source.part in ("type", "unit")

    def _draws(self, store: Store, mouths: "_Mouths") -> Iterator[Draw]:
        holder, column = store.holder, store.column
        if column.falls:
            yield Draw(column.falls)
        if not (source := self.columns.by_key.get(column.falls_by)):
            return
        if not self._by_troops(column):
            amount = signed_amount(holder.own.get(source.key, "")) or Fraction(0)
            yield Draw(amount, secret=not source.players)
            return
        field = field_of(source)
        for unit, heads, days in mouths.at(holder):
            yield days._replace(amount=unit.counts_for(field, heads))


class _Mouths:
    """An army feeds its own units, and a place its holder's armies that stand there."""

    def __init__(
        self, campaign: Campaign, holders: Sequence[Army | Place], lines: Sequence[Due] | None
    ) -> None:
        self.campaign, self.holders, self.lines = campaign, holders, lines

    def at(self, holder: Army | Place) -> Iterator[tuple[UnitCount, int, Draw]]:
        """Each unit with its heads, wounded too, and the days on which it is fed."""
        reader = holder.domain.key if holder.domain else ""
        fed = [(holder, -MAX_DAY)] if isinstance(holder, Army) else self._garrisons.get(holder.pk)
        for army, came in fed or ():
            for unit in self._units.get(army.pk, ()):
                seen = knows(reader, unit.fields["hidden"])
                seen = seen and (army is holder or knows(reader, army.hidden))
                days, muster = Draw(Fraction(0), came, secret=not seen), self._musters.get(unit.pk)
                if not unit.archived:
                    until = muster.day if muster else MAX_DAY
                    yield unit, unit.heads + unit.wounded, days._replace(until=until)
                elif muster:
                    yield unit, int(muster.amount), days._replace(since=max(came, muster.day))

    def _due(self, kind: Any) -> Iterable[Due]:
        if self.lines is None:
            return list(kind.due(self.campaign, self.campaign.today + MAX_SPAN))
        return (line for line in self.lines if line.kind == kind.NAME)

    @cached_property
    def _musters(self) -> dict[int, Due]:
        return {line.subject: line for line in self._due(musters)}

    @cached_property
    def _garrisons(self) -> dict[int, list[tuple[Army, int]]]:
        """By place, each army with the day from which it stands there."""
        owners = {each.pk: each.domain_id for each in self.holders if isinstance(each, Place)}
        if not owners:
            return {}
        near = Q(place__in=owners) | Q(destination__isnull=False)
        legs = {(line.subject, line.leg): line.day for line in self._due(arrivals)}
        found: dict[int, list[tuple[Army, int]]] = {pk: [] for pk in owners}
        for army in Army.objects.filter(near, domain__in=owners.values(), archived=False):
            onward = army.course.onward
            place = onward[-1].place if onward else army.destination_id or army.place_id
            came = legs.get((army.pk, len(onward))) if army.destination_id else -MAX_DAY
            if place and came is not None and owners.get(place) == army.domain_id:
                found[place].append((army, came))
        return found

    @cached_property
    def _units(self) -> dict[int, list[UnitCount]]:
        armies = {each.pk for each in self.holders if isinstance(each, Army)}
        armies |= {army.pk for own in self._garrisons.values() for army, _ in own}
        return grouped(unit_counts(army__in=armies), lambda unit: unit.army)
