"""Saving a typed side's survivors as an army."""

from dataclasses import replace

from battles.models import Battle
from battles.play.aftermath import standing_postings
from battles.play.record import Record
from battles.secrecy.hiding import SIDE_NAMES, Hiding
from battles.secrecy.rosters import ties_of
from battles.setup.keys import tie
from campaign import ledger
from campaign.models import UnitType
from campaign.reading import Line
from campaign.roster.importing import Arrival, muster
from campaign.roster.unit_types import ORDINARY_SOLDIER, KnownTypes
from rules.forces import Unit
from rules.values import SIDES, RuleError, SideIndex


def typed_survivors(record: Record) -> dict[SideIndex, list[tuple[Unit, Line]]]:
    """The typed units of a finished battle that could still be saved as an army, by side."""
    battle = record.battle
    if battle.status != "posted" or battle.rehearsal:
        return {}
    losses = record.final().losses
    survivors: dict[SideIndex, list[tuple[Unit, Line]]] = {}
    for index in SIDES:
        for unit in record.state.sides[index].units:
            loss = losses[unit.key]
            left = unit.heads - loss.gone
            if not unit.army and left + loss.wounded:
                line = Line(left, unit.type, unit.name, wounded=loss.wounded)
                survivors.setdefault(index, []).append((unit, line))
    if not survivors:
        return {}
    done = set(standing_postings(battle).values_list("key", flat=True))
    return {side: units for side, units in survivors.items() if _key(battle, side) not in done}


def _key(battle: Battle, side: SideIndex) -> str:
    return f"{battle.slug}:{battle.revision}:survivors:{side}"


def save_survivors(battle: Battle, side: SideIndex, army_name: str, domain_name: str) -> None:
    campaign = battle.campaign
    with ledger.locked(campaign):
        battle.refresh_from_db()
        record = Record(battle)
        survivors = typed_survivors(record).get(side)
        if not survivors:
            raise RuleError("This side has no survivors left to save.")
        known, types = KnownTypes.of(campaign), dict[str, UnitType]()
        for unit, _ in survivors:
            values = ORDINARY_SOLDIER | {record.system.MEASURE: unit.value}
            new = UnitType(campaign=campaign, name=unit.type, **values)
            types.setdefault(unit.type, known.match(unit.type) or new)
        hiding = Hiding(ties_of([battle])[battle.pk], battle.overrides)
        arrivals = [
            Arrival(
                replace(line, hidden=hiding.is_hidden(u.key)), types[u.type], army_name, domain_name
            )
            for u, line in survivors
        ]
        units = muster(
            campaign, arrivals, f"Survivors of {battle}", _key(battle, side), battle.slug
        )
        for (typed, _), saved in zip(survivors, units, strict=True):
            tie(battle, typed.key, unit=saved)
        tie(battle, SIDE_NAMES[side], army=units[0].army)
