"""The days that marches between two places were given. They are only ever offered."""

from collections.abc import Iterator

from campaign.models import Army, Campaign, Move, Road
from campaign.position import Position

Ends = frozenset[int]


def _roads_of(position: Position) -> Iterator[tuple[Ends, int]]:
    """Its legs that go the whole way from one place to another."""
    here, goal = position.place_id, position.destination_id
    if here and goal and not (position.course.start or position.covered):
        yield frozenset((here, goal)), position.length
    for place, days in position.course.onward:
        yield frozenset((goal or 0, place)), days
        goal = place


def remember(campaign: Campaign, position: Position) -> None:
    for ends, days in _roads_of(position):
        first, second = sorted(ends)
        Road.objects.update_or_create(
            {"days": days}, campaign=campaign, first_id=first, second_id=second
        )


class Roads:
    """For one army: the days that it took itself, or else that the last to go there did."""

    def __init__(self, army: Army) -> None:
        rows = Road.objects.filter(campaign=army.campaign_id).values_list("first", "second", "days")
        self.days = {frozenset(ends): days for *ends, days in rows}
        orders = Move.objects.filter(army=army, posting__stands=True, day=None).order_by("pk")
        for row in orders.exclude(posting__kind="time").values_list(*Position._fields):
            self.days.update(_roads_of(Position(*row)))

    def between(self, first: int | None, second: int | None) -> int | None:
        return self.days.get(frozenset((first or 0, second or 0)))

    def leading_from(self, position: Position, day: int) -> dict[int, int]:
        """The days to each place that they are known for, from the point where it is."""
        point = dict(position.point(day))
        if len(point) == 1:
            (here,) = point
            return {min(ends - {here}): days for ends, days in self.days.items() if here in ends}
        known = {}
        if whole := self.days.get(frozenset(point)):
            known = {pk: max(1, round(whole * (1 - share))) for pk, share in point.items()}
        if position.place_id and position.destination_id:
            known[position.place_id] = position.days_back(day)
            known[position.destination_id] = position.length - position.progress(day)
        return known
