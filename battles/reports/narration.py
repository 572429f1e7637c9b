"""Steps in words. The past tense suits a side's name whether it is singular or plural."""

from battles.reports.forces import troop_list
from battles.systems.table import SYSTEMS
from battles.visible.battles import (
    Arrived,
    CameBack,
    Changes,
    Departed,
    Fact,
    Outcome,
    PercentRuled,
    SideLabels,
    VisibleBattle,
    VisibleStep,
)
from battles.visible.report_parts import Entry
from campaign.display.words import listed, number, within
from rules.values import other

_LEANINGS = {1: "gained an advantage", 0: "had mixed fortunes", -1: "suffered a setback"}


def entry(step: VisibleStep, battle: VisibleBattle) -> Entry | None:
    told = Entry(
        step.moment,
        note=step.note,
        private=step.private,
        ruling=step.ruling,
        resolved=step.resolved,
        step=step.pk,
    )
    told.text = " ".join(filter(None, [_narrate(fact, battle, told) for fact in step.facts]))
    return told if told.text or told.note else None


def short_labels(battle: VisibleBattle) -> SideLabels:
    first, second = battle.short_names
    return battle.labels if first == second else battle.labels._replace(names=(first, second))


def _narrate(fact: Fact, battle: VisibleBattle, told: Entry) -> str:
    if type(fact) is Outcome:
        return ("Overruled: " if fact.overrules else "") + result(fact, battle.labels)
    return ruling(fact, battle) or SYSTEMS[battle.system].narrate(fact, battle, told)


def ruling(fact: Fact, battle: VisibleBattle) -> str:
    """Empty unless it is one of the rulings that all systems share."""
    labels = battle.labels
    match fact:
        case Arrived(side, troops, characters):
            return f"{labels.opening(side)} gained {listed(troop_list(troops) + characters)}."
        case Departed(side, troops):
            return f"{labels.opening(side)} withdrew {listed(troop_list(troops))}."
        case CameBack(side, troops):
            return f"{labels.opening(side)} brought back {listed(troop_list(troops))}."
        case Changes():
            return _changes(fact, labels, SYSTEMS[battle.system].MODIFIERS.sign)
        case PercentRuled(side, percent):
            return f"The referee set the losses of {labels.within(side)} at {percent}%."
    return ""


def _changes(fact: Changes, labels: SideLabels, sign: str) -> str:
    counts = [f"{within(each.name)} {sign} {number(each.amount)}" for each in fact.added]
    counts += [f"the plan × {number(fact.plan)}"] if fact.plan else []
    counts += [f"{within(each.name)} × {number(each.amount)}" for each in fact.units]
    details = [f"{listed(map(within, fact.dropped))} no longer counted"] if fact.dropped else []
    details += [f"the referee now counted {listed(counts)}"] if counts else []
    news = f"{labels.opening(fact.side)} {_LEANINGS[fact.leaning]}"
    return f"{news}: {', and '.join(details)}." if details else f"{news}."


def result(outcome: Outcome, labels: SideLabels) -> str:
    if outcome.victor is None:
        return {
            "draw": "The battle was drawn.",
            "retreat": "Both sides retreated, and neither won.",
            "destroyed": "Both sides were destroyed.",
        }.get(outcome.ending, "The battle was called off.")
    victor, beaten = labels.opening(outcome.victor), other(outcome.victor)
    loser, them = labels.opening(beaten), labels.within(beaten)
    route = " through a chokepoint" if outcome.way_out == "chokepoint" else ""
    trapped = ", who had no way out" if outcome.way_out == "none" else ""
    return {
        "defeat": f"{victor} won.",
        "retreat": f"{victor} won. {loser} retreated{route}.",
        "rout": f"{victor} won. {loser} fled in rout{route}.",
        "slaughter": f"{victor} won, and slaughtered {them}{trapped}.",
        "capture": f"{victor} won, taking captives from {them} and scattering the rest.",
        "destroyed": f"{victor} won, and destroyed {them}.",
        "surrender": f"{victor} won. {loser} surrendered.",
    }[outcome.ending]
