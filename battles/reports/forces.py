"""The two forces, with the working behind every figure that the audience has."""

from collections.abc import Iterable, Sequence

from django.utils.text import capfirst

from battles.systems.table import SYSTEMS
from battles.visible.battles import SideLabels, Troops, VisibleForce
from battles.visible.report_parts import ForceLine, ReportedForce
from campaign.display.words import counted, labelled, listed, number, troop_noun, troops


def roughly(estimate: int) -> str:
    return f"about {estimate:,}" if estimate > 1 else "perhaps 1"


def troop_list(by_type: Iterable[Troops]) -> list[str]:
    return [
        troops(heads, name) if exact else f"{roughly(heads)} {troop_noun(heads, name)}"
        for name, heads, exact in by_type
    ]


def _in_short(by_type: Sequence[Troops]) -> str:
    total = sum(each.heads for each in by_type)
    exact = all(each.exact for each in by_type)
    heads = f"{total:,}" if exact else roughly(round(total, 2 - len(str(total))))
    return f"{heads} in all, of {counted(len({each.type for each in by_type}), 'kind')}"


def forces(system: str, labels: SideLabels, sides: Sequence[VisibleForce]) -> list[ReportedForce]:
    return [_force(system, *each) for each in zip(labels.names, labels.colours, sides, strict=True)]


def _force(system: str, name: str, colour: str, side: VisibleForce) -> ReportedForce:
    characters = [
        ForceLine(
            each.name, "" if each.dodge is None else f"Dodge {each.dodge}", hidden=each.secret
        )
        for each in side.characters
    ]
    by_type = troop_list(side.troops) or ["Strength unknown"]
    force = ReportedForce(
        str(capfirst(name)), colour, listed(side.domains), listed(by_type), characters
    )
    force.in_short = _in_short(side.troops)
    if side.figures is None:
        force.rows = [ForceLine(text) for text in by_type]
        return force
    for unit in side.figures.units:
        own = f" × {number(unit.multiplier)}" if unit.multiplier != 1 else ""
        label = labelled(unit.name, troops(unit.heads, unit.type))
        label += f" ({unit.whose})" if unit.whose else ""
        force.rows.append(
            ForceLine(label, f"× {number(unit.value)}{own}", number(unit.total), unit.secret)
        )
    force.heads = counted(sum(unit.heads for unit in side.figures.units), "head")
    SYSTEMS[system].add_strength(force, side.figures)
    return force
