"""A 12d20 battle as a story: the rounds that settled nothing, the scenes, and who gave way."""

from collections.abc import Sequence

from django.utils.text import capfirst

from battles.systems.storyteller import Storyteller, nth, stretch
from battles.systems.twelve_d20.facts import CasualtyDice, MoraleResult, Save, SaveCorrected
from battles.visible.battles import Fact, VisibleBattle, VisibleStep
from rules.twelve_d20.events import RoundFought, ScenePlayed
from rules.values import SideIndex, other

_SCENES = {
    "success": "{who} won an advantage for {side}.",
    "no effect": "{who} could not tip it either way.",
    "one less": "{who} failed, which left {side} at a disadvantage.",
    "lost": "{who} failed. {Side} gave way.",
}


class TwelveD20Storyteller(Storyteller):
    def __init__(self, steps: Sequence[VisibleStep], battle: VisibleBattle) -> None:
        super().__init__(steps, battle)
        self.said: list[str] = []
        self.rounds, self.total = 0, len(self.all_of(RoundFought)) if self.over else None
        self.quiet: list[SideIndex | None] = []  # who rolled lower in each round not yet told

    def hear(self, fact: Fact, step: VisibleStep) -> None:
        within = self.labels.within
        match fact:
            case RoundFought():
                self._round(fact)
            case ScenePlayed(side, result):
                who = "They" if self.said else "The player characters"
                self.said.append(
                    _SCENES[result].format(
                        who=who, side=within(side), Side=self.labels.opening(side)
                    )
                )
            case MoraleResult(_, passed) if self.said:  # which ends with their giving way
                then = "but kept their nerve" if passed else "and their morale broke"
                self.said[-1] = f"{self.said[-1].removesuffix('.')}, {then}."
            case MoraleResult(side, passed):
                self.said.append(f"The morale of {within(side)} {'held' if passed else 'broke'}.")
            case CasualtyDice(True):
                self.said.append("A casualty roll was corrected.")
            case SaveCorrected(name) | Save(name=name, corrected=True):
                self.said.append(f"The Dodge save of {name} was corrected.")

    def tell(self) -> list[str]:
        self._fold()
        said, self.said = self.said, []
        return [" ".join(said)]

    def _round(self, fought: RoundFought) -> None:
        when, lower, within = nth(self.rounds + 1, "round"), fought.lower, self.labels.within
        if fought.scene:
            news = f"{capfirst(when)} was a tie, and it came down to the player characters."
        elif lower is None or fought.band == "goes on":
            news = ""
            self.quiet.append(lower)
        elif fought.band == "morale":
            news = f"In {when} {within(lower)} gave way."
        else:
            news = f"In {when} {within(lower)} broke outright."
        if news:
            self._fold()
            self.said.append(news)
        self.rounds += 1

    def _fold(self) -> None:
        quiet, self.quiet = self.quiet, []
        if quiet:
            lower, edge = quiet[0], ""
            if lower is not None and len(set(quiet)) == 1:
                edge = f", though {self.labels.within(other(lower))} had the edge"
            rounds = stretch(self.rounds, len(quiet), "round", self.total)
            self.said.append(f"{capfirst(rounds)} settled nothing{edge}.")


STORYTELLER: type[Storyteller] = TwelveD20Storyteller
