"""What the battle cost, and what became of its characters."""

from battles.record import Record
from battles.reports.hands import hand
from battles.reports.parts import CharacterFate, Gauge, Toll
from battles.reports.sight import Sight
from battles.reports.telling_twelve_d20 import FATES, casualty_hands
from battles.storage import Aftermath
from campaign.words import listed
from rules.forces import by_type
from rules.twelve_d20.events import DodgeRolled
from rules.values import SIDES, SideIndex

_KINDS = {"lost": "Lost", "wounded": "Of them wounded", "captured": "Captured", "fled": "Fled"}


def tolls(record: Record, final: Aftermath, sight: Sight) -> list[Toll]:
    return [_toll(record, index, final, sight) for index in SIDES if record.state.tolls[index]]


def _toll(record: Record, index: SideIndex, final: Aftermath, sight: Sight) -> Toll:
    state, reckoned = record.state, record.state.tolls[index]
    types = by_type(sight.units(state.sides[index].units))
    counts = {
        kind: {
            name: sum(getattr(final.losses[u.key], kind) for u in us) for name, us in types.items()
        }
        for kind in _KINDS
    }
    totals = {kind: sum(by_name.values()) for kind, by_name in counts.items()}
    toll = Toll(sight.names[index], sight.colours[index], "", [], [], [], None)
    if not sight.exact[index]:
        # No percentage here: beside a count of losses, it would give away the army's size.
        toll.summary = " ".join(
            f"{_KINDS[kind]}: {listed(sight.troops(index, n, name) for name, n in found)}."
            for kind in ("lost", "captured")
            if (found := [(name, n) for name, n in counts[kind].items() if n])
        )
        toll.summary = toll.summary or "No losses were seen."
        return toll

    fought = {name: sum(unit.heads for unit in alike) for name, alike in types.items()}
    kinds = [kind for kind in _KINDS if kind == "lost" or totals[kind]]
    toll.columns = ["Troops", "Fought", *(_KINDS[kind] for kind in kinds), "Left"]
    for name, heads in fought.items():
        left = heads - counts["lost"][name] - counts["captured"][name]
        toll.rows.append(
            [name, *(f"{n:,}" for n in (heads, *(counts[k][name] for k in kinds), left))]
        )
    start = sum(fought.values())
    toll.gauge = Gauge(start - totals["lost"] - totals["captured"], start) if start else None
    toll.summary = f"Lost {totals['lost']:,} of {start:,}"
    if reckoned and reckoned.percent is not None:
        rolled = sum(reckoned.lost.get(u.key, 0) for alike in types.values() for u in alike)
        stayed = sum(unit.heads for unit in sight.units(state.sides[index].fighting))
        share = f"{reckoned.percent}%" + f" of the {stayed:,} who stayed" * (stayed < start)
        toll.summary += f" ({share})" if rolled == totals["lost"] else f" (the rules gave {share})"
    toll.summary += f", and {totals['captured']:,} captured." if totals["captured"] else "."
    # There the percentage divided by this side's dice would be the enemy's roll.
    by_victors_roll = state.setup.house.casualties == "d4" and state.lost_by(index) == "rout"
    if reckoned and (all(sight.exact) or not by_victors_roll):
        toll.hands = casualty_hands(reckoned, state, sight)
    return toll


def fates(record: Record, final: Aftermath, sight: Sight) -> list[CharacterFate]:
    state = record.state
    if record.battle.status == "open":
        return []
    saves = {
        event.character: event
        for step in record.steps
        if step.before.outcome
        for event in step.events
        if isinstance(event, DodgeRolled) and event.character in state.fates
    }
    told = []
    for index in SIDES:
        for each in sight.characters(state.sides[index].characters):
            fate, save = final.fates[each.key], saves.get(each.key)
            roll = None
            if save and save.fate == fate and sight.exact[index]:
                roll = hand(sight, index, save.roll, f"Dodge {save.dodge}")
            told.append(CharacterFate(f"{each.name} {FATES[fate]}.", roll))
    return told
