"""What the battle cost, and what became of its characters."""

from battles.reports.forces import troop_list
from battles.reports.hands import hand
from battles.reports.parts import FATES, CharacterFate, Gauge, SideLosses
from battles.secrecy.visible import LossFigures, VisibleBattle, VisibleLosses
from campaign.display.words import listed
from rules.values import SIDES

_KINDS = {"lost": "Lost", "wounded": "Of them wounded", "captured": "Captured", "fled": "Fled"}


def of_both_sides(battle: VisibleBattle) -> list[SideLosses]:
    both, labels = [], battle.labels
    for index, side in zip(SIDES, battle.losses, strict=False):
        losses = SideLosses(labels.names[index], labels.colours[index], "", [], [], [], None)
        if side.figures:
            _add_figures(losses, side.figures)
            losses.hands = [
                hand(labels, index, roll, battle.for_referees, who)
                for roll, who in side.figures.dice
            ]
        else:
            losses.summary = _estimated(side)
        both.append(losses)
    return both


def _estimated(side: VisibleLosses) -> str:
    kinds = ("Lost", side.lost), ("Captured", side.captured)
    said = " ".join(f"{kind}: {listed(troop_list(troops))}." for kind, troops in kinds if troops)
    return said or "No losses were seen."


def _add_figures(losses: SideLosses, figures: LossFigures) -> None:
    totals = {
        kind: sum(getattr(row, kind) for row in figures.by_type) for kind in ("fought", *_KINDS)
    }
    kinds = [kind for kind in _KINDS if kind == "lost" or totals[kind]]
    losses.columns = ["Troops", "Fought", *(_KINDS[kind] for kind in kinds), "Left"]
    for row in figures.by_type:
        counts = (
            row.fought,
            *(getattr(row, kind) for kind in kinds),
            row.fought - row.lost - row.captured,
        )
        losses.rows.append([row.type, *(f"{count:,}" for count in counts)])
    start, lost, captured = totals["fought"], totals["lost"], totals["captured"]
    losses.gauge = Gauge(
        start - lost - captured, start, f"{start - lost - captured} of {start} left"
    )
    losses.summary = f"Lost {lost:,} of {start:,}"
    if figures.percent is not None:
        share = f"{figures.percent}%"
        if figures.stayed < start:
            share += f" of the {figures.stayed:,} who stayed"
        losses.summary += f" ({share})" if figures.rolled == lost else f" (the rules gave {share})"
    losses.summary += f", and {captured:,} captured." if captured else "."


def fates(battle: VisibleBattle) -> list[CharacterFate]:
    return [
        CharacterFate(
            f"{name} {FATES[fate]}.",
            hand(battle.labels, side, save.roll, battle.for_referees, save.who) if save else None,
        )
        for side, name, fate, save in battle.fates
    ]
