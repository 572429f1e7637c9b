"""The headline and the lead: what happened, and what it changed."""

import re
from collections.abc import Sequence

from django.utils.text import capfirst

from battles.reports.narration import result, short_labels
from battles.visible.battles import SideLabels, VisibleBattle, VisibleFate
from battles.visible.estimates import LONGEST_ODDS
from battles.visible.report_parts import FATES
from campaign.display.words import as_ground, at_place, listed, within
from rules.values import SideIndex, other

_DEEDS = {
    "retreat": "drove back {}",
    "rout": "routed {}",
    "slaughter": "slaughtered {}",
    "capture": "scattered {}",
    "destroyed": "destroyed {}",
    "surrender": "forced {} to surrender",
}
_MOST_NAMES = 4
_IS_A_DAY = re.compile(r"\d{1,2}(st|nd|rd|th)? |[Dd]ay \d")


def headline(battle: VisibleBattle) -> str:
    outcome, stakes, labels = battle.outcome, battle.stakes, short_labels(battle)
    if outcome is None:
        return battle.labels.matchup
    if outcome.victor is None:
        news = f"No victor between {labels.within(0)} and {labels.within(1)}{_where(battle)}"
    elif stakes and stakes.end == "fell":
        news = f"{capfirst(as_ground(stakes.place))} fell to {labels.within(outcome.victor)}"
    elif stakes and stakes.end == "held":
        news = f"{labels.opening(outcome.victor)} held {as_ground(stakes.place)}"
    else:
        news = _deed(labels, outcome.victor, outcome.ending) + _where(battle)
    fallen = (each for each in battle.fates if each.leads and each.fate in ("dead", "captured"))
    leader = next(fallen, None)
    return f"{news}; {within(leader.name)} {FATES[leader.fate]}" if leader else news


def lead(battle: VisibleBattle, with_losses: bool = True) -> str:
    outcome, stakes, labels = battle.outcome, battle.stakes, battle.labels
    where, when = _where(battle), _when(battle)
    met = f"{labels.opening(0)} met {labels.within(1)}{where}{when}."
    if outcome is None:
        return f"{met} The battle is not yet decided."
    if outcome.victor is None:
        said = [met, result(outcome, labels)]
    elif stakes and stakes.end != "changed hands":
        prize = f"{'took' if stakes.end == 'fell' else 'held'} {as_ground(stakes.place)}"
        said = [f"{_deed(labels, outcome.victor, outcome.ending)}{when}, and {prize}."]
    else:
        said = [f"{_deed(labels, outcome.victor, outcome.ending)}{where}{when}."]
    if stakes and stakes.end == "changed hands":
        said.append(f"{capfirst(as_ground(stakes.place))} changed hands.")
    provisional = "The losses are provisional." if with_losses and not battle.finished else ""
    return " ".join(filter(None, [*said, _fallen(battle.fates), _upset(battle), provisional]))


def _deed(labels: SideLabels, victor: SideIndex, ending: str) -> str:
    deed = _DEEDS.get(ending, "defeated {}")
    return f"{labels.opening(victor)} {deed.format(labels.within(other(victor)))}"


def _where(battle: VisibleBattle) -> str:
    return f" {at_place(battle.place)}" if battle.place else ""


def _when(battle: VisibleBattle) -> str:
    """A referee may write any date, and “on Spring 1066” is not English."""
    when = battle.world_date
    if not when:
        return ""
    return f" on {when}" if _IS_A_DAY.match(when) else f" ({when})"


def _fallen(fates: Sequence[VisibleFate]) -> str:
    clauses = []
    for fate, verb in (("captured", "captured"), ("dead", "killed")):
        own = sorted((each for each in fates if each.fate == fate), key=lambda f: not f.leads)
        names = [within(each.name) for each in own]
        if len(names) > _MOST_NAMES:
            names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} others"]
        if names:
            clauses.append(f"{listed(names)} {'were' if names[1:] else 'was'} {verb}")
    return capfirst(", and ".join(clauses)) + "." if clauses else ""


def _upset(battle: VisibleBattle) -> str:
    if not battle.odds or not battle.outcome or battle.outcome.victor is None:
        return ""
    if battle.odds == 1:
        return "The odds had favoured the victors from the start."
    if battle.odds > LONGEST_ODDS:
        return f"At the outset, the victors had less than one chance in {LONGEST_ODDS:,}."
    return f"At the outset, the victors had about one chance in {battle.odds:,}."
