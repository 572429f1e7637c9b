"""A battle's set-up, as what a referee would have typed to make it."""

from collections import Counter

from django.http import QueryDict

from battles.aftermath import MEASURES
from battles.forms.available import Available
from battles.forms.force import line_key, tag
from battles.forms.setup import blank
from battles.forms.side import ONE_CLICK
from battles.forms.typed import as_typed, plain
from battles.models import Battle
from battles.muster import roster_ids
from battles.reports.sight import hidden_keys
from battles.storage import read_setup
from campaign import house_rules
from campaign.reading import Line, read_roster, roster_csv
from campaign.unit_types import stem
from rules.forces import USUAL_MORALE, Side, Unit
from rules.zones import LAYOUTS


def as_form_data(battle: Battle) -> QueryDict:
    setup, data = read_setup(battle.setup), blank(battle.campaign)
    ids = roster_ids(battle, "army", "unit", "character")
    available = Available(battle.campaign, (str(ids[a.key]) for s in setup.sides for a in s.armies))
    typed: dict[str, object] = {name: getattr(setup.house, name) for name in house_rules.NAMES}
    typed |= {
        "system": setup.system,
        "rematch_of": battle.slug,
        "place": battle.place,
        "scale": setup.scale,
        "all_or_nothing": setup.all_or_nothing and "on",
        "party": "none" if setup.party is None and setup.system == "attrition" else setup.party,
        "layout": next((name for name, zones in LAYOUTS.items() if zones == setup.zones), None),
    }
    hidden = hidden_keys(setup.sides, battle.hidden)
    for prefix, side in zip("ab", setup.sides, strict=True):
        armies = [ids[army.key] for army in side.armies if ids[army.key] in available.armies]
        data.setlist(f"{prefix}-armies", list(map(str, armies)))
        own = _circumstances(side, setup.system) | _from_rosters(side, armies, ids, available)
        own |= _typed_units([unit for unit in side.units if not unit.army], hidden)
        typed |= {f"{prefix}-{name}": value for name, value in own.items()}
        typed |= {
            f"{MEASURES[setup.system]}-{tag(stem(u.type))}": plain(u.value) for u in side.units
        }
    for name, value in typed.items():
        if value is not None and value is not False:
            data[name] = str(value)
    return data


def _circumstances(side: Side, system: str) -> dict[str, object]:
    others, ticks = list(side.modifiers), {}
    for name, modifier in ONE_CLICK[system].items():
        if modifier in others:
            others.remove(modifier)
            ticks[name] = "on"
    usual_modifier = side.morale_modifier == side.morale - USUAL_MORALE
    return ticks | {
        "name": side.name,
        "players": side.players and "on",
        "multipliers" if system == "12d20" else "bonuses": as_typed(others),
        "plan": plain(side.plan),
        "way_out": side.way_out,
        "morale": side.morale,
        "morale_modifier": None if usual_modifier else side.morale_modifier,
    }


def _from_rosters(
    side: Side, armies: list[int], ids: dict[str, int], available: Available
) -> dict[str, object]:
    typed: dict[str, object] = {}
    fought = {ids[unit.key]: unit for unit in side.units if unit.army}
    for company in (unit for army in armies for unit in available.units[army]):
        unit = fought.get(company.pk)
        heads = unit.heads if unit else 0
        typed[f"heads-{company.pk}"] = heads if heads < company.heads else None
        if unit and unit.multiplier != 1:
            typed[f"times-{company.pk}"] = plain(unit.multiplier)
    came = {ids.get(each.key) for each in side.characters}
    offered = {each.pk for each in available.characters if each.army_id in (*armies, None)}
    typed |= {f"offered-{pk}": "on" for pk in offered} | {
        f"with-{pk}": "on" for pk in offered & came
    }
    others = [each for each in side.characters if ids.get(each.key) not in offered]
    now = available.named([each.name for each in others])
    typed["characters"] = "; ".join(
        f"{each.name} {each.dodge}"
        for each in others
        if (kept := now.get(each.name.casefold())) is None or kept.status == "free"
    )
    return typed


def _typed_units(units: list[Unit], hidden: set[str]) -> dict[str, object]:
    lines = [Line(u.heads, u.type, u.name, hidden=u.key in hidden) for u in units]
    text = "\n".join(f"{line.count} {line.type}" for line in lines)
    if list(read_roster(text).lines) != lines:  # names and secrets need columns
        text = roster_csv(lines).decode("utf-8-sig")
    seen: Counter[str] = Counter()
    keys = [line_key(line, seen) for line in lines]
    multipliers = zip(keys, (unit.multiplier for unit in units), strict=True)
    return {"troops": text} | {f"times-{key}": plain(m) for key, m in multipliers if m != 1}
