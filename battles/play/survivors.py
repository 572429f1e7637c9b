"""Saving a typed side's survivors as an army."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction

from battles.models import Battle
from battles.play.fates import join_campaign
from battles.replay.decisions import recovery_day
from battles.replay.posted import bands, brought_in, standing_postings
from battles.replay.record import Record
from battles.setup.keys import link_to_roster, roster_ids
from battles.setup.learning import new_type
from battles.setup.yardstick import Yardstick
from battles.systems.options import Measure
from battles.values.hiding import SIDE_NAMES
from battles.values.storage import Aftermath
from campaign import ledger, models
from campaign.display.words import number
from campaign.models import Army, Character, Entry, UnitType
from campaign.models.campaigns import new_token
from campaign.models.ledger import LedgerRecord
from campaign.roster.finding import UNALIGNED, ArmyFinder
from campaign.roster.unit_types import KnownTypes
from rules import forces
from rules.forces import Unit
from rules.values import SIDES, RuleError, SideIndex

Figures = Mapping[str, Mapping[Measure, Fraction]]  # by type, those that the battle did not need
_NO_FIGURES: Figures = {}


def _survivors(record: Record, side: SideIndex, final: Aftermath) -> list[Unit]:
    typed = ((u, final.losses[u.key]) for u in record.state.sides[side].units if not u.army)
    return [unit for unit, loss in typed if loss.gone < unit.heads or loss.wounded]


def _saved_sides(battle: Battle) -> list[SideIndex]:
    keys = list(standing_postings(battle).filter(kind="muster").values_list("key", flat=True))
    return [side for side in SIDES if any(key.endswith(f":survivors:{side}") for key in keys)]


def unsaved_sides(record: Record) -> list[SideIndex]:
    """Those of a finished battle whose typed units could still be saved as an army."""
    battle = record.battle
    if battle.status != "posted" or battle.rehearsal:
        return []
    final = record.final()
    sides = [side for side in SIDES if _survivors(record, side, final)]
    saved = _saved_sides(battle) if sides else []
    return [side for side in sides if side not in saved]


def unknown_types(record: Record, side: SideIndex) -> list[str]:
    """Of its survivors, which the campaign would have to learn."""
    if side not in unsaved_sides(record):
        return []
    known, listed = KnownTypes.of(record.battle.campaign), record.ids["unit"]
    new = (unit for unit in _survivors(record, side, record.final()) if unit.key not in listed)
    return list(dict.fromkeys(unit.type for unit in new if not known.match(unit.type)))


def save_survivors(
    battle: Battle,
    side: SideIndex,
    army: Army | str,
    domain: str = "",
    figures: Figures = _NO_FIGURES,
) -> Army:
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
        _save(record, side, army, ledger.arrivals(*finder.founded), figures)
        return army


def save_again(record: Record) -> None:
    """Survivors who left the rosters with the losses come back with them."""
    if all(unit.army for side in record.state.sides for unit in side.units):
        return
    armies = roster_ids(record.battle, "army")
    for side in SIDES:
        if SIDE_NAMES[side] in armies and _survivors(record, side, record.final()):
            _save(record, side, Army.objects.get(pk=armies[SIDE_NAMES[side]]), [], {})


def found_alive(
    record: Record, was: Aftermath, now: Aftermath, saved: Collection[str]
) -> Iterator[LedgerRecord]:
    """Those of a saved side whom a correction adds to it. `saved` has the keys of its units."""
    for side in _saved_sides(record.battle):
        before = _survivors(record, side, was)
        units = [u for u in _survivors(record, side, now) if u.key not in saved and u not in before]
        cast = record.state.sides[side].characters
        free = (each for each in cast if now.fates[each.key] in ("unharmed", "escaped"))
        characters = [each for each in free if was.fates[each.key] == "dead"]
        if units or characters:
            army = Army.objects.get(pk=record.ids["army"][SIDE_NAMES[side]])
            if army.archived:
                raise RuleError(
                    f"The survivors are in {army}, which is archived. Restore it first."
                )
            yield from _units(record, units, now, army, {})
            yield from _characters(record.battle, characters, army)


def _save(
    record: Record, side: SideIndex, army: Army, records: list[LedgerRecord], figures: Figures
) -> None:
    battle, final = record.battle, record.final()
    alive = [c for c in record.state.sides[side].characters if final.fates[c.key] != "dead"]
    # What went into the archive when the losses were taken back comes out again.
    for each in (army.domain, army):
        records += ledger.changes_to(each, archived=False)
    records += _units(record, _survivors(record, side, final), final, army, figures)
    records += _characters(battle, alive, army)
    ledger.post(
        battle.campaign,
        "muster",
        records,
        reason=f"Survivors of {battle}",
        battle=battle.slug,
        session=battle.session_id,
        day=battle.day,
        key=f"{battle.slug}:{new_token()}:survivors:{side}",
    )


def _units(
    record: Record, survivors: Sequence[Unit], final: Aftermath, army: Army, figures: Figures
) -> Iterator[LedgerRecord]:
    battle, campaign = record.battle, record.battle.campaign
    ids, known = roster_ids(battle, "unit"), KnownTypes.of(campaign)
    yardstick = Yardstick.of_battle(campaign, record.setup)
    listed = models.Unit.objects.select_related("type").in_bulk(ids.values())
    rows = {u.key: listed[ids[u.key]] for u in survivors if u.key in ids}
    types = {u.type: rows[u.key].type for u in survivors if u.key in rows}
    for unit in survivors:
        if unit.key not in rows:
            kind = (
                known.match(unit.type)
                or types.get(unit.type)
                or _new_type(record, unit, yardstick, figures)
            )
            types[unit.type] = kind
            rows[unit.key] = row = models.Unit.objects.create(
                campaign=campaign,
                army=army,
                type=kind,
                name=unit.name,
                own=_own_cells(unit, kind, yardstick),
                hidden=battle.overrides.get(unit.key, False),
                archived=True,
            )
            link_to_roster(battle, unit.key, unit=row)
    for band in bands(battle).filter(unit=None, key__in=rows):
        band.unit = rows[band.key]
        band.save(update_fields=["unit"])
    for each in (*dict.fromkeys(row.type for row in rows.values()), *rows.values()):
        yield from ledger.changes_to(each, archived=False)
    due = recovery_day(battle, final)
    for unit in survivors:
        loss = final.losses[unit.key]
        yield Entry(
            unit=rows[unit.key], heads=unit.heads - loss.gone, wounded=loss.wounded, due=due
        )


def _new_type(record: Record, unit: Unit, yardstick: Yardstick, figures: Figures) -> UnitType:
    figure, others = yardstick.figure(unit.value, unit.heads), figures.get(unit.type, {})
    kind = new_type(record.battle.campaign, unit.type, yardstick, figure, others)
    if kind is None:
        raise RuleError(
            f"The survivors need a unit type called “{unit.type}”. Add it under Unit types first."
        )
    kind.archived = True
    kind.save()
    return kind


def _own_cells(unit: Unit, kind: UnitType, yardstick: Yardstick) -> dict[str, str]:
    """The strength that it fought with, unless its type says as much."""
    figure = yardstick.figure(unit.value, unit.heads)
    if not yardstick.column or yardstick.figure_of(kind) == figure:
        return {}
    return {yardstick.column.key: number(figure)}


def _characters(
    battle: Battle, cast: Sequence[forces.Character], army: Army
) -> Iterator[LedgerRecord]:
    """Those who were typed go with the army. The campaign's own stay where they are."""
    if not cast:
        return
    ids = roster_ids(battle, "character")
    typed = Character.objects.in_bulk(brought_in(battle))
    for each in cast:
        if each.key not in ids:
            yield from ledger.changes_to(join_campaign(battle, each, army.pk), archived=False)
        elif character := typed.get(ids[each.key]):
            yield from ledger.changes_to(
                character, archived=False, army_id=character.army_id or army.pk
            )
