"""What happens to units and captives between battles, each as one posting."""

from collections.abc import Sequence
from fractions import Fraction

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.fields.table import UNIT_FIELDS
from campaign.ledger.fates import fate_of
from campaign.ledger.strength import successors, unit_count
from campaign.ledger.wounded import batches
from campaign.models import Army, Captives, Character, Entry, Payment, Posting, Unit, UnitType
from campaign.roster.purses import between_purses
from campaign.roster.revising import moved
from campaign.roster.unit_types import ORDINARY_SOLDIER, KnownTypes

FREEINGS = ("ransom", "release", "escape", "perish")


def split(unit: Unit, count: int, name: str, reason: str = "") -> Posting:
    return _move("split", unit, _like(unit, unit.army, name), count, reason)


def merge(unit: Unit, into: Unit, reason: str = "") -> Posting:
    if into.type_id != unit.type_id or into == unit:
        raise ValidationError("A unit merges into another of the same type.")
    if unit.hidden and not into.hidden:
        raise ValidationError(f"{unit} is hidden from players and {into} is not. Make them alike.")
    return _move("merge", unit, into, None, reason)


def transfer(unit: Unit, army: Army, count: int | None = None, reason: str = "") -> Posting:
    to = _like(unit, army, unit.name)
    if count is None:
        for name in ("key", *(name for name, field in UNIT_FIELDS.items() if not field.inherited)):
            setattr(to, name, getattr(unit, name))
    return _move("transfer", unit, to, count, reason)


def usual_home(band: Captives) -> Unit | Army | None:
    """Where freed captives would go: their unit, wherever it went, or else its army."""
    if band.unit is None:
        return None
    pk = successors(band.campaign_id).get(band.unit.pk, band.unit.pk)
    unit = Unit.objects.select_related("army").get(pk=pk)
    if unit.army.archived:
        return None
    return unit.army if unit.archived else unit


def free_captives(
    band: Captives,
    kind: str,
    count: int,
    home: Unit | Army | None,
    reason: str = "",
    ransom: Fraction | None = None,
) -> Posting:
    """In an army they become a new unit. With no home, they leave the campaign."""
    with ledger.locked(band.campaign):
        entries = [Entry(captives=band, heads=-count)]
        if home and kind != "perish":
            unit = home if isinstance(home, Unit) else _unit_for(band, home)
            entries.append(Entry(unit=unit, heads=count))
        payer = home.army if isinstance(home, Unit) else home or (band.unit and band.unit.army)
        paid = between_purses(
            payer.domain if payer else None, band.captor, ransom if kind == "ransom" else None
        )
        return _post(band, kind, entries, reason, paid)


def _unit_for(band: Captives, army: Army) -> Unit:
    if band.unit:
        unit = _like(band.unit, army, band.unit.name)
    else:
        kind = KnownTypes.of(band.campaign).match(band.type) or UnitType.objects.create(
            campaign=band.campaign, name=band.type, **ORDINARY_SOLDIER
        )
        unit = Unit(campaign=band.campaign, army=army, type=kind)
    unit.save()
    return unit


def free_character(
    character: Character, kind: str, reason: str = "", ransom: Fraction | None = None
) -> Posting:
    if character.status != "captive":
        raise ValidationError(f"{character} is not a captive.")
    fate = fate_of(character, "dead" if kind == "perish" else "free")
    payer = character.army.domain if character.army else None
    paid = between_purses(payer, character.captor, ransom if kind == "ransom" else None)
    return ledger.post(character.campaign, kind, [fate, *paid], reason=reason)


def _like(unit: Unit, army: Army, name: str) -> Unit:
    fields = {name: getattr(unit, name) for name, field in UNIT_FIELDS.items() if field.inherited}
    # Marching out of a hidden army must not give a secret away.
    fields |= {"name": name, "hidden": unit.hidden or (unit.army.secret and not army.secret)}
    return Unit(campaign=unit.campaign, army=army, type=unit.type, **fields)


def _leaving(unit: Unit, count: int | None) -> Entry:
    if count is not None:
        return Entry(unit=unit, heads=-count)
    now = unit_count(unit)
    return Entry(unit=unit, heads=-now.heads, wounded=-now.wounded)


def _move(kind: str, unit: Unit, to: Unit, count: int | None, reason: str) -> Posting:
    with ledger.locked(unit.campaign):
        if to.pk is None:
            to.save()
        out = _leaving(unit, count)
        wounded = batches(unit.campaign, unit=unit)[unit.pk] if out.wounded else []
        return _post(unit, kind, moved(unit.pk, to.pk, -out.heads, wounded), reason)


def _post(
    of: Unit | Captives, kind: str, entries: list[Entry], reason: str, paid: Sequence[Payment] = ()
) -> Posting:
    if not any(entry.heads or entry.wounded for entry in entries):
        raise ValidationError("That would change nothing.")
    return ledger.post(of.campaign, kind, [*entries, *paid], reason=reason)
