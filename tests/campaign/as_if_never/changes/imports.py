"""Downloading an army's roster, changing some cells, and importing it."""

import csv
from functools import partial
from io import StringIO

from campaign.fields.table import UNIT_FIELDS
from campaign.ledger.strength import unit_count
from campaign.models import Army, Character, Domain, Place, Unit, UnitType
from tests.campaign.as_if_never.browser import Form, Refused
from tests.campaign.as_if_never.changes.by_hand import officers_hidden, put, side_effect
from tests.campaign.as_if_never.changes.values import another, live


def _download(referee, army):
    if army.archived:
        raise Refused(f"{army} is archived.")
    sheet = referee.client.get(referee.address("roster_csv"), {"army": army.pk})
    return list(csv.DictReader(StringIO(sheet.content.decode("utf-8-sig"))))


def _row(referee, unit):
    for row in _download(referee, unit.army):
        if row["Unit id"] == unit.key:
            return row
    raise Refused(f"{unit} is not in the download.")


def _cell(value):
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _bring_in(referee, rows, ticks=None, page="import", **choices):
    text = StringIO()
    sheet = csv.DictWriter(text, rows[0])
    sheet.writeheader()
    sheet.writerows({heading: _cell(value) for heading, value in row.items()} for row in rows)
    address = referee.address(page)
    form = Form(referee.client.post(address, {"text": text.getvalue(), **choices}))
    try:
        referee.save(form, ticks, confirm="", reveal="on")
    except Refused as refusal:
        if not (referee.again and "That would change nothing" in str(refusal)):
            raise


def unit_field(name, referee):
    unit = referee.pick(live(Unit))
    row = _row(referee, unit) | {UNIT_FIELDS[name].label: another(referee, unit, name)}
    _bring_in(referee, [row])


def place(referee):
    name, note, across = referee.pick(live(Place)).name, referee.word(), referee.number(1, 99)
    text = f'Name,Note,Pin\n{name},{note},"{across}, 50"'
    form = Form(referee.client.post(referee.address("import_places"), {"text": text}))
    referee.save(form, confirm="")


def numbers(referee):
    unit = referee.pick(live(Unit))
    now = unit_count(unit)
    heads = now.heads + referee.number(-now.heads, 20)
    if heads < 0:
        raise Refused(f"{unit} has too few.")
    _bring_in(referee, [_row(referee, unit) | {"Count": heads}])


def move(referee):
    unit = referee.pick(live(Unit))
    army = referee.pick(live(Army).exclude(pk=unit.army_id))
    row = _row(referee, unit) | {"Army": army.name, "Domain": army.domain.name}
    if army.archived:
        raise Refused(f"{army} is archived.")
    with side_effect(referee, [unit], "hidden"):
        _bring_in(referee, [{heading: row[heading] for heading in _BRIEF}])


def drop(referee):
    unit = referee.pick(u for u in live(Unit) if live(Unit).filter(army=u.army_id).count() > 1)
    rows = _download(referee, unit.army)
    others = [row for row in rows if row["Unit id"] != unit.key]
    empty = rows[0] | dict.fromkeys(("Type", "Count", "Wounded", "Name", "Unit id"), "")
    _bring_in(referee, others or [empty], {"drop": unit})


def army_cell(heading, referee):
    army = referee.pick(live(Army))
    value, rows = _ARMY_CELLS[heading](referee, army), _download(referee, army)
    with side_effect(referee, [army], "hidden"), officers_hidden(referee, heading == "Commander"):
        _bring_in(referee, [row | {heading: value} for row in rows])


def _named(model, field, referee, army):
    if model is not Domain and referee.chance(0.3):
        return referee.word()
    return referee.pick(live(model).exclude(pk=getattr(army, f"{field}_id"))).name


def old_id(referee):
    """A new unit, in a row that has the id of one in the archive."""
    army, kind = referee.pick(live(Army)), referee.pick(live(UnitType))
    key = referee.kept(getattr(referee.draw(Unit.objects.filter(archived=True)), "key", None))
    row = {"Domain": army.domain.name, "Army": army.name, "Name": "", "Type": kind.name}
    _bring_in(referee, [row | {"Count": referee.number(1, 30), "Unit id": key}], mode="add")


def everything_new(referee):
    row = {name: referee.word() for name in ("Domain", "Army", "Commander", "Location", "Type")}
    _bring_in(referee, [row | {"Count": referee.number(1, 30)}])
    domain = Domain.objects.latest("pk")
    put(referee, domain, "colour", referee.kept(domain.colour))


def place_cells(referee):
    place = referee.pick(live(Place))
    if place.archived:
        raise Refused(f"{place} is archived.")
    pin = {"Pin X": referee.number(0, 100), "Pin Y": referee.number(0, 100)}
    row = {"Name": referee.name_of(place), "Note": referee.word(), **pin}
    _bring_in(referee, [row], page="import_places", move_pins="on")


_BRIEF = ("Domain", "Army", "Name", "Type", "Count", "Unit id")
_ARMY_CELLS = {
    "Morale": lambda referee, army: another(referee, army, "morale"),
    "Army note": lambda referee, army: referee.word(),
    "Commander": partial(_named, Character, "commander"),
    "Location": partial(_named, Place, "place"),
    "Domain": partial(_named, Domain, "domain"),
}
CHANGES = {
    **{f"import a unit's {name}": partial(unit_field, name) for name in UNIT_FIELDS},
    **{f"import an army's {name}": partial(army_cell, name) for name in _ARMY_CELLS},
    "import a place's note and pin": place_cells,
    "import numbers": numbers,
    "import a place": place,
    "import a move": move,
    "import without a unit": drop,
    "import an old id": old_id,
    "import all new": everything_new,
}
