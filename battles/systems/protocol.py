"""What the app needs of a rule system, besides its rules. `table.py` lists the systems."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any, Protocol, TypeVar

from markupsafe import Markup

from battles.systems.forms import AssumptionsForm, CircumstancesForm, OptionsForm, RulingForm
from battles.systems.odds import Odds
from battles.systems.options import Measure, ModifierKind, Options
from battles.systems.prompts import Move, Prompt
from battles.systems.redactor import Redactor
from battles.systems.storyteller import Storyteller
from battles.visible.battles import Fact, Figures, SideLabels, VisibleBattle, VisibleStep
from battles.visible.report_parts import Balance, Entry, Picture, ReportedForce
from rules.dice import Throw
from rules.forces import Modifier
from rules.questions import Question
from rules.state import State

S = TypeVar("S", bound=State, contravariant=True)


class System(Protocol[S]):
    """A package in this folder, over the state of the rule system of the same name."""

    LABEL: str

    def label(self, game: str) -> str:
        """Its name on a report, given the one in the set-up. It may be empty, as may the credit."""

    def credit(self, game: str) -> str: ...

    # Setting up
    MEASURE: Measure
    MODIFIERS: ModifierKind  # or `NO_MODIFIERS`
    OPTIONS: type[OptionsForm]
    CIRCUMSTANCES: type[CircumstancesForm]

    def defences(self, name: str, multiplier: Fraction, stronghold: bool) -> Modifier | None:
        """What a place gives to those who defend it."""

    def rematch_options(self, state: S, overrides: Mapping[str, bool]) -> Options: ...

    def balance(self, state: S) -> Balance: ...

    # At the table
    RULINGS: Mapping[str, type[RulingForm]]
    HAS_WAYS_OUT: bool
    HAS_DODGE_SAVES: bool
    DECIDES: bool  # its rules say who wins and at what cost, so it has odds and can play itself
    PLAYERS_ROLLS: Mapping[str, str]  # by topic, the words after “Your roll:” on a player's page

    def prompt(self, state: S, question: Question, labels: SideLabels) -> Prompt: ...

    def throw_label(self, state: S, throw: Throw, labels: SideLabels) -> str: ...

    def progress(self, state: S) -> str:
        """How far the battle has got, for the head of its page."""

    def moves(self, state: S) -> list[Move]:
        """Rulings of one click, offered under the last picture."""

    # Narration, which gets only what the redactor passes on
    REDACTOR: type[Redactor]
    STORYTELLER: type[Storyteller]

    def narrate(self, fact: Fact, battle: VisibleBattle, entry: Entry) -> str:
        """One of the system's own facts in words. Dice and working go into the entry."""

    def abridge(self, steps: list[VisibleStep]) -> list[VisibleStep] | None:
        """The steps whose dice are worth showing, if there are too many to show them all."""

    def add_strength(self, force: ReportedForce, figures: Figures) -> None:
        """Add the side's modifiers and its total to the rows of its units."""

    def pictures(self, battle: VisibleBattle) -> list[Picture]: ...

    # The odds, which it refuses with a `RuleError` unless it `DECIDES`
    ASSUMPTIONS: type[AssumptionsForm]

    def odds(self, state: S, assumed: Mapping[str, Any]) -> Odds: ...

    def odds_in_depth(self, state: S, assumed: Mapping[str, Any], chance: Random) -> Markup:
        """More about one battle, for the public odds page."""

    def odds_in_general(self) -> Markup: ...
