"""Splitting, merging, transferring, copying and restoring units, and freeing captives."""

from functools import partial

from campaign.fields.table import UNIT_FIELDS
from campaign.forms.changes import UNIT_CHANGES
from campaign.ledger.strength import captives_held, unit_count, unit_counts
from campaign.models import Army, Character, Domain, Unit, UnitType
from campaign.models.roster import IN_ORDER
from campaign.roster.changes import FREEINGS
from tests.campaign.as_if_never.changes.by_hand import (
    cells_as_they_were,
    in_grid,
    money,
    put,
    save_grid,
    side_effect,
)
from tests.campaign.as_if_never.changes.values import live


def split(referee):
    unit = referee.pick(live(Unit))
    heads = referee.number(1, unit_count(unit).heads)
    referee.send("change_unit", unit, "split", heads=heads, name=referee.word())


def merge(referee):
    def alike(unit):
        return live(Unit).filter(army=unit.army_id, type=unit.type_id).exclude(pk=unit.pk)

    unit = referee.pick(filter(alike, live(Unit)))
    referee.send("change_unit", unit, "merge", into=referee.pick(alike(unit)))


def transfer(referee):
    unit = referee.pick(live(Unit))
    army = referee.pick(live(Army).exclude(pk=unit.army_id))
    with side_effect(referee, [unit], "hidden"):
        if unit.army != army:
            referee.send("change_unit", unit, "transfer", army=army)


def transfer_part(referee):
    unit = referee.pick(live(Unit))
    army, now = referee.pick(live(Army).exclude(pk=unit.army_id)), unit_count(unit)
    heads = referee.number(1, now.heads - 1)
    # It stays a part, even if it is now all that the unit has.
    if everyone := (heads, 0) == (now.heads, now.wounded):
        in_grid(referee, unit, {"heads": "+1"})
    referee.send("change_unit", unit, "transfer", army=army, heads=heads)
    if everyone:
        in_grid(referee, unit, {"heads": "-1"})
    part = Unit.objects.latest("pk")
    put(referee, part, "hidden", referee.kept(part.hidden))


def restore(referee):
    unit = referee.pick(Unit.objects.filter(archived=True))
    referee.post(referee.address("restore_unit", unit))


def copy(referee):
    """The second time, it is mustered by hand as it came out the first."""
    name, domain = referee.word(), referee.pick(live(Domain))
    army = None
    if not referee.again:
        source = referee.draw(live(Army).exclude(units__type__archived=True))
        referee.send("copy_army", source, name=name, domain=domain)
        army = Army.objects.latest("pk")
    own = referee.kept(army and {"morale": army.morale, "hidden": army.hidden})
    types = referee.same([u.type for u in live(Unit).filter(army=army).order_by(*IN_ORDER)])
    units = referee.kept(army and unit_counts(army=army))
    if referee.again:
        referee.send("add", "armies", name=name, domain=domain, **own)
        army = Army.objects.latest("pk")
        for kind, unit in zip(types, units, strict=True):
            cells = {"type": kind and kind.name, "heads": unit.heads, "wounded": unit.wounded}
            referee.save(referee.open("army", army), {f"{c}-new0": v for c, v in cells.items()})
            for field in UNIT_FIELDS:
                put(referee, Unit.objects.latest("pk"), field, unit.fields[field])
    for part in (army, *army.units.order_by("pk")):
        cells_as_they_were(referee, part)


def _free(referee, kind, form, typed):
    if kind == "ransom" and referee.kept("ransom" in form.boxes):
        ransom = referee.number(1, 50)
        typed |= {"ransom": ransom} if "ransom" in form.boxes else {}
        typed |= {"payer": "outside"} if "payer" in form.boxes else {}
    with money(referee):
        referee.save(form, typed | {"kind": kind})


def free_captives(kind, referee):
    band = referee.pick(captives_held(referee.campaign))
    form = referee.open("free_captives", band)
    heads, home = referee.number(1, min(5, int(form.data["heads"]))), "nowhere"
    where = None if kind == "perish" else referee.one_of(("unit", "unit", "army", None))
    if where:
        homes = live(Unit if where == "unit" else Army)
        chosen = referee.pick(h for h in homes if f"{where}-{h.pk}" in form.offered["home"])
        home = f"{where}-{chosen.pk}"
    unlike = where == "unit" and home not in form.offered["home"]
    figures = {box: 1 for box in ("value", "worth") if box in form.boxes}
    _free(referee, kind, form, {"heads": heads, "home": "nowhere" if unlike else home, **figures})
    if unlike:
        in_grid(referee, chosen, {"heads": f"+{heads}"})
    if where == "army":
        _as_it_was_formed(referee, Unit.objects.latest("pk"))


def _as_it_was_formed(referee, unit):
    (kind,) = referee.same([unit.type])
    if kind and kind != unit.type:
        in_grid(referee, unit, {"type": kind.name})
    for field in UNIT_FIELDS:
        put(referee, unit, field, referee.kept(getattr(unit, field)))
    cells_as_they_were(referee, unit)


def free_character(kind, referee):
    captive = referee.pick(live(Character).filter(status="captive"))
    _free(referee, kind, referee.open("free_character", captive), {})


def dismiss(referee):
    unit = referee.pick(live(Unit))
    form = referee.open("change_unit", unit, "dismiss")
    heads = referee.number(1, unit_count(unit).heads) if referee.chance() else None
    with money(referee):
        referee.save(form, {"heads": heads, "day": None})


def leave_later(referee):
    unit, day = referee.pick(live(Unit)), referee.campaign.today + referee.random.randint(1, 4)
    form = referee.open("change_unit", unit, "dismiss")
    save_grid(referee, form, {"day": referee.day(day)})


def join_later(referee):
    army, kind = referee.pick(live(Army)), referee.pick(live(UnitType))
    day = referee.day(referee.campaign.today + referee.number(1, 4))
    row = {"type-new0": kind.name, "heads-new0": referee.number(1, 40)}
    referee.save(referee.open("army", army), {"joins": day}, **row)


_PANELS = {"split": split, "merge": merge, "transfer": transfer, "dismiss": dismiss}
CHANGES = {
    **{kind: _PANELS[kind] for kind in UNIT_CHANGES},
    "transfer a part": transfer_part,
    "leave later": leave_later,
    "join later": join_later,
    "restore a unit": restore,
    "copy an army": copy,
    **{f"captives: {kind}": partial(free_captives, kind) for kind in FREEINGS},
    **{f"a captive: {kind}": partial(free_character, kind) for kind in FREEINGS},
}
