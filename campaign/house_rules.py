"""A campaign's house rules, in words, and its Encounter Die as lines of text."""

from django.core.exceptions import ValidationError

from rules.house import ENCOUNTERS, Encounter
from rules.twelve_d20.casualties import DETACHMENT_DIE, FLAT_LOSER, FLAT_VICTOR, WORST_ROUT

CASUALTIES = {
    "standard": "Standard",
    "d4": "A d4 for each enemy die",
    "flat": "Flat",
    "margin": "By the margin",
    "detachment": "By detachment",
}
MORALE = {
    "2d6-under": "2d6, roll under",
    "d20-under": "d20, roll under",
    "2d6-over": "2d6, roll over",
}
DODGE = {"under": "Roll under", "over": "Roll over"}

EXPLAINED = {
    "standard": "A d6 percent for each round, and d10s on top for the beaten side.",
    "d4": "A d4 percent for each enemy die. A rout multiplies that by the victor’s total, "
    f"up to {WORST_ROUT}%, which a rout between near equals nearly always reaches.",
    "flat": f"The victor loses {FLAT_VICTOR}% for each enemy die, the loser {FLAT_LOSER}%. "
    "Nothing to roll.",
    "margin": "The last round’s difference × the enemy’s dice, in percent. "
    "It makes a decisive win costly.",
    "detachment": f"Each unit rolls a d{DETACHMENT_DIE.sides}, "
    "and is wiped out, halved or left whole.",
    "2d6-under": "Passes at or under the army’s morale.",
    "d20-under": "Passes at or under the army’s morale, which suits scores up to 20.",
    "2d6-over": "Passes when 2d6 and the army’s modifier reach the target.",
    "under": "A d20 at or under the character’s Dodge escapes.",
    "over": "A d20 at or over the character’s Dodge escapes.",
}


def usual_encounters() -> str:
    return "\n".join(encounter.text for encounter in ENCOUNTERS)


def read_encounters(text: str) -> tuple[Encounter, ...]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not 2 <= len(lines) <= 100 or max(map(len, lines)) > 300:
        raise ValidationError("Write from 2 to 100 lines, each of at most 300 characters.")
    return tuple(map(_encounter, lines))


def _encounter(line: str) -> Encounter:
    if line.lower().startswith("nothing"):
        return Encounter(line, "quiet")
    return Encounter(line, "enemy party" if "enemy party" in line.lower() else "event")
