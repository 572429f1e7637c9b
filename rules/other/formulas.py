"""Dice formulas: 2d6+3, 1d100, 3d6kh2, 24d20 counting 16 or more."""

import re

from rules.dice import MAX_DICE, Dice, Scoring, Throw, each_die
from rules.values import RuleError, SideIndex

MAX_FORMULA = 80  # letters
MAX_PLUS = 100_000

_TERM = re.compile(r"([+-])(?:([0-9]*)d([0-9]+|%)(?:k([hl]?)([0-9]*))?|([0-9]+))")
_HITS = re.compile(
    r",?(?:(?:counting|count|hits?on|hitting(?:on)?|on)_?([0-9]+)(\+|ormore|orless)"
    r"|(>=|<=|>|<)([0-9]+)|_([0-9]+)(\+))$"
)
_SIGNS = str.maketrans({"−": "-", "–": "-", "≥": ">=", "≤": "<="})
_EXAMPLES = "Write dice such as 2d6+3, 1d100, 3d6kh2, or 24d20 counting 16 or more."


def read_formula(formula: str, key: str, side: SideIndex | None = None) -> Throw:
    if len(formula) > MAX_FORMULA:
        raise RuleError(f"A formula has at most {MAX_FORMULA} letters.", key)
    # A space between two numbers is kept, or "2d6 3" would be 2d63.
    text = "".join(re.sub(r"(?<=[0-9])\s+(?=[0-9])", "_", formula.lower()).split())
    text, hits = _without_hits(text.translate(_SIGNS))
    terms = list(_TERM.finditer(f"+{text}"))
    groups = [term for term in terms if term[3]]
    if not groups or "".join(term[0] for term in terms) != f"+{text}":
        raise RuleError(_EXAMPLES, key)
    if any(term[1] == "-" for term in groups):
        raise RuleError("Dice can be added, but not taken away.", key)
    dice = tuple(Dice(int(t[2] or 1), 100 if t[3] == "%" else int(t[3])) for t in groups)
    if not all(each.count for each in dice) or sum(each.count for each in dice) > MAX_DICE:
        raise RuleError(f"A roll has from 1 to {MAX_DICE} dice.", key)
    if not all(2 <= each.sides <= 100 for each in dice):
        raise RuleError("A die has from 2 to 100 sides.", key)
    plus = sum(int(term[1] + term[6]) for term in terms if term[6])
    if abs(plus) > MAX_PLUS:
        raise RuleError(f"Add or take away at most {MAX_PLUS:,}.", key)
    if hits and plus:
        raise RuleError("To count hits, add nothing: change the number that hits instead.", key)
    if hits and not 1 <= hits[0] <= min(hits[1], max(each_die(dice))):
        raise RuleError("None of those dice can show the number that hits.", key)
    return Throw(key, dice, side, scoring=Scoring(plus, _kept(groups, dice, key), hits))


def _without_hits(text: str) -> tuple[str, tuple[int, int] | None]:
    found = _HITS.search(text)
    if not found:
        return text, None
    face, way = int(found[1] or found[4] or found[5]), found[2] or found[3] or found[6]
    under = way in ("orless", "<=", "<")
    hits = (1, min(100, face - (way == "<"))) if under else (face + (way == ">"), 100)
    return text[: found.start()], hits


def _kept(groups: list[re.Match[str]], dice: tuple[Dice, ...], key: str) -> int:
    if all(term[4] is None for term in groups):
        return 0
    if dice[1:]:
        raise RuleError("Keep the highest or lowest of one kind of dice only.", key)
    kept = int(groups[0][5] or 1)
    if not 1 <= kept <= dice[0].count:
        raise RuleError(f"Keep from 1 to {dice[0].count} of {dice[0]}.", key)
    return -kept if groups[0][4] == "l" else kept
