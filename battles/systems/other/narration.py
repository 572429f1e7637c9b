"""A battle under other rules in words: only what the referee recorded."""

from fractions import Fraction

from battles.systems.other.facts import RoundSeen, SideLost, SidesStood
from battles.visible.battles import Fact, Figures, HeadsLost, VisibleBattle, VisibleStep
from battles.visible.hands import hand, score
from battles.visible.report_parts import Entry, ForceLine, Gauge, Hand, Picture, ReportedForce
from campaign.display.words import counted, listed, number, troops, within
from rules.values import SIDES, round_half_up

LABEL = "Other rules"
_WITHHELD = "rolled in secret"
_MOST_NAMED = 6  # units ticked off


def label(game: str) -> str:
    return game


def credit(game: str) -> str:
    return f"Fought under {game}{'' if game[-1] in '.!?' else '.'}" if game else ""


def abridge(steps: list[VisibleStep]) -> list[VisibleStep] | None:
    return None


def pictures(battle: VisibleBattle) -> list[Picture]:
    return []


def figure(strength: Fraction | int) -> str:
    """What is left of a unit's strength is seldom round, and is shown to two places."""
    whole, hundredths = divmod(round_half_up(Fraction(strength) * 100), 100)
    return f"{whole:,}.{hundredths:02}".rstrip("0").removesuffix(".")


def narrate(fact: Fact, battle: VisibleBattle, entry: Entry) -> str:
    match fact:
        case RoundSeen():
            return _round(fact, battle, entry)
        case SidesStood((first, second), measure):
            return f"{measure or 'Heads'}: {figure(first)} against {figure(second)}."
        case HeadsLost(side, heads):
            return f"{battle.labels.opening(side)} lost {counted(heads, 'head')} in all."
    return ""


def _round(seen: RoundSeen, battle: VisibleBattle, entry: Entry) -> str:
    labels, said = battle.labels, []
    entry.note_is_news = True
    for side in SIDES:
        if roll := seen.rolls[side]:
            entry.hands.append(hand(labels, side, roll, battle.for_referees))
            said.append(f"{labels.opening(side)} rolled {score(roll)}.")
        elif seen.withheld[side] and any(seen.rolls):
            name, colour = labels.names[side], labels.colours[side]
            entry.hands.append(Hand(name, colour, [], _WITHHELD, _WITHHELD, "", side))
            said.append(f"{labels.opening(side)} {_WITHHELD}.")
    said += [f"{labels.opening(s)} lost {losses(lost)}." for s in SIDES if (lost := seen.losses[s])]
    if seen.asked:
        said.append("The players were asked to roll.")
    return " ".join(said) or ("The round ended." if seen.ended else "")


def losses(lost: SideLost) -> str:
    """The words after "lost"."""
    if lost.share:
        share = "all who were left" if lost.share == "all" else lost.share
        return f"{counted(lost.heads, 'head')}, and {share} of the others" if lost.heads else share
    parts = [
        f"{within(name)} ({troops(heads, kind)})" if name else troops(heads, kind)
        for name, (kind, heads, _) in lost.whole
    ]
    ticked = sum(each.heads for _, each in lost.whole)
    if len(parts) > _MOST_NAMED:
        parts = [f"{len(parts)} whole units ({counted(ticked, 'head')})"]
    if rest := lost.heads - ticked:
        percent = f" ({lost.percent}%)" if lost.percent else ""
        parts.append(counted(rest, "other head" if parts else "head") + percent)
    return listed(parts) + (f", or {figure(lost.strength)} {lost.measure}" if lost.measure else "")


def add_strength(force: ReportedForce, figures: Figures) -> None:
    measure = figures.strength.measure
    force.rows = [
        row._replace(
            working=f"({number(unit.lost)} lost)" if unit.lost else "",
            figure=figure((unit.heads - unit.lost) * unit.value),
        )
        for row, unit in zip(force.rows, figures.units, strict=True)
    ]
    force.total = ForceLine(measure or "Heads", "", figure(figures.strength.total))
    start = sum(unit.heads for unit in figures.units)
    if lost := sum(unit.lost for unit in figures.units):
        force.heads = counted(start - lost, "head")
        force.gauge = Gauge(start - lost, start, f"{start - lost:,} of {start:,} left")
