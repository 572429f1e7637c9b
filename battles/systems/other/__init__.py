"""Other rules: the referee's own game. `battles.systems.protocol` says what each part is for."""

from battles.systems.other.forms import (
    ASSUMPTIONS,
    CIRCUMSTANCES,
    DECIDES,
    HAS_DODGE_SAVES,
    HAS_WAYS_OUT,
    MEASURE,
    MODIFIERS,
    OPTIONS,
    RULINGS,
    defences,
    odds,
    odds_in_depth,
    odds_in_general,
    rematch_options,
)
from battles.systems.other.narration import (
    LABEL,
    abridge,
    add_strength,
    credit,
    label,
    narrate,
    pictures,
)
from battles.systems.other.prompts import (
    PLAYERS_ROLLS,
    balance,
    moves,
    progress,
    prompt,
    throw_label,
)
from battles.systems.other.redaction import REDACTOR
from battles.systems.other.story import STORYTELLER

__all__ = [
    "ASSUMPTIONS",
    "CIRCUMSTANCES",
    "DECIDES",
    "HAS_DODGE_SAVES",
    "HAS_WAYS_OUT",
    "LABEL",
    "MEASURE",
    "MODIFIERS",
    "OPTIONS",
    "PLAYERS_ROLLS",
    "REDACTOR",
    "RULINGS",
    "STORYTELLER",
    "abridge",
    "add_strength",
    "balance",
    "credit",
    "defences",
    "label",
    "moves",
    "narrate",
    "odds",
    "odds_in_depth",
    "odds_in_general",
    "pictures",
    "progress",
    "prompt",
    "rematch_options",
    "throw_label",
]
