"""What a column's heading says that it holds."""

import re
from collections.abc import Sequence

from campaign.display.words import MAX_NAME
from campaign.fields.table import UNIT_FIELDS, Field

from .line import IN_CELLS
from .own_headings import own_heading

OWN = "own"  # the role of a column of the campaign's own

# A download's columns, and what of a Line each holds. The order of these is released.
DOWNLOADED = (
    {
        "Domain": "domain",
        "Army": "army",
        "Name": "name",
        "Type": "type",
        "Count": "count",
        "Wounded": "wounded",
        "Combat value": "value",
        "Worth": "worth",
        "Hidden": "hidden",
        "Wage": "wage",
        "Type wage": "type_wage",
        "Note": "note",
        "Commander": "commander",
        "Location": "location",
        "Marching to": "destination",
        "Morale": "morale",
        "Army note": "army_note",
        "Army hidden": "army_hidden",
        "Domain hidden": "domain_hidden",
        "Commander hidden": "commander_hidden",
        "Location hidden": "location_hidden",
        "Unit id": "key",
    }
    | {field.label: name for name, field in UNIT_FIELDS.items()}
    | {"Download stamp": "stamp"}
)
BRIEF = tuple(DOWNLOADED)[:9]  # all that a battle's list needs, and all that version 1 wrote
ALWAYS = BRIEF[:6]  # whatever rules the campaign uses
DETAILS = tuple(field for field in DOWNLOADED.values() if field not in ("name", "type", "count"))

_NOISE = re.compile(r"(?<=.)[(\[][^()\[\]]*+[)\]]|[^\w#]|_")


def _spellings(field: Field) -> str:
    return "|".join(filter(None, (_NOISE.sub("", field.label.lower()), field.headings)))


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
    **{name: _spellings(UNIT_FIELDS[name]) for name in IN_CELLS},
    "type_wage": "typewage",
    "commander": "(?:army)?(?:commander|general)|leader|ledby|commandedby",
    "location": "(?:current|army)?location|place|where|(?:stationed|based|stands)(?:at|in)?",
    "destination": "marchingto",
    "morale": "(?:army)?morale",
    "army_note": "armynotes?",
    **{f"{part}_hidden": f"{part}hidden" for part in ("army", "domain", "commander", "location")},
    "key": "unitid",
    "stamp": "downloadstamp",
    "other": ".*(?:cost|price|upkeep|wages?|pay|points|pts|total).*"
    "|hd|hp|ac|xp|gp|level|move|speed|id",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{spellings})" for role, spellings in _SPELLINGS.items()))

# The columns that can stand for a unit's type, best first.
LABELS = ("type", "unit", "class", "name")


def role(heading: str) -> str:
    """What the column holds, or "" if the heading is not one that is known."""
    if own_heading(heading).part:
        return OWN
    known = _ROLE.fullmatch(_NOISE.sub("", heading[:MAX_NAME].lower()))
    return (known and known.lastgroup) or ""


def likeness(cells: Sequence[str]) -> int:
    """How like a row of headings these cells are, from 0 (not at all) to 3 (surely)."""
    filled = [cell for cell in cells if cell]
    if len(filled) < 2 or any(cell.lstrip("-")[:1].isdigit() for cell in filled):
        # A year can head a column, but only beside two headings that leave no doubt.
        # In "Monster, 9, no" the last cell is an answer, and not short for Number.
        roles = {role(cell) for cell in filled if cell.lower() != "no" and len(filled) > 2}
        return 3 if "count" in roles and roles & {"type", "unit", "name"} else 0
    known = [found for found in map(role, filled) if found]
    counts, labels = "count" in known, any(label in known for label in LABELS)
    return counts + labels + (len(known) > 1) if counts or labels else 0
