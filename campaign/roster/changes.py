"""What happens to units and captives between battles, each as one posting."""

from fractions import Fraction
from typing import NamedTuple

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.columns import Columns
from campaign.fields.own import value_of
from campaign.fields.table import UNIT_FIELDS
from campaign.hiding import on_leaving, shows_more
from campaign.ledger import mergers
from campaign.ledger.engagements import check_free_to_move
from campaign.ledger.fates import fate_of
from campaign.models import Army, Captives, Character, Domain, Entry, Posting, Unit, UnitType
from campaign.models.ledger import LedgerRecord
from campaign.models.roster import Archivable
from campaign.roster.purses import between_purses
from campaign.roster.revising import UnitChange, unit_records, unit_rows
from campaign.roster.unit_types import KnownTypes

FREEINGS = ("ransom", "release", "escape", "perish")


class NewUnit(NamedTuple):
    """A home for freed captives of a type that the campaign has yet to learn."""

    army: Army
    type: UnitType  # not yet saved


def split(unit: Unit, count: int, name: str, reason: str = "") -> Posting:
    return _send_part("split", unit, _like(unit, unit.army, name), count, reason)


def merge(unit: Unit, into: Unit, reason: str = "") -> Posting:
    if into.type_id != unit.type_id or into == unit:
        raise ValidationError("A unit merges into another of the same type.")
    if shows_more(unit.hidden, into.hidden):
        raise ValidationError(f"{unit} is hidden from players who know of {into}. Make them alike.")
    with ledger.locked(unit.campaign):
        _check_on_the_rosters(unit, into)
        check_free_to_move(unit.campaign_id, [unit.pk])
        records = ledger.changes_to(unit, merged_into_id=into.pk, archived=True)
        return ledger.post(unit.campaign, "merge", records, reason=reason)


def dropped_by_merging(unit: Unit, into: Unit) -> list[str]:
    """In words, what the referee has said of a unit that would no longer hold for its heads."""
    theirs = {name: getattr(into, name) for name in UNIT_FIELDS.keys() - {"name", "hidden"}}
    if into.wage is None:
        theirs["wage"] = into.type.wage
    columns = Columns(unit.campaign_id).of("unit") if unit.own else {}
    theirs |= {key: value_of(into, key) or value_of(into.type, key) for key in columns}
    return [
        said
        for name, field in (UNIT_FIELDS | columns).items()
        if name in theirs and (own := value_of(unit, name)) != theirs[name]
        if (said := field.stated(own))
    ]


def transfer(unit: Unit, army: Army, count: int | None = None, reason: str = "") -> Posting:
    """With no count, or with all that it has, the unit itself goes."""
    with ledger.locked(unit.campaign):
        _check_on_the_rosters(unit, army)
        (was,) = unit_rows(pk=unit.pk)
        if count is not None and (count, 0) != (was.heads, was.wounded):
            return _send_part("transfer", unit, _like(unit, army, unit.name), count, reason)
        if was.army == army.pk:
            raise ValidationError("That would change nothing.")
        change = UnitChange(was, was._replace(army=army.pk, position=None))
        records = unit_records(unit.campaign, [change])
        return ledger.post(unit.campaign, "transfer", records, reason=reason)


def _send_part(kind: str, unit: Unit, to: Unit, count: int, reason: str) -> Posting:
    with ledger.locked(unit.campaign):
        _check_on_the_rosters(unit)
        check_free_to_move(unit.campaign_id, [unit.pk])
        to.save()
        entries = Entry(unit=unit, heads=-count), Entry(unit=to, source=unit, heads=count)
        return ledger.post(unit.campaign, kind, [*entries, *ledger.arrivals(to)], reason=reason)


def _check_on_the_rosters(*parts: Unit | Army) -> None:
    for part in parts:
        part.refresh_from_db()
        if part.archived:
            raise ValidationError(f"{part} is archived. Restore it first.")


def usual_home(band: Captives) -> Unit | Army | None:
    """Where freed captives would go: their unit, or the one that it joined, or else its army."""
    if band.unit_id is None:
        return None
    pk = mergers.onward(band.unit_id, mergers.went(band.campaign_id))[-1]
    unit = Unit.objects.select_related("army").get(pk=pk)
    if unit.army.archived:
        return None
    return unit.army if unit.archived else unit


def free_captives(
    band: Captives,
    kind: str,
    count: int,
    home: Unit | Army | NewUnit | None,
    reason: str = "",
    ransom: Fraction | None = None,
    payer: Domain | None = None,
) -> Posting:
    """In an army they become a new unit. With no home, they leave the campaign."""
    home, new_type = home if isinstance(home, NewUnit) else (home, None)
    with ledger.locked(band.campaign):
        records: list[LedgerRecord] = [Entry(captives=band, heads=-count)]
        if home and kind != "perish":
            _check_on_the_rosters(home)
            new = [] if isinstance(home, Unit) else _unit_for(band, home, new_type)
            records += Entry(unit_id=(new or [home])[0].pk, heads=count), *ledger.arrivals(*new)
        army = home.army if isinstance(home, Unit) else home or (band.unit and band.unit.army)
        paid = between_purses(
            army.domain if army else payer,
            band.captor,
            ransom if kind == "ransom" else None,
            unit_id=band.unit_id,
        )
        return ledger.post(band.campaign, kind, [*records, *paid], reason=reason)


def is_of_unknown_type(band: Captives) -> bool:
    return not band.unit_id and not KnownTypes.of(band.campaign).match(band.type)


def _unit_for(band: Captives, army: Army, new_type: UnitType | None) -> list[Archivable]:
    """A new unit, and then its type if that is new too."""
    if band.unit:
        unit = _like(band.unit, army, band.unit.name)
        unit.save()
        return [unit]
    known = KnownTypes.of(band.campaign).match(band.type)
    kind = known or new_type
    if kind is None:
        raise ValidationError(
            f"They need a unit type called “{band.type}”. Add it under Unit types first."
        )
    if not known:
        kind.save()
    unit = Unit.objects.create(campaign=band.campaign, army=army, type=kind)
    return [unit] if known else [unit, kind]


def free_character(
    character: Character,
    kind: str,
    reason: str = "",
    ransom: Fraction | None = None,
    payer: Domain | None = None,
) -> Posting:
    """The payer is their own domain, if they have one."""
    if character.status != "captive":
        raise ValidationError(f"{character} is not a captive.")
    fate = fate_of(character, "dead" if kind == "perish" else "free")
    payer = character.army.domain if character.army else payer
    paid = between_purses(
        payer, character.captor, ransom if kind == "ransom" else None, character_id=character.pk
    )
    return ledger.post(character.campaign, kind, [fate, *paid], reason=reason)


def _like(unit: Unit, army: Army, name: str) -> Unit:
    fields = {name: getattr(unit, name) for name, field in UNIT_FIELDS.items() if field.inherited}
    fields |= {"name": name, "hidden": on_leaving(unit.hidden, unit.army.secret, army.secret)}
    return Unit(campaign=unit.campaign, army=army, type=unit.type, own=dict(unit.own), **fields)
