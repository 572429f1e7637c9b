"""What a battle asks the referee, and the referee's answer."""

from collections.abc import Mapping
from random import Random

from rules.dice import Roll, Throw
from rules.values import Frozen, RuleError, SideIndex

VICTORS: dict[str, SideIndex | None] = {"0": 0, "1": 1, "none": None}


class Choice(Frozen, frozen=True):
    key: str
    options: tuple[str, ...]
    usual: str  # what `unattended.resolve` decides
    side: SideIndex | None = None
    prefilled: bool = False  # the usual option also stands when the referee picks none


class Answer(Frozen, frozen=True):
    rolls: dict[str, Roll]
    choices: dict[str, str]


class Question(Frozen, frozen=True):
    topic: str
    throws: tuple[Throw, ...] = ()
    choices: tuple[Choice, ...] = ()
    side: SideIndex | None = None
    has_usual_answer: bool = True  # so that the battle can go on without the referee

    def reply(
        self, typed: Mapping[str, str], chance: Random, made: Mapping[str, Roll] = {}
    ) -> Answer:
        """Read what was typed under each key. A throw left empty is rolled, if not yet `made`."""
        choices = {}
        for choice in self.choices:
            picked = typed.get(choice.key) or (choice.usual if choice.prefilled else "")
            if picked not in choice.options:
                raise RuleError("Choose one of these.", choice.key)
            choices[choice.key] = picked
        rolls = {}
        for throw in self.throws:
            text = typed.get(throw.key, "")
            standing = None if text.strip() else made.get(throw.key)
            rolls[throw.key] = standing or throw.take(text, chance)
        return Answer(rolls, choices)
