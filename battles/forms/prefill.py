"""A plan, shown in the set-up form for the referee to change."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from django.http import QueryDict

from battles.forms.available import Available
from battles.forms.force import line_key, shows_dodge
from battles.forms.rule_choice import RuleChoiceForm, usual_system
from battles.forms.setup import SetupForm
from battles.forms.unknown import tag
from battles.setup.plan import BattlePlan, ChosenForce, ChosenUnit
from battles.setup.yardstick import Yardstick
from battles.systems.forms import Typed
from battles.systems.options import Options
from battles.systems.table import SYSTEMS, USUAL_SYSTEM
from campaign.display.words import number
from campaign.models import Campaign
from campaign.places.finding import PlaceFinder
from campaign.reading import Line, in_cells, read_roster, roster_csv
from campaign.roster.unit_types import stem
from campaign.rule_sets import OTHER


def blank(campaign: Campaign) -> QueryDict:
    data = QueryDict(mutable=True)
    _fill(data, SYSTEMS[USUAL_SYSTEM].OPTIONS.showing(Options(campaign.house_rules())))
    data["system"] = usual_system(campaign)
    return data


def showing(campaign: Campaign, plan: BattlePlan) -> SetupForm:
    data, system, finder = blank(campaign), SYSTEMS[plan.system], PlaceFinder(campaign)
    place = finder.names.get(plan.site.pk, plan.site.name) if plan.site else ""
    armies = [[str(army.pk) for army in side.force.armies] for side in plan.sides]
    available = Available(campaign, armies[0] + armies[1])
    _fill(data, {"system": plan.system, "earlier": plan.system, "rematch_of": plan.rematch_of})
    if plan.options.game and not (campaign.game and OTHER in campaign.systems):
        data["game"] = plan.options.game
    rules = RuleChoiceForm(data, campaign)
    dodge = shows_dodge(system, campaign)
    _fill(
        data, {"place": place, "place-shape": plan.site and plan.site.pk, "defender": plan.defender}
    )
    _fill(data, {"mode": "rehearsal" if plan.rehearsal else "paper" if plan.paper else None})
    _fill(data, system.OPTIONS.showing(plan.options))
    for prefix, side, pks in zip(("a-", "b-"), plan.sides, armies, strict=True):
        data.setlist(f"{prefix}armies", pks)
        _fill(data, {"name": side.name, "players": side.players}, prefix)
        _fill(data, system.CIRCUMSTANCES.showing(side.circumstances), prefix)
        _fill(data, _from_rosters(side.force, available, dodge), prefix)
        _fill(data, _typed_units([unit for unit in side.force.units if not unit.army]), prefix)
        if rules.yardstick.name == plan.options.measure:
            _fill(data, _figures(side.force.units, rules.yardstick))
    return SetupForm(data, campaign, available)


def _fill(data: QueryDict, typed: Typed, prefix: str = "") -> None:
    for name, value in typed.items():
        if isinstance(value, Fraction):
            data[prefix + name] = number(value)
        elif value is not None and value is not False:
            data[prefix + name] = "on" if value is True else str(value)


def _from_rosters(force: ChosenForce, available: Available, dodge: bool) -> Typed:
    typed: dict[str, object] = {}
    chosen = {unit.pk: unit for unit in force.units}
    for now in (unit for army in force.armies for unit in available.units[army.pk]):
        unit = chosen.get(now.pk)
        heads = unit.heads if unit else 0
        typed[f"heads-{now.pk}"] = heads if heads < now.heads else None
        if unit and unit.multiplier != 1:
            typed[f"times-{now.pk}"] = unit.multiplier
    near = {None, *(army.pk for army in force.armies)}
    offered = {each.pk for each in available.characters if each.army_id in near}
    typed |= {f"offered-{pk}": True for pk in offered}
    typed |= {f"with-{each.pk}": True for each in force.characters if each.pk in offered}
    others = (each for each in force.characters if each.pk not in offered)
    names = (f"{each.name} {each.dodge}" if dodge else each.name for each in others)
    return typed | {"characters": "; ".join(names)}


def _figures(units: Sequence[ChosenUnit], yardstick: Yardstick) -> Typed:
    """The answers that were given before, whether or not the campaign has the type."""
    return {
        f"{yardstick.measure}-{tag(name)}": yardstick.figure(unit.value, unit.heads)
        for unit in units
        if not unit.army
        for name in (stem(unit.type), unit.type)
    }


def _typed_units(units: Sequence[ChosenUnit]) -> Typed:
    lines = [Line(u.heads, u.type, u.name, fields=in_cells({"hidden": u.hidden})) for u in units]
    text = "\n".join(f"{line.count} {line.type}" for line in lines)
    if list(read_roster(text).lines) != lines:  # names and secrets need columns
        text = roster_csv(lines).decode("utf-8-sig")
    seen: Counter[str] = Counter()
    multipliers = (
        (line_key(line, seen), u.multiplier) for line, u in zip(lines, units, strict=True)
    )
    return {"troops": text} | {f"times-{key}": m for key, m in multipliers if m != 1}
