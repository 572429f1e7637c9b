"""The chart and the map of an Attrition battle, drawn only from what the audience may know."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple, cast

from django.template.loader import render_to_string
from markupsafe import Markup

from battles.play.played import Played
from battles.reports.parts import Picture
from battles.secrecy.sight import Sight
from battles.systems.attrition.narration import known_zones
from campaign.display.charts import Series, line_chart
from campaign.display.words import counted, listed, within
from rules.attrition.events import AttritionState
from rules.attrition.turns import breaking_point
from rules.attrition.zones import Zone, are_neighbours
from rules.values import SIDES

_WIDTH, _ROW, _ABREAST = 480, 104, 3


class Plot(NamedTuple):
    zone: Zone
    x: int
    y: int
    lines: list[str]
    party: bool
    enemy_party: bool


def pictures(steps: Sequence[Played], sight: Sight) -> list[Picture]:
    states = [cast(AttritionState, step.after) for step in steps]
    return [p for p in (manpower_chart(states, sight), battlefield(states[-1], sight)) if p]


def manpower_chart(every_state: list[AttritionState], sight: Sight) -> Picture | None:
    by_turn = {state.turns: state for state in every_state}
    states, series, said = list(by_turn.values()), [], []
    if len(states) < 2 or not any(sight.whole):
        return None
    for side in SIDES:
        if sight.whole[side]:
            left, colour = [state.left[side] for state in states], sight.colours[side]
            halfway = [
                state.start[side] - breaking_point(state.start[side]) + 1 for state in states
            ]
            series += [Series(sight.names[side], colour, left), Series("", colour, halfway, True)]
            said.append(f"{sight.names[side]} went from {left[0]:,} to {left[-1]:,}")
    turns = len(states) - 1
    text = f"Manpower over {counted(turns, 'turn')}: {listed(said)}."
    svg = line_chart(series, ("Start", f"Turn {turns}"), text)
    return Picture("manpower", "Manpower (a dashed line marks half)", svg, text)


def battlefield(state: AttritionState, sight: Sight) -> Picture | None:
    # Laid out from the known zones alone, so that an unknown one leaves no gap.
    zones = known_zones(state, sight)
    if not zones:
        return None
    plots = [
        Plot(
            zone,
            _WIDTH * (2 * column + 1) // (2 * len(row)),
            _ROW * depth + 44,
            wrap(zone.name, 16, max_lines=2, placeholder="…"),
            zone.key == state.party_at,
            zone.enemy_party and (sight.referee or zone.key == state.party_at),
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
    context = {"plots": plots, "paths": paths, "text": text, "referee": sight.referee}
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
