"""Where the referee can stop time short, and what follows the arrivals that they have changed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.urls import reverse

from campaign.display.words import listed, within
from campaign.models import Campaign
from campaign.time.due import in_order
from campaign.time.kinds import arrivals, meetings, musters, sieges
from campaign.time.line import Due


class Stop(NamedTuple):
    line: Due
    label: str
    then: str  # the name of a page; with none, home


def stops_at(line: Due) -> dict[str, Stop]:
    """By the ending of its button's value."""
    ways = {"": ("Stop there", "")}
    if line.kind == sieges.NAME:
        ways |= {" and fight": ("Assault", "set_up"), " and surrender": ("Surrender", "surrender")}
        ways |= {" and leave": ("March away", "march")}
    elif line.armies and not line.friendly:
        ways |= {" and fight": ("Stop and fight", "set_up")}
    return {ending: Stop(line, *way) for ending, way in ways.items()}


def address_after(campaign: Campaign, stop: Stop | None) -> str:
    if not (stop and stop.then):
        return campaign.get_absolute_url()
    if stop.then == "set_up":
        return meetings.battle_address(campaign, stop.line)
    subject = stop.line.armies[0] if stop.then == "march" else stop.line.subject
    return reverse(stop.then, args=[campaign.pk, subject])


def third_parties(campaign: Campaign, stop: Stop | None) -> str:
    """What to ask before a fight on a road. At a place, the set-up asks."""
    if not (stop and stop.then == "set_up" and stop.line.point):
        return ""
    *_, undecided = meetings.sides_on_the_road(campaign, stop.line)
    if not (names := [within(army.name) for army in undecided]):
        return ""
    return (
        f"Also there, and allied with neither side or with both: {listed(names)}. "
        "Tick any that fight on their side, or leave them out."
    )


def following(
    campaign: Campaign, lines: list[Due], typed: Mapping[str, str], end: int
) -> list[Due]:
    """The same lines, but with the meetings that follow from the arrivals and musters as typed."""
    legs = [line for line in lines if line.kind == arrivals.NAME]
    kept = arrivals.in_turn(legs, dict(_as_typed(campaign, legs, typed)))
    put_off = {n.subject for n in lines if n.kind == musters.NAME and f"keep-{n.key}" not in typed}
    if kept == {line.key: line for line in legs} and not put_off:
        return lines
    days = {(n.subject, n.leg): kept[n.key].day if n.key in kept else None for n in legs}
    met = meetings.given(campaign, end, days, put_off)
    return in_order([*(line for line in lines if line.kind != meetings.NAME), *met])


def _as_typed(
    campaign: Campaign, legs: list[Due], typed: Mapping[str, str]
) -> Iterator[tuple[str, Due]]:
    for line in (line for line in legs if f"keep-{line.key}" in typed):
        changed = line
        if text := typed.get(line.key, "").strip():
            with suppress(ValidationError):  # the form says what is wrong with it
                changed = arrivals.changed(campaign, line, text)
        yield line.key, changed


def meetings_in(lines: list[Due]) -> list[str]:
    """Each in a word, for the page to say which it showed."""
    return ["-".join(map(str, (n.key, *n.armies))) for n in lines if n.kind == meetings.NAME]
