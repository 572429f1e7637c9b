"""What the battle cost, and what became of its characters."""

from battles.play.record import Record
from battles.reports.parts import FATES, CharacterFate, Gauge, SideLosses
from battles.secrecy.sight import Sight
from battles.storage import Aftermath
from campaign.display.words import listed
from rules.forces import by_type
from rules.values import SIDES, SideIndex

_KINDS = {"lost": "Lost", "wounded": "Of them wounded", "captured": "Captured", "fled": "Fled"}


def of_both_sides(record: Record, final: Aftermath, sight: Sight) -> list[SideLosses]:
    return [_of_side(record, index, final, sight) for index in SIDES if record.state.tolls[index]]


def _of_side(record: Record, index: SideIndex, final: Aftermath, sight: Sight) -> SideLosses:
    state, counted = record.state, record.state.tolls[index]
    types = by_type(sight.units(state.sides[index].units))
    counts = {
        kind: {
            name: sum(getattr(final.losses[u.key], kind) for u in us) for name, us in types.items()
        }
        for kind in _KINDS
    }
    totals = {kind: sum(by_name.values()) for kind, by_name in counts.items()}
    losses = SideLosses(sight.names[index], sight.colours[index], "", [], [], [], None)
    if not sight.exact[index]:
        # No percentage here: beside a count of losses, it would give away the army's size.
        losses.summary = " ".join(
            f"{_KINDS[kind]}: {listed(sight.troops(index, n, name) for name, n in found)}."
            for kind in ("lost", "captured")
            if (found := [(name, n) for name, n in counts[kind].items() if n])
        )
        losses.summary = losses.summary or "No losses were seen."
        return losses

    fought = {name: sum(unit.heads for unit in alike) for name, alike in types.items()}
    kinds = [kind for kind in _KINDS if kind == "lost" or totals[kind]]
    losses.columns = ["Troops", "Fought", *(_KINDS[kind] for kind in kinds), "Left"]
    for name, heads in fought.items():
        left = heads - counts["lost"][name] - counts["captured"][name]
        losses.rows.append(
            [name, *(f"{n:,}" for n in (heads, *(counts[k][name] for k in kinds), left))]
        )
    start = sum(fought.values())
    left = start - totals["lost"] - totals["captured"]
    losses.gauge = Gauge(left, start, f"{left} of {start} left") if start else None
    losses.summary = f"Lost {totals['lost']:,} of {start:,}"
    if counted and counted.percent is not None:
        rolled = sum(counted.lost.get(u.key, 0) for alike in types.values() for u in alike)
        stayed = sum(unit.heads for unit in sight.units(state.sides[index].fighting))
        share = f"{counted.percent}%" + (f" of the {stayed:,} who stayed" if stayed < start else "")
        losses.summary += (
            f" ({share})" if rolled == totals["lost"] else f" (the rules gave {share})"
        )
    losses.summary += f", and {totals['captured']:,} captured." if totals["captured"] else "."
    losses.hands = record.system.loss_dice(state, index, sight)
    return losses


def fates(record: Record, final: Aftermath, sight: Sight) -> list[CharacterFate]:
    state = record.state
    if record.battle.status == "open":
        return []
    saves = record.system.saves(record.steps, sight)
    told = []
    for index in SIDES:
        for each in sight.characters(state.sides[index].characters):
            fate, (rolled, roll) = final.fates[each.key], saves.get(each.key, ("", None))
            if rolled != fate or not sight.exact[index]:
                roll = None
            told.append(CharacterFate(f"{each.name} {FATES[fate]}.", roll))
    return told
