"""The events of a 12d20 battle in words. Dice and working go into the entry."""

from battles.systems.twelve_d20.facts import (
    CasualtyDice,
    DiceStood,
    MoraleResult,
    MoraleTest,
    Save,
    SaveCorrected,
)
from battles.visible.battles import Fact, Figures, HeadsLost, SideLabels, VisibleBattle, VisibleStep
from battles.visible.hands import hand
from battles.visible.report_parts import FATES, Entry, ForceLine, Picture, ReportedForce
from campaign.display.words import counted, number, signed
from rules.dice import notation
from rules.twelve_d20.events import (
    RoundFought,
    ScenePlayed,
)
from rules.twelve_d20.strength import FULL_HAND
from rules.values import SIDES, Pair, other

LABEL = "12d20"
_SCENES = {
    "success": "The scene succeeded, and won {} one more die for the next round.",
    "no effect": "The scene changed nothing for {}.",
    "one less": "The scene failed, and cost {} one die for the next round.",
    "lost": "The scene failed, and lost the battle for {}.",
}


def label(game: str) -> str:
    return LABEL


def credit(game: str) -> str:
    return "Fought under “Roll Up to 12d20 for Mass Combat”, after Reavers and Chainmail."


def ratio_working(values: Pair, ratio: Pair[int]) -> str:
    weaker, stronger = sorted(values)
    if weaker == stronger:
        return f"The sides are equal, so each rolls {FULL_HAND} dice."
    exact = FULL_HAND * weaker / stronger
    # Cut, not rounded, so that 2.499 is never shown as 2.50.
    shown = f"{exact * 100 // 1 / 100:g}" + ("…" if exact * 100 % 1 else "")
    return (
        f"{FULL_HAND} × {number(weaker)} ÷ {number(stronger)} = {shown}, "
        f"so the weaker side rolls {counted(min(ratio), 'die', 'dice')}."
    )


def abridge(steps: list[VisibleStep]) -> list[VisibleStep] | None:
    return None


def pictures(battle: VisibleBattle) -> list[Picture]:
    return []


def narrate(fact: Fact, battle: VisibleBattle, entry: Entry) -> str:
    labels = battle.labels
    match fact:
        case RoundFought():
            return narrate_round(fact, labels, battle.for_referees, entry)
        case ScenePlayed(side, result):
            return _SCENES[result].format(labels.within(side))
        case DiceStood(ratio, values):
            entry.working = ratio_working(values, ratio) if values else ""
            entry.figures = f"The dice stood at {ratio[0]}:{ratio[1]}."
            return entry.figures
        case MoraleResult(side, passed, roll, test):
            if roll and test:
                entry.hands.append(hand(labels, side, roll, battle.for_referees))
                entry.topic = "Morale"
                entry.working = "" if roll.verdict else f"Morale: {to_pass(test)}."
            return f"{labels.opening(side)} {'passed' if passed else 'failed'} the morale check."
        case CasualtyDice(corrected):
            entry.label = "Losses"
            return "A casualty roll was corrected." if corrected else ""
        case SaveCorrected(name):
            entry.label = "Dodge"
            return f"The Dodge save of {name} was corrected."
        case Save(side, name, dodge, roll, fate, corrected):
            entry.label = "Dodge"
            entry.hands.append(
                hand(labels, side, roll, battle.for_referees, f"{name}, Dodge {dodge}")
            )
            return f"{'Corrected: ' if corrected else ''}{name} {FATES[fate]}."
        case HeadsLost(side, heads, percent, dice):
            entry.hands += [
                hand(labels, side, roll, battle.for_referees, who) for roll, who in dice
            ]
            share = "" if percent is None else f"{percent}%: "
            return f"{labels.opening(side)} lost {share}{counted(heads, 'head')}."
    return ""


def narrate_round(event: RoundFought, labels: SideLabels, for_referees: bool, entry: Entry) -> str:
    entry.hands += [hand(labels, s, event.rolls[s], for_referees, highest=True) for s in SIDES]
    if event.lower is None:
        then = "It came down to the player characters." if event.scene else "The battle went on."
        entry.figures = f"A tie at {event.rolls[0].result}."
        return f"{entry.figures} {then}"
    entry.figures = f"A lead of {event.difference}."
    lead = f"{labels.opening(other(event.lower))} led by {event.difference}"
    return {
        "goes on": f"{lead}, and the battle went on.",
        "morale": f"{lead}, and {labels.within(event.lower)} gave way.",
        "slaughter": f"{lead}, and {labels.within(event.lower)} broke.",
    }[event.band]


def to_pass(test: MoraleTest) -> str:
    dice = notation(test.dice).replace("1d", "a d")
    if test.modifier is None:
        return f"{dice} at or under {test.target} passes"
    modifier = f" {signed(test.modifier)}" if test.modifier else ""
    return f"{dice}{modifier} at or over {test.target} passes"


def add_strength(force: ReportedForce, figures: Figures) -> None:
    force.rows += [ForceLine(each.name, f"× {number(each.amount)}") for each in figures.modifiers]
    if figures.plan != 1:
        force.rows.append(ForceLine("Plan", f"× {number(figures.plan)}"))
    force.total = ForceLine("Army value", "", number(figures.strength.total))
