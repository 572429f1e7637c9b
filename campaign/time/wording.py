"""What falls due, in words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from django.db.models import Model, Value
from django.urls import reverse

from campaign.display.words import listed, troops, within
from campaign.models import Army, Campaign, Domain, Place, Reminder, Unit
from campaign.places.finding import PlaceFinder
from campaign.time.due import Due, Kind

# What a line can be about, and the words that it needs of each.
_NAMES: dict[type[Model], tuple[str | Value, ...]] = {
    Army: ("name", "place__name", "destination__name"),
    Unit: ("name", "type__name", "army__name"),
    Domain: ("name", Value(""), Value("")),
    Reminder: ("text", Value(""), Value("")),
    Place: ("name", Value(""), Value("")),
}
_SUBJECTS: dict[Kind, type[Model]] = {
    "arrival": Army,
    "recovery": Unit,
    "income": Domain,
    "wages": Domain,
    "reminder": Reminder,
    "meeting": Place,
}


class Worded(NamedTuple):
    due: Due
    date: str
    text: str
    battle: bool  # could come of it


def worded(campaign: Campaign, lines: Sequence[Due]) -> list[Worded]:
    names, calendar = _names(lines), campaign.calendar
    dates = {day: calendar.write(day, campaign.day) for day in {line.day for line in lines}}
    return [
        Worded(line, dates[line.day], _text(line, names), line.kind == "meeting") for line in lines
    ]


def _names(lines: Sequence[Due]) -> dict[tuple[type[Model], int], list[str]]:
    """In one query, whatever kinds of thing are due."""
    wanted: dict[type[Model], set[int]] = defaultdict(set)
    for line in lines:
        wanted[_SUBJECTS[line.kind]].add(line.subject)
        wanted[Army].update(line.armies)
    if not wanted:
        return {}
    models = list(wanted)
    first, *others = (
        model._default_manager.filter(pk__in=wanted[model]).values_list(
            Value(n), "pk", *_NAMES[model]
        )
        for n, model in enumerate(models)
    )
    return {(models[n], pk): words for n, pk, *words in first.union(*others, all=True)}


def _text(line: Due, names: Mapping[tuple[type[Model], int], list[str]]) -> str:
    if line.kind == "meeting":
        (first, start, end), *others = (names[Army, pk] for pk in line.armies)
        who = listed([first, *(within(other[0]) for other in others)])
        if line.subject:
            return f"{who} meet at {within(names[Place, line.subject][0])}"
        return f"{who} meet between {within(start)} and {within(end)}"
    name, second, third = names[_SUBJECTS[line.kind], line.subject]
    match line.kind:
        case "arrival":
            return f"{name} will reach {within(third)}"
        case "recovery":
            return f"{troops(int(line.amount), second)} fit again, in {name or within(third)}"
        case "wages" if line.hidden:
            return f"{name} pays its hidden troops. Its players would see the sum"
        case "income" if line.hidden:
            return f"{name} takes income from hidden places. Its players would see the sum"
        case "wages":
            return f"{name} pays its wages"
        case "income":
            return f"{name} takes its income"
    return name


def battle_address(campaign: Campaign, meeting: Due) -> str:
    """Of its set-up. At a place, the set-up itself finds who is there."""
    query = (
        {"place": PlaceFinder(campaign).names[meeting.subject]}
        if meeting.subject
        else dict(zip(("a-armies", "b-armies"), map(str, meeting.armies), strict=True))
    )
    return f"{reverse('set_up', args=[campaign.pk])}?{urlencode(query)}"
