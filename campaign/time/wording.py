"""What falls due, in words."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from campaign.display.words import listed, troops, within
from campaign.models import Army, Campaign, Domain, Reminder, Unit
from campaign.places.finding import PlaceFinder
from campaign.time.due import Due


class Worded(NamedTuple):
    due: Due
    date: str
    text: str
    battle: str = ""  # for a meeting, the address of its set-up


def worded(campaign: Campaign, lines: Sequence[Due]) -> list[Worded]:
    def subjects(*kinds: str) -> list[int]:
        return list({line.subject for line in lines if line.kind in kinds})

    marching = Army.objects.filter(
        pk__in=subjects("arrival") + [pk for line in lines for pk in line.armies]
    )
    columns = "name", "place__name", "destination__name"
    armies = {pk: row for pk, *row in marching.values_list("pk", *columns)}
    healing = Unit.objects.filter(pk__in=subjects("recovery"))
    units = {pk: row for pk, *row in healing.values_list("pk", "name", "type__name", "army__name")}
    domains = dict(
        Domain.objects.filter(pk__in=subjects("wages", "income")).values_list("pk", "name")
    )
    reminders = dict(Reminder.objects.filter(pk__in=subjects("reminder")).values_list("pk", "text"))
    places = PlaceFinder(campaign).names if any(subjects("meeting")) else {}

    def text(line: Due) -> str:
        match line.kind:
            case "arrival":
                name, _, destination = armies[line.subject]
                return f"{name} reaches {within(destination)}"
            case "recovery":
                name, kind, army = units[line.subject]
                return f"{troops(int(line.amount), kind)} fit again, in {name or within(army)}"
            case "wages":
                return f"{domains[line.subject]} pays its wages"
            case "income":
                return f"{domains[line.subject]} takes its income"
            case "reminder":
                return reminders[line.subject]
        first, *others = (armies[pk][0] for pk in line.armies)
        road = (
            "between {} and {}".format(*map(within, armies[line.armies[0]][1:3]))
            if not line.subject
            else ""
        )
        where = road or f"at {within(places[line.subject])}"
        return f"{listed([first, *map(within, others)])} meet {where}"

    def battle(line: Due) -> str:
        if line.kind != "meeting":
            return ""
        # At a place, the set-up itself finds who is there.
        query = (
            {"place": places[line.subject]}
            if line.subject
            else dict(zip(("a-armies", "b-armies"), map(str, line.armies), strict=True))
        )
        return f"{reverse('set_up', args=[campaign.pk])}?{urlencode(query)}"

    calendar = campaign.calendar
    dates = {day: calendar.write(day, campaign.day) for day in {line.day for line in lines}}
    return [Worded(line, dates[line.day], text(line), battle(line)) for line in lines]
