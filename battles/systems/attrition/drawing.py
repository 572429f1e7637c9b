"""The chart and the map of an Attrition battle."""

from collections.abc import Iterator
from textwrap import wrap
from typing import NamedTuple

from django.template.loader import render_to_string
from markupsafe import Markup

from battles.systems.attrition.facts import Field
from battles.visible.battles import SideLabels, VisibleBattle
from battles.visible.report_parts import Picture
from campaign.display.charts import Series, line_chart
from campaign.display.words import counted, listed, within
from rules.attrition.turns import breaking_point
from rules.attrition.zones import Zone, are_neighbours

_WIDTH, _ROW, _ABREAST = 480, 104, 3


class Plot(NamedTuple):
    zone: Zone
    x: int
    y: int
    lines: list[str]
    party: bool
    enemy_party: bool


def pictures(battle: VisibleBattle) -> list[Picture]:
    drawn = (
        manpower_chart(battle.field, battle.labels),
        battlefield(battle.field, battle.labels, battle.for_referees),
    )
    return [picture for picture in drawn if picture]


def manpower_chart(field: Field, labels: SideLabels) -> Picture | None:
    turns, series, said = max(map(len, field.manpower)) - 1, [], []
    if turns < 1:
        return None
    for name, colour, by_turn in zip(labels.names, labels.colours, field.manpower, strict=True):
        if by_turn:
            left = [each.left for each in by_turn]
            halfway = [each.start - breaking_point(each.start) + 1 for each in by_turn]
            series += [Series(name, colour, left), Series("", colour, halfway, True)]
            said.append(f"{within(name)} went from {left[0]:,} to {left[-1]:,}")
    text = f"Manpower over {counted(turns, 'turn')}: {listed(said)}."
    svg = line_chart(series, ("Start", f"Turn {turns}"), text)
    return Picture("manpower", "Manpower (a dashed line marks half)", svg, text)


def battlefield(field: Field, labels: SideLabels, clickable: bool) -> Picture | None:
    zones = field.zones
    if not zones:
        return None
    plots = [
        Plot(
            zone,
            _WIDTH * (2 * column + 1) // (2 * len(row)),
            _ROW * depth + 44,
            wrap(zone.name, 16, max_lines=2, placeholder="…"),
            zone.key == field.party_at,
            zone.enemy_party,
        )
        for depth, row in enumerate(_rows(zones))
        for column, zone in enumerate(row)
    ]
    paths = [
        _path(one, another)
        for i, one in enumerate(plots)
        for another in plots[i + 1 :]
        if are_neighbours(one.zone, another.zone)
    ]
    text = " ".join(_in_words(plot, zones) for plot in plots)
    context = {"plots": plots, "paths": paths, "text": text, "referee": clickable}
    side = field.party or 0
    context |= {"ours": labels.colours[side], "theirs": labels.colours[1 - side]}
    context["size"] = (_WIDTH, plots[-1].y + 52)
    svg = Markup(render_to_string("attrition/battlefield.svg", context))
    in_brief = listed(f"{within(zone.name)} ({zone.state})" for zone in zones)
    return Picture("battlefield", "The battlefield", svg, f"The battlefield: {in_brief}.")


def _rows(zones: list[Zone]) -> Iterator[list[Zone]]:
    """Each row is one move further from the first zone."""
    waiting, row = list(zones), list[Zone]()
    while waiting:
        row = [z for z in waiting if any(are_neighbours(z, near) for near in row)] or waiting[:1]
        waiting = [zone for zone in waiting if zone not in row]
        for start in range(0, len(row), _ABREAST):
            yield row[start : start + _ABREAST]


def _path(one: Plot, another: Plot) -> str:
    """A link bends where it would otherwise pass under a third zone."""
    x, y = (one.x + another.x) // 2, (one.y + another.y) // 2
    if one.y == another.y and another.x - one.x > _WIDTH // 2:
        y += 96
    elif another.y - one.y > _ROW:
        x += 160 if x <= _WIDTH // 2 else -160
    return f"M{one.x} {one.y}Q{x} {y} {another.x} {another.y}"


def _in_words(plot: Plot, zones: list[Zone]) -> str:
    near = listed(zone.name for zone in zones if are_neighbours(zone, plot.zone))
    facts: list[str] = [plot.zone.state]
    if plot.party:
        facts.append("the party is here")
    if plot.enemy_party:
        facts.append("the enemy party is here")
    if near:
        facts.append(f"next to {near}")
    return f"{plot.zone.name}: {'; '.join(facts)}."
