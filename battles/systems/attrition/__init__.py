"""Simple Large-Scale Combat. `battles.systems.protocol` says what each part is for."""

from battles.systems.attrition.abridging import abridge
from battles.systems.attrition.drawing import pictures
from battles.systems.attrition.forecasts import odds, odds_in_depth, odds_in_general
from battles.systems.attrition.forms import (
    ASSUMPTIONS,
    CIRCUMSTANCES,
    DECIDES,
    HAS_DODGE_SAVES,
    HAS_WAYS_OUT,
    MEASURE,
    MODIFIERS,
    OPTIONS,
    defences,
    rematch_options,
)
from battles.systems.attrition.narration import (
    LABEL,
    add_strength,
    credit,
    label,
    narrate,
)
from battles.systems.attrition.prompts import (
    PLAYERS_ROLLS,
    balance,
    moves,
    progress,
    prompt,
    throw_label,
)
from battles.systems.attrition.redaction import REDACTOR
from battles.systems.attrition.rulings import RULINGS
from battles.systems.attrition.story import STORYTELLER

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
