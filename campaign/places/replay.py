"""The referee's map at a moment of the past. Names, pins and what is hidden are today's."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from campaign.display.words import natural, within
from campaign.models import Army, Campaign, Domain, Passage, Place
from campaign.places import past
from campaign.places.finding import NAMING_ORDER
from campaign.places.map import ArmyShown, Fought, PlaceShown, Scene
from campaign.places.past import Change, Changes
from campaign.position import Position

_PASSAGES = Passage.objects.filter(posting__stands=True, posting__reverses=None).values_list(
    "posting__session", "was", "day"
)


class Moment(NamedTuple):
    """The end of a day, or of a session that ended on that day."""

    day: int | None
    session: int | None = None  # its number


class Replay:
    """It reads the ledger once, for any number of moments."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        places = Place.objects.filter(campaign=campaign).order_by(*NAMING_ORDER)
        rows = places.values_list("pk", "name", "x", "y", "hidden", "domain", "archived")
        self._places = {row[0]: row for row in rows}
        armies = Army.objects.filter(campaign=campaign).order_by("name__natural", "pk")
        columns = "pk", "name", "hidden", "domain", "archived", *Position._fields
        self._armies = list(armies.values_list(*columns))
        domains = Domain.objects.filter(campaign=campaign)
        self._domains = {
            pk: its for pk, *its in domains.values_list("pk", "name", "colour", "hidden")
        }
        self._positions = past.positions(campaign)
        self._holders = past.holders(campaign)
        self._allegiances = past.allegiances(campaign)
        self._armies_archived = past.armies_archived(campaign)
        self._places_archived = past.places_archived(campaign)
        self._alliances = past.alliances(campaign)
        self._gains = past.gains(campaign)
        self._passages = list(_PASSAGES.filter(posting__campaign=campaign))

    @cached_property
    def _numbers(self) -> dict[int | None, int]:
        return dict(self.campaign.sessions.order_by("number").values_list("pk", "number"))

    @property
    def first_day(self) -> int:
        return min([self.campaign.today, *(was for _, was, _ in self._passages)])

    def sessions(self) -> list[Moment]:
        """The end of each, in order. The last has not ended, and is the present."""
        days: dict[int | None, int] = {
            session: day for session, _, day in sorted(self._passages, key=lambda row: row[2])
        }
        day, ends = self.first_day, []
        for pk, number in self._numbers.items():
            day = max(day, days.get(pk, day))
            ends.append(Moment(None if self.campaign.day is None else day, number))
        return [*ends[:-1], *(last._replace(day=self.campaign.day) for last in ends[-1:])]

    def _has_come(self, change: Change, moment: Moment) -> bool:
        if moment.session is not None and change.session:
            return self._numbers[change.session] <= moment.session
        return change.day is None or moment.day is None or change.day <= moment.day

    def _then(self, changes: Changes, pk: Any, moment: Moment, unchanged: Any = None) -> Any:
        come = (each for each in reversed(changes.get(pk, ())) if self._has_come(each, moment))
        return next((each.value for each in come), unchanged)

    def scene(self, moment: Moment, battles: Iterable[Fought] = ()) -> Scene:
        places, armies = [], []
        holders: dict[int, int | None] = {}
        sieges: dict[int, int] = {}
        for pk, name, x, y, hidden, holder, archived in self._places.values():
            holders[pk] = holder = self._then(self._holders, pk, moment, holder)
            if not self._then(self._places_archived, pk, moment, archived):
                whose, colour, _ = self._domains.get(holder, (None, None, None))
                places.append(PlaceShown(pk, name, x, y, hidden, whose, colour))
        for pk, name, hidden, domain, archived, *today in self._armies:
            position = self._then(self._positions, pk, moment, Position(*today))
            placed = position.place_id or position.destination_id
            if not placed or self._then(self._armies_archived, pk, moment, archived):
                continue
            domain = self._then(self._allegiances, pk, moment, domain)
            whose, colour, unknown = self._domains[domain]
            gains = (each.value for each in self._gains.get(pk, ()) if self._has_come(each, moment))
            heads = max(0, sum(gains))  # a battle can be dated before its troops were raised
            armies.append(
                ArmyShown(pk, name, bool(hidden or unknown), whose, colour, heads, position)
            )
            if position.siege is not None and placed in holders:
                pair = frozenset((domain, holders[placed]))
                if len(pair) > 1 and not self._then(self._alliances, pair, moment):
                    sieges[placed] = min(position.siege, sieges.get(placed, position.siege))
        armies.sort(key=lambda army: natural(army.domain))
        return Scene(moment.day, places, armies, sieges, battles)

    def _events(self) -> Iterator[tuple[Change, Changes, int, Any]]:
        """Each change that shows on the map, with its kind, its row and the value before."""
        for kind in (self._holders, self._allegiances, self._positions, self._armies_archived):
            for pk, changes in sorted(kind.items()):
                for before, change in pairwise(changes):
                    if before.value != change.value:
                        yield change, kind, pk, before.value

    def eventful_days(self) -> set[int]:
        return {change.day for change, *_ in self._events() if change.day is not None}

    def news(self, moment: Moment) -> list[str]:
        """What changed on that day, or in that session."""
        armies = {pk: name for pk, name, *_ in self._armies}
        found = []
        for change, kind, pk, was in self._events():
            if moment.session is None:
                if change.day != moment.day:
                    continue
            elif self._numbers.get(change.session) != moment.session:
                continue
            if kind is self._holders:
                found.append(f"{self._places[pk][1]} passed to {self._domain(change.value)}.")
            elif kind is self._allegiances:
                found.append(f"{armies[pk]} went over to {self._domain(change.value)}.")
            elif kind is self._positions:
                found.append(f"{armies[pk]} {self._moved(was, change.value)}.")
            else:
                found.append(f"{armies[pk]} {'left' if change.value else 'entered'} the war.")
        return found

    def _domain(self, pk: int | None) -> str:
        return within(self._domains[pk][0]) if pk else "nobody"

    def _moved(self, was: Position, now: Position) -> str:
        here, goal = (within(self._places[pk][1]) if pk else "" for pk in now[:2])
        arrived = was.destination_id == now.place_id != was.place_id
        if now.siege is not None:
            return f"laid siege to {here}" if was.siege is None else f"kept up the siege of {here}"
        if goal and now.since is None:
            return f"halted on the way to {goal}"
        if goal:
            return f"reached {here}, and went on to {goal}" if arrived else f"marched for {goal}"
        if was.siege is not None and was.place_id == now.place_id:
            return f"ended the siege of {here}"
        if not here:
            return "left the map"
        return f"reached {here}" if was.destination_id == now.place_id else f"stood at {here}"
