"""What a column's heading says that it holds."""

import re
from collections.abc import Sequence

from campaign.display.words import MAX_NAME

DOWNLOADED = (
    "Domain",
    "Army",
    "Name",
    "Type",
    "Count",
    "Wounded",
    "Combat value",
    "Worth",
    "Hidden",
)

_HEADS = "(?:men|heads?|figures|figs|models|troops|soldiers|warriors|creatures|people|bodies)"
_COUNT = "(?:count|qty|quantity|no|nr|num|number|#|size|strength|amount)"
# Matched against a heading in lower case, without its spaces, punctuation or brackets.
_SPELLINGS = {
    "count": f"(?:total|current|unit|troop|head|figure|model)?(?:{_COUNT}(?:of)?{_HEADS}?|{_HEADS})"
    "|howmany|manpower|numbers|effectives|anzahl|menge|stärke|nombre|effectifs?|cantidad|aantal|antal",
    "type": "(?:unit|troop|soldier|creature)?(?:types?|kind)|typeof(?:unit|troop)s?|typ|tipo",
    "unit": "units?|troop|creatures?|monsters?|einheit|unité|unidad",
    "class": "(?:unit|troop)?(?:class|description)",
    "name": "(?:unit|troop)?(?:name|title)|(?:regiment|company|squad|detachment)(?:name)?|nom",
    "army": "(?:army|force|host)(?:name)?",
    "domain": "(?:domain|realm|kingdom|faction|nation)(?:name)?",
    "value": "(?:cv|(?:combat)?value)(?:each|(?:per|a)?(?:head|man|figure))?",
    "worth": "(?:(?:attrition)?worth|cr|challenge(?:rating)?)(?:each|(?:per|a)?(?:head|man))?",
    "wounded": "wounded|injured",
    "hidden": "hidden|secret",
    "other": ".*(?:cost|price|upkeep|wages?|pay|points|pts|total).*|notes?|comments?|remarks?"
    "|morale|hd|hp|ac|xp|gp|level|move|speed|id",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{spellings})" for role, spellings in _SPELLINGS.items()))
_NOISE = re.compile(r"(?<=.)[(\[][^()\[\]]*+[)\]]|[^\w#]|_")

# The columns that can stand for a unit's type, best first.
LABELS = ("type", "unit", "class", "name")


def role(heading: str) -> str:
    """What the column holds, or "" if the heading is not one that is known."""
    known = _ROLE.fullmatch(_NOISE.sub("", heading[:MAX_NAME].lower()))
    return (known and known.lastgroup) or ""


def likeness(cells: Sequence[str]) -> int:
    """How like a row of headings these cells are, from 0 (not at all) to 3 (surely)."""
    filled = [cell for cell in cells if cell]
    if len(filled) < 2 or any(cell.lstrip("-")[:1].isdigit() for cell in filled):
        # A year can head a column, but only beside two headings that leave no doubt.
        roles = set(map(role, filled)) if len(filled) > 2 else set()
        return 3 if "count" in roles and roles & {"type", "unit", "name"} else 0
    known = [found for found in map(role, filled) if found]
    counts, labels = "count" in known, any(label in known for label in LABELS)
    return counts + labels + (len(known) > 1) if counts or labels else 0
