"""A battle under other rules as a story: each round's losses, between the referee's own words."""

from collections.abc import Sequence

from battles.systems.other.facts import RoundSeen
from battles.systems.other.narration import losses
from battles.systems.storyteller import Storyteller, nth
from battles.visible.battles import Fact, VisibleBattle, VisibleStep
from rules.values import SIDES


class OtherStoryteller(Storyteller):
    def __init__(self, steps: Sequence[VisibleStep], battle: VisibleBattle) -> None:
        super().__init__(steps, battle)
        self.said: list[str] = []

    def hear(self, fact: Fact, step: VisibleStep) -> None:
        if type(fact) is not RoundSeen:
            return
        within = self.labels.within
        if told := [f"{within(s)} lost {losses(lost)}" for s in SIDES if (lost := fact.losses[s])]:
            self.said.append(f"In {nth(fact.number, 'round')} {'; '.join(told)}.")

    def tell(self) -> list[str]:
        said, self.said = self.said, []
        return said


STORYTELLER: type[Storyteller] = OtherStoryteller
