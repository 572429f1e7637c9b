"""Roll Up to 12d20 for Mass Combat. `battles.systems.protocol` says what each part is for."""

from battles.systems.twelve_d20.forecasts import odds, odds_in_depth, odds_in_general
from battles.systems.twelve_d20.forms import (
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
    rematch_options,
)
from battles.systems.twelve_d20.narration import (
    LABEL,
    abridge,
    add_strength,
    credit,
    label,
    narrate,
    pictures,
)
from battles.systems.twelve_d20.prompts import (
    PLAYERS_ROLLS,
    balance,
    moves,
    progress,
    prompt,
    throw_label,
)
from battles.systems.twelve_d20.redaction import REDACTOR
from battles.systems.twelve_d20.story import STORYTELLER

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
