"""The words that tell a unit from a title, a total or a note."""

import re


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


BRACKETS = r"\([^()]{0,250}+\)|\[[^\[\]]{0,250}+\]"
NUMBER = pattern(r"(?<![^\s,])[x×]?\d[\d.,]*+[x×k]?(?!\S)")
VAGUE = pattern(
    r"(?:an? (?:few|couple|handful|lot|number|bunch)|several|many|(?:dozen|hundred|thousand)s)\b"
)
ABOUT = r"(?:(?:about|around|roughly|some|approx\.?|approximately|circa) |ca?\. ?|[~≈] ?)"
HEADS = r"(?:men|heads?|figures?|figs|models?|troops|soldiers|strong|each)\b"
GROUPS = (
    r"(?:units?|compan(?:y|ies)|regiments?|squad(?:ron)?s?|(?:war)?bands?|groups?|troops?|mobs?"
    r"|battalions?|cohorts?|centur(?:y|ies)|legions?|platoons?|detachments?|blocks?|stands?|bases?"
    r"|packs?|batter(?:y|ies)|brigades?|divisions?|banners?|lots?|arm(?:y|ies)|hosts?|hordes?"
    r"|forces?|garrisons?)"
)
# Ways of measuring a unit that leave its heads unsaid.
BASES = r"(?:bases?|stands?|elements?|units?)\b"
# A number after one of these is not a count.
STATS = (
    r"(?:hd|hp|hits?|hit (?:dice|die|points)|a?ac|armou?r(?: class)?|thac0|cr|cv|cl|xp|br|ml|mv|sv"
    r"|al|#? ?at|att|atks?|attacks?|d(?= \d+[-–d]\d)|dmg|dam|damage|saves?|saving throws?"
    r"|move(?:ment)?|speed|range|init(?:iative)?|morale|courage|discipline|stamina|quality"
    r"|combat|defen[cs]e|wounds|str|dex|con|int|wis|cha|ws|bs|ld|level|lvl|tier|rank|mk|mark"
    r"|gp|sp|gold|pts|points"
    r"|costs?|price|upkeep|wages?|pay|salary|maintenance|value|treasur[ey]|income|budget|supply"
    r"|supplies|rations|loot|turn|round|session|year|day|week|month|page|version)"
)
_ALONE = r"(?= ?(?:$|[^\w -]|- )| (?:each|per|an?|of|in|to|for|pieces?|coins?|total)\b)"
# Nor is a number before one of these. Some can begin a type, as in "12 gold dragons".
MEASURES = (
    r"(?:(?:hd|hp|hit (?:dice|die|points)|ac|xp|[gscep]p|gps|pts?|points?|ft|bases?|stands?"
    r"|elements?)\b(?! of \d)|(?:gold|silver|copper|coins?|crowns?|ducats?|florins?|marks?"
    r"|shillings?|pence|[gs]|attacks?|wounds?|hits?|damage|dmg|morale|armou?r|upkeep|feet|yards?|miles?"
    rf"|hexes|rations|turns?|rounds?|days?|weeks?|months?|years?)\b{_ALONE})"
)
# "Fighter 3" is one soldier of the third level.
CLASSES = (
    r"(?:fighter|fighting[ -]man|warrior|cleric|thief|rogue|magic[ -]user|mage|wizard|sorcerer"
    r"|paladin|ranger|druid|bard|monk|barbarian|assassin|expert|commoner|aristocrat|adept)"
)
TROOPS = pattern(
    r"\b(?:inf(?:antry)?|cav(?:alry)?|foot|horse|\w*men|\w*bows?|archers?|knights?|pikes?|spears?"
    r"|levy|levies|militia|skirmishers?|slingers?|lancers?|scouts?|artillery|heavy|medium|light"
    r"|warriors?|orcs?|goblins?|ogres?|trolls?|dwar[fv]e?s|elves|skeletons?|zombies?)\b"
)
DESCRIBING = (
    r"(?:with|without|wearing|wielding|carrying|riding|armed|equipped|mounted on|led by|in|on"
    r"|from|under|each|all|who)\b"
)
DESCRIBING_WORD = pattern(rf"\b{DESCRIBING}")

_TOTAL = r"(?:(?:grand |sub[- ]?)?totals?|sum|summe|gesamt|altogether|in all|overall)"
TOTAL = re.compile(
    rf"^\W*+{_TOTAL}(?![\w'’-])|\b{_TOTAL}[\s:=()\d.,–—-]*+(?:{HEADS}\W*+)?$", re.IGNORECASE
)
NOTE = re.compile(
    r"#(?!\d)|//|(?:notes?|n\.?b\.?|source|date|comments?|author)\s*+(?:[:–—-]|$)"
    r"|(?:last )?(?:updated|exported|generated|prepared|printed|created|as of)\b",
    re.IGNORECASE,
)
# A line that begins with one of these tells of the unit above it.
DETAILS = pattern(
    r"(?:equipment|weapons?|wargear|gear|kit|special(?: \w+)?|abilities|traits|spells|options"
    r"|upgrades|alignment|save as|(?:no\.?|number|#) of attacks"
    r"|(?:\w+ )?(?:costs?|wages?|pay|upkeep|price|points|pts)(?: (?:per|a|each|for) [\w ]{1,20})?)"
    rf"(?: ?(?:{BRACKETS}))? ?:"
)
_TITLE = (
    r"(?:army|host|garrison|muster|roster|roll|list|forces?|battle|siege|campaign|warband|wing"
    r"|company|regiment|legion|report|spring|summer|autumn|winter)"
)
TITLE = re.compile(rf"\b{_TITLE}(?: of\b| at\b| for\b|\W*+$)", re.IGNORECASE)
DATE = re.compile(
    r"\b(?:\d{4}-\d\d-\d\d|\d\d?([/.-])\d\d?\1\d{2,4}\b"
    r"|(?:\d\d? )?(?:january|february|march|april|may|june|july|august|september|october"
    r"|november|december)(?: \d\d?)?,? \d{4}\W*+$)",
    re.IGNORECASE,
)
