"""The summary box: date, place and result, and each side's commanders, strength and losses."""

from collections.abc import Sequence

from django.utils.text import capfirst

from battles.visible.battles import Arrived, VisibleBattle
from battles.visible.report_parts import ReportedForce, SideLosses, Summary
from campaign.display.words import day
from rules.values import SIDES, SideIndex

MOST_TYPES = 6  # a longer list of troops comes after the story
_MARKS = {"captured": "captured", "dead": "killed", "escaped": "escaped"}


def summary(
    battle: VisibleBattle, forces: list[ReportedForce], losses: Sequence[SideLosses]
) -> Summary:
    rows = {
        "For": [force.domains for force in forces],
        "Led by": [_characters(battle, side, leading=True) for side in SIDES],
        "With them": [_characters(battle, side, leading=False) for side in SIDES],
        "Strength": [_strength(battle, side, forces[side]) for side in SIDES],
        "Losses" if battle.finished else "Provisional losses": [side.cost for side in losses],
    }
    when = battle.world_date or f"Played on {day(battle.date)}"
    return Summary(
        " · ".join(filter(None, [when, capfirst(battle.place), _verdict(battle)])),
        [[heading, *cells] for heading, cells in rows.items() if any(cells)],
    )


def _verdict(battle: VisibleBattle) -> str:
    if battle.outcome is None:
        return f"In progress: {battle.moment.lower()}"
    victor = battle.outcome.victor
    return "No victor" if victor is None else f"Victory for {battle.labels.within(victor)}"


def _characters(battle: VisibleBattle, side: SideIndex, leading: bool) -> str:
    cast = [(f.name, f.leads, f.secret, f.fate) for f in battle.fates if f.side == side]
    cast = cast or [(c.name, c.leads, c.secret, "") for c in battle.forces[side].characters]
    names = []
    for name, leads, secret, fate in cast:
        marks = ", ".join(filter(None, ["hidden" if secret else "", _MARKS.get(fate)]))
        if leads == leading:
            names.append(f"{name} ({marks})" if marks else name)
    return ", ".join(names)


def _strength(battle: VisibleBattle, side: SideIndex, force: ReportedForce) -> str:
    facts = (fact for step in battle.steps if step.ruling for fact in step.facts)
    reinforced = any(type(f) is Arrived and f.side == side and f.troops for f in facts)
    troops = battle.forces[side].troops
    if not troops:
        return "unknown"
    at_first = force.troops if len(troops) <= MOST_TYPES else force.in_short
    return f"{at_first}, later reinforced" if reinforced else at_first
