"""What a change of calendar would do to the dates that are already written."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, cast

from django.core.exceptions import ValidationError

from campaign.display.calendar import Calendar
from campaign.models import Campaign


class Redated(NamedTuple):
    what: str
    was: str
    now: str


def keeping_the_past(was: Calendar, now: Calendar, today: int) -> Calendar | None:
    """The new calendar from today on, unless one date would then name two days."""
    past = [(until, each) for until, each in was.past if until < today]
    latest = next((each for until, each in was.past if until >= today), was._replace(past=()))
    kept = now._replace(past=(*past, (today, latest)))
    return None if kept.repeats_its_past() else kept


def same_date(was: Calendar, now: Calendar, today: int, day: int) -> int:
    """The day that has its date once the months are corrected, if there is one."""
    was = was._replace(era=now.era)
    if was.write(today) == now.write(today):
        with suppress(ValidationError):
            return now.read(was.write(day), today)
    return day


def past_dates(campaign: Campaign, was: Calendar, now: Calendar, history: bool) -> list[Redated]:
    """Those that would read otherwise: battles first, and then the latest first."""
    return _differing(_past(campaign, history), was, now)


def dates_to_come(campaign: Campaign, was: Calendar, now: Calendar) -> list[Redated]:
    reminders = campaign.reminders.filter(done=False, day__gt=campaign.today)
    return _differing(iter(reminders.order_by("day", "pk").values_list("text", "day")), was, now)


def _differing(dated: Iterator[tuple[str, int]], was: Calendar, now: Calendar) -> list[Redated]:
    was = was._replace(era=now.era)  # a new word after the year moves nothing
    each = (Redated(what, was.write(day), now.write(day)) for what, day in dated)
    return [one for one in each if one.was != one.now]


def _past(campaign: Campaign, history: bool) -> Iterator[tuple[str, int]]:
    def earlier(rows: Any) -> Any:
        return rows.filter(day__lt=campaign.today).order_by("-day")

    war = cast(Any, campaign)  # battles and sightings belong to the layer above
    battles = earlier(war.battles).filter(world_date="", rehearsal=False)
    for title, matchup, day in battles.values_list("title", "matchup", "day"):
        yield title or matchup, day
    for number, day in (
        earlier(campaign.sessions).filter(world_date="").values_list("number", "day")
    ):
        yield f"Session {number}", day
    for day in earlier(war.sightings).values_list("day", flat=True).distinct():
        yield "A sighting", day
    if history:
        for day in earlier(campaign.postings).values_list("day", flat=True).distinct():
            yield "A day in History", day
