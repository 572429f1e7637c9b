"""An Attrition battle as a story: how the armies fared, and then what the party did."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, cycle

from django.utils.text import capfirst

from battles.systems.attrition.abridging import changes_of_lead
from battles.systems.attrition.facts import FieldChanged, PartyWent, TurnFought, higher
from battles.systems.attrition.narration import MEETINGS, zones_changed
from battles.systems.storyteller import Storyteller, nth, spelt, stretch
from battles.visible.battles import Fact, VisibleBattle, VisibleStep
from campaign.display.words import within
from rules.attrition.events import CaptureAnswered, EncounterRolled, EnemyPartyMet, RetreatAnswered
from rules.house import ENCOUNTERS
from rules.values import SIDES, SideIndex

# The usual encounters are worded to be read out at the table. A referee's own are quoted.
_AS_IT_WAS = {
    encounter.text: told
    for encounter, told in zip(
        (each for each in ENCOUNTERS if each.kind != "quiet"),
        (
            "a knot of enemy soldiers barred the party’s way",
            "a wounded soldier called out with news of the fighting",
            "stray arrows came down on friend and foe",
            "smoke and dust closed in, and the lines shifted",
            "the enemy party came into sight",
        ),
        strict=True,
    )
}
_THERE = "The enemy party was there."
_THEN = {
    "beaten": "and was beaten",
    "fled": "and fled",
    "undecided": "and neither party gave way",
    "party beaten": "and drove the party off",
}


def _turning(turns: Sequence[TurnFought], leads: Mapping[int, SideIndex]) -> int | None:
    """The turn in which the lead last changed hands, unless it was a ruling that changed it."""
    if len(leads) < 2:
        return None
    last = max(leads)
    first, second = turns[last - 1].sides
    return last if first and second and higher(first.before, second.before) != leads[last] else None


def _rally(turns: Sequence[TurnFought]) -> int | None:
    """Where the side that had the better of most turns began to, if it started badly."""
    tally = list(accumulate({0: 1, 1: -1, None: 0}[turn.ahead] for turn in turns))
    own = [each * tally[-1] for each in tally]
    return own.index(min(own)) + 2 if own and min(own) < 0 else None


class AttritionStoryteller(Storyteller):
    def __init__(self, steps: Sequence[VisibleStep], battle: VisibleBattle) -> None:
        super().__init__(steps, battle)
        turns = self.all_of(TurnFought)
        self.total = len(turns) if self.over else None
        self.victor = battle.outcome.victor if battle.outcome else None
        # Players' figures may be estimates or leave hidden units out, and so cannot say who led.
        self.leads = changes_of_lead(dict(enumerate(turns, 1))) if battle.for_referees else {}
        self.turning = _turning(turns, self.leads)
        self.rally = None if self.turning else _rally(turns)
        self.turns = 0
        self.quiet: list[SideIndex | None] = []  # who had the better of each turn not yet told
        self.armies: list[str] = []
        self.subject: SideIndex | None = None  # of the last sentence about the armies
        self.party: list[str] = []
        self.joint = ""  # the words by which the last sentence about the party takes another zone
        self.onward = cycle(("The party moved on to", "Next came", "The way led on to"))
        self.told: set[object] = set()

    def hear(self, fact: Fact, step: VisibleStep) -> None:
        match fact:
            case TurnFought(ahead):
                self._turn(ahead)
            case RetreatAnswered(retreats):
                for side in SIDES:
                    if retreats[side] is False and self._is_news(("fought on", side), step):
                        self._say(side, "could have retreated then, but fought on.")
            case CaptureAnswered(captor, False) if self._is_news(fact, step):
                self._say(captor, "passed up the chance to take captives.")
            case EncounterRolled(_, met) if fact.needs_the_table and self._is_news(met, step):
                when, usual = nth(self.turns + 1, "turn"), _AS_IT_WAS.get(met.text)
                own = f"{capfirst(when)} brought an encounter: “{met.text}”"
                self._of_party(f"In {when}, {usual}." if usual else own)
            case EnemyPartyMet(result) if self._is_news(fact, step):
                if self.party and self.party[-1].endswith((_THERE, "enemy party came into sight.")):
                    self.party[-1] = f"{self.party[-1][:-1]}, {_THEN[result]}."
                else:
                    self._of_party(MEETINGS[result])
            case PartyWent():
                self._went(fact)
            case FieldChanged(changes) if changes:
                self._of_party(zones_changed(fact))

    def tell(self) -> list[str]:
        self._fold()
        both = [" ".join(self.armies), " ".join(self.party)]
        self.armies, self.party, self.subject, self.joint = [], [], None, ""
        return both

    def _is_news(self, what: object, step: VisibleStep) -> bool:
        """Once is enough, unless the referee had something to say of it."""
        fresh = what not in self.told
        self.told.add(what)
        return fresh or bool(step.note)

    def _turn(self, ahead: SideIndex | None) -> None:
        if self.turns + 1 == self.turning:
            self._fold()
            when, changes = nth(self.turning, "turn"), len(self.leads) - 1
            self.subject = self.leads[self.turning]
            tide = "The tide turned" if self.subject == self.victor else "The lead changed hands"
            if changes > 2:
                tide = f"The lead changed hands {spelt(changes)} times, the last"
            leader = self.labels.within(self.subject)
            self.armies.append(f"{tide} in {when}, when {leader} drew ahead.")
        else:
            if self.turns + 1 == self.rally:
                self._fold()
            self.quiet.append(ahead)
        self.turns += 1

    def _fold(self) -> None:
        quiet, self.quiet = self.quiet, []
        if not quiet:
            return
        turns = stretch(self.turns, len(quiet), "turn", self.total)
        won = quiet.count(0), quiet.count(1)
        if won[0] == won[1]:
            self.armies.append(f"Honours were even in {turns}.")
            self.subject = None
            return
        if max(won) < len(quiet):
            turns = f"{spelt(max(won))} of {turns}"
        elif len(quiet) == self.total and quiet[1:]:
            turns = f"all {spelt(len(quiet))} turns" if quiet[2:] else "both turns"
        self._say(0 if won[0] > won[1] else 1, f"had the better of {turns}.")

    def _say(self, side: SideIndex, deed: str) -> None:
        self._fold()
        self.armies.append(
            f"{'They' if side == self.subject else self.labels.opening(side)} {deed}"
        )
        self.subject = side

    def _of_party(self, sentence: str) -> None:
        self.party.append(sentence)
        self.joint = ""

    def _went(self, went: PartyWent) -> None:
        zone = went.zone
        where = within(zone.name) + ("" if zone.state == "clear" else f" ({zone.state})")
        if self.joint:
            self.party[-1] = f"{self.party[-1][:-1]}, {self.joint} {where}."
        else:
            self.party.append(
                f"{'The party began at' if went.first else next(self.onward)} {where}."
            )
        self.joint = "and went on to" if went.first else "then"
        if zone.event:
            self._of_party(f"“{zone.event}”")
        if zone.enemy_party:
            self._of_party(_THERE)


STORYTELLER: type[Storyteller] = AttritionStoryteller
