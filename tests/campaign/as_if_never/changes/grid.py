"""An army's grid: each of its columns, each of its actions, and new rows."""

from functools import partial

from campaign.fields.table import UNIT_FIELDS
from campaign.groups import grouped
from campaign.ledger.strength import unit_count
from campaign.models import Army, Unit, UnitType
from campaign.models.roster import IN_ORDER
from campaign.roster.grid import ACTIONS
from tests.campaign.as_if_never.changes.by_hand import in_grid, money, save_grid, side_effect
from tests.campaign.as_if_never.changes.values import another, live


def type_in(field, referee):
    unit = referee.pick(live(Unit))
    if field != "hidden":
        return in_grid(referee, unit, {field: another(referee, unit, field)})
    with side_effect(referee, [unit], field):  # the tick does not say who else knew
        return in_grid(referee, unit, {field: referee.kept(not unit.hidden)})


def retype(referee):
    unit = referee.pick(live(Unit))
    in_grid(referee, unit, {"type": another(referee, unit, "type").name})


def count(fit, hurt, referee):
    """The signs say whether the fit and the wounded rise or fall."""
    unit = referee.pick(u for u in live(Unit) if hurt >= 0 or unit_count(u).wounded)
    now, form, typed = unit_count(unit), referee.open("army", unit.army_id), {}
    most = now.heads if fit < 0 else now.wounded if hurt < 0 else 25
    heads = referee.number(max(1, most - 2) if referee.chance(0.4) else 1, most)
    as_a_sum = referee.chance()
    for cell, has, sign in (("heads", now.heads, fit), ("wounded", now.wounded, hurt)):
        if sign:
            typed[f"{cell}-{unit.pk}"] = f"{sign * heads:+}" if as_a_sum else has + sign * heads
    if hurt > 0 and referee.chance():
        typed["due"] = referee.day(referee.campaign.today + referee.number(1, 9))
    if fit > 0 and referee.chance() and "cost" in form.boxes:
        typed["cost"] = heads
    with money(referee):
        save_grid(referee, form, typed)


def add_units(referee):
    army, rows = referee.pick(live(Army)), {}
    for key in ("new0", "new1")[: referee.number(1, 2)]:
        kind = referee.word() if referee.chance(0.2) else referee.pick(live(UnitType)).name
        cells = {"type": kind, "heads": referee.number(0, 40), "wounded": referee.number(0, 3)}
        rows |= {f"{cell}-{key}": v for cell, v in (cells | {"value": 6, "worth": 1}).items()}
    referee.save(referee.open("army", army), **rows)


def _ticked(referee, suits):
    first = referee.draw(filter(suits, live(Unit)))
    return referee.some(filter(suits, live(Unit).filter(army=first and first.army_id)), 2)


def _press(referee, action, units, **more):
    for army, own in grouped(units, lambda unit: unit.army_id).items():
        ticks = {f"tick-{unit.pk}": True for unit in own}
        save_grid(referee, referee.open("army", army), ticks | more | {"do": action})


def press(action, suits, referee):
    _press(referee, action, _ticked(referee, suits))


def heal(referee):
    units = _ticked(referee, lambda unit: unit_count(unit).wounded)
    wounded = [unit_count(unit).wounded for unit in units]
    if (healed := referee.kept(wounded)) == wounded:
        _press(referee, "heal", units)
    else:
        for unit, heads in zip(units, healed, strict=True):
            in_grid(referee, unit, {"heads": f"+{heads}", "wounded": f"-{heads}"})


def move(referee):
    units = _ticked(referee, bool)
    to = referee.pick(live(Army).exclude(pk=units[0].army_id))
    with side_effect(referee, units, "hidden"):
        _press(referee, "move", [unit for unit in units if unit.army != to], to=to)


def reorder(action, referee):
    """The second time, they are dragged into the order that it left."""
    unit = referee.draw(live(Unit))
    army = referee.same([unit and unit.army])[0]
    if not referee.again:
        _press(referee, action, [unit])
    order = referee.same(live(Unit).filter(army=army).order_by(*IN_ORDER))
    if referee.again and army and not army.archived:
        typed = {"order": " ".join(str(each.pk) for each in order if each)}
        save_grid(referee, referee.open("army", army), typed)


_ACTIONS = {
    "heal": heal,
    "hide": partial(press, "hide", lambda unit: not unit.hidden),
    "show": partial(press, "show", lambda unit: unit.hidden),
    "archive": partial(press, "archive", bool),
    "move": move,
    "up": partial(reorder, "up"),
    "down": partial(reorder, "down"),
}
CHANGES = {
    "recruit": partial(count, 1, 0),
    "lose heads": partial(count, -1, 0),
    "wound": partial(count, -1, 1),
    "heal some": partial(count, 1, -1),
    "lose wounded": partial(count, 0, -1),
    "retype": retype,
    "add units": add_units,
    **{f"type a unit's {n}": partial(type_in, n) for n, f in UNIT_FIELDS.items() if f.in_grid},
    **{f"press {action}": _ACTIONS[action] for action in ACTIONS},
}
