"""Saving a typed side's survivors as an army."""

from battles.models import Battle
from battles.replay.posted import bands, standing_postings
from battles.replay.record import Record
from battles.setup.keys import link_to_roster, roster_ids
from battles.values.hiding import SIDE_NAMES
from campaign import ledger, models
from campaign.models import Army, Entry, UnitType
from campaign.models.campaigns import new_token
from campaign.models.ledger import LedgerRecord
from campaign.roster.finding import UNALIGNED, ArmyFinder
from campaign.roster.unit_types import ORDINARY_SOLDIER, KnownTypes
from rules.forces import Unit
from rules.values import SIDES, RuleError, SideIndex


def _survivors(record: Record, side: SideIndex) -> list[tuple[Unit, Entry]]:
    losses, typed = record.final().losses, [u for u in record.state.sides[side].units if not u.army]
    left = (
        (u, Entry(heads=u.heads - losses[u.key].gone, wounded=losses[u.key].wounded)) for u in typed
    )
    return [(unit, entry) for unit, entry in left if entry.heads or entry.wounded]


def unsaved_sides(record: Record) -> list[SideIndex]:
    """Those of a finished battle whose typed units could still be saved as an army."""
    battle = record.battle
    if battle.status != "posted" or battle.rehearsal:
        return []
    sides = [side for side in SIDES if _survivors(record, side)]
    saved = (
        list(standing_postings(battle).filter(kind="muster").values_list("key", flat=True))
        if sides
        else []
    )
    return [side for side in sides if not any(key.endswith(f":survivors:{side}") for key in saved)]


def save_survivors(battle: Battle, side: SideIndex, army: Army | str, domain: str = "") -> Army:
    """Into an army, or else a new one of that name."""
    with ledger.locked(battle.campaign):
        battle.refresh_from_db()
        record = Record(battle)
        if side not in unsaved_sides(record):
            raise RuleError("This side has no survivors left to save.")
        finder = ArmyFinder(battle.campaign)
        if isinstance(army, str):
            home = finder.domain(domain or UNALIGNED)
            # The posting brings it onto the rosters, so that taking that back takes it off.
            army = Army.objects.create(
                campaign=battle.campaign, name=army, domain=home, archived=True
            )
        link_to_roster(battle, SIDE_NAMES[side], army=army)
        _save(record, side, army, ledger.arrivals(*finder.founded))
        return army


def save_again(record: Record) -> None:
    """Survivors who left the rosters with the losses come back with them."""
    if all(unit.army for side in record.state.sides for unit in side.units):
        return
    armies = roster_ids(record.battle, "army")
    for side in SIDES:
        if SIDE_NAMES[side] in armies and _survivors(record, side):
            _save(record, side, Army.objects.get(pk=armies[SIDE_NAMES[side]]), [])


def _save(record: Record, side: SideIndex, army: Army, records: list[LedgerRecord]) -> None:
    battle, campaign = record.battle, record.battle.campaign
    units, known, survivors = (
        roster_ids(battle, "unit"),
        KnownTypes.of(campaign),
        _survivors(record, side),
    )
    new_types: dict[str, UnitType] = {}
    for unit, entry in survivors:
        if unit.key not in units:
            kind = known.match(unit.type) or new_types.get(unit.type)
            if kind is None:
                values = ORDINARY_SOLDIER | {record.system.MEASURE: unit.value}
                kind = new_types[unit.type] = UnitType.objects.create(
                    campaign=campaign, name=unit.type, **values
                )
            hidden = battle.overrides.get(unit.key, False)
            row = models.Unit.objects.create(
                campaign=campaign,
                army=army,
                type=kind,
                name=unit.name,
                hidden=hidden,
                archived=True,
            )
            link_to_roster(battle, unit.key, unit=row)
            units[unit.key] = row.pk
        entry.unit_id = units[unit.key]
    for key, band in bands(battle).items():
        if band.unit_id is None and key in units:
            band.unit_id = units[key]
            band.save(update_fields=["unit"])
    saved = models.Unit.objects.filter(pk__in=[entry.unit_id for _, entry in survivors])
    kinds = UnitType.objects.filter(units__in=saved).distinct()
    # What went into the archive when the losses were taken back comes out again.
    for each in (army.domain, army, *kinds, *saved):
        records += ledger.changes_to(each, archived=False)
    ledger.post(
        campaign,
        "muster",
        [*records, *ledger.arrivals(*new_types.values()), *(entry for _, entry in survivors)],
        reason=f"Survivors of {battle}",
        battle=battle.slug,
        session=battle.session_id,
        day=battle.day,
        key=f"{battle.slug}:{new_token()}:survivors:{side}",
    )
