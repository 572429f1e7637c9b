"""What the battle cost each side."""

from battles.reports.forces import troop_list
from battles.visible.battles import LossFigures, TypeLosses, VisibleBattle, VisibleLosses
from battles.visible.hands import hand
from battles.visible.report_parts import Gauge, SideLosses
from campaign.display.words import listed, troop_noun, within
from rules.values import SIDES

_KINDS = {"lost": "Lost", "wounded": "Of them wounded", "captured": "Captured", "fled": "Fled"}


def of_both_sides(battle: VisibleBattle) -> list[SideLosses]:
    both, labels = [], battle.labels
    for index, side in zip(SIDES, battle.losses, strict=False):
        losses = SideLosses(labels.opening(index), labels.colours[index], _estimated(side))
        if side.figures:
            _add_figures(losses, side.figures)
            rolls = [(roll, who or "Casualty dice") for roll, who in side.figures.dice]
            rolls += [
                (each.save.roll, f"{each.name}, {each.save.who}")
                for each in battle.fates
                if each.save and each.side == index
            ]
            losses.hands = [hand(labels, index, r, battle.for_referees, who) for r, who in rolls]
        both.append(losses)
    return both


def _estimated(side: VisibleLosses) -> str:
    """Exactly for any allies whose figures are known, and as a share of the others."""
    if side.shares is None:
        return "unknown"
    lost, captured, of_all = side.shares
    if captured and lost == "none":
        share = "all captured" if captured == "the rest" else "some captured"
    elif captured:
        share = f"{lost}, and {captured} captured"
    else:
        share = lost
    known = [
        listed(troop_list(troops)) + how
        for troops, how in ((side.lost, ""), (side.captured, " captured"))
        if troops
    ]
    if of_all:
        return share
    return f"{'; '.join(known) or 'none of those counted exactly'}; of the others, {share}"


def _cost(start: int, lost: int, captured: int) -> str:
    def part(heads: int) -> str:
        return f"all {start:,}" if heads == start > 1 else f"{heads:,} of {start:,}"

    if not lost:
        return f"{part(captured)} captured" if captured else f"none of {start:,}"
    return part(lost) + (f", and {captured:,} captured" if captured else "")


def _by_unit(figures: LossFigures) -> list[tuple[str, TypeLosses]]:
    """Each type, and under it its named units. One that is the whole of its type stands for it."""
    rows = []
    for kind in figures.by_type:
        named = [unit for unit in figures.named if unit.type == kind.type]
        if len(named) == 1 and named[0].fought == kind.fought:
            rows.append((f"{named[0].name} ({troop_noun(kind.fought, kind.type)})", kind))
        else:
            rows += [
                (kind.type, kind),
                *((f"of which {within(unit.name)}", unit) for unit in named),
            ]
    return rows


def _add_figures(losses: SideLosses, figures: LossFigures) -> None:
    totals = {
        kind: sum(getattr(row, kind) for row in figures.by_type) for kind in ("fought", *_KINDS)
    }
    kinds = [kind for kind in _KINDS if kind == "lost" or totals[kind]]
    losses.columns = ["Troops", "Fought", *(_KINDS[kind] for kind in kinds), "Left"]
    for label, row in _by_unit(figures):
        counts = (
            row.fought,
            *(getattr(row, kind) for kind in kinds),
            row.fought - row.lost - row.captured,
        )
        losses.rows.append([label, *(f"{count:,}" for count in counts)])
    start, lost, captured = totals["fought"], totals["lost"], totals["captured"]
    losses.gauge = Gauge(
        start - lost - captured, start, f"{start - lost - captured} of {start} left"
    )
    losses.cost = _cost(start, lost, captured)
    if figures.percent is not None and (figures.percent or lost):
        share = f"{figures.percent}%"
        if figures.stayed < start:
            share += f" of the {figures.stayed:,} who stayed"
        changed = "" if figures.rolled == lost else ", which the referee adjusted"
        losses.rate = f"The toll was {share}{changed}."
