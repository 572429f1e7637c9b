"""The words that tell a unit from a title, a total or a note."""

import re

ABOUT = r"(?:(?:about|around|roughly|some|approx\.?|approximately|circa) |ca?\. ?|[~≈] ?)"
HEADS = r"(?:men|heads?|figures?|figs|models?|troops|soldiers|strong|each)\b"
GROUPS = (
    r"(?:units?|compan(?:y|ies)|regiments?|squad(?:ron)?s?|(?:war)?bands?|groups?|troops?|mobs?"
    r"|battalions?|cohorts?|centur(?:y|ies)|legions?|platoons?|detachments?|blocks?|stands?"
    r"|packs?|batter(?:y|ies)|brigades?|divisions?|banners?|lots?|arm(?:y|ies)|hosts?|hordes?"
    r"|forces?|garrisons?)"
)
# A number beside one of these is not a count.
STATS = (
    r"(?:hd|hp|ac|cr|cv|xp|gp|sp|gold|pts|points|morale|level|lvl|tier|rank|mk|mark|cost|upkeep"
    r"|turn|round|session|year|day|week|page|version|ft|feet)"
)
DESCRIBING = (
    r"(?:with|without|wearing|wielding|carrying|riding|armed|equipped|mounted on|led by|in|on"
    r"|from|under|each|all|who)\b"
)

_TOTAL = r"(?:(?:grand |sub[- ]?)?totals?|sum|summe|gesamt|altogether|in all|overall)"
TOTAL = re.compile(
    rf"^\W*+{_TOTAL}(?![\w'’-])|\b{_TOTAL}[\s:=()\d.,–—-]*+(?:{HEADS}\W*+)?$", re.IGNORECASE
)
NOTE = re.compile(
    r"#(?!\d)|//|(?:notes?|n\.?b\.?|source|date|comments?|author)\s*+(?:[:–—-]|$)"
    r"|(?:last )?(?:updated|exported|generated|prepared|printed|created|as of)\b",
    re.IGNORECASE,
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
