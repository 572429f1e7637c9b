"""The usual unit types, and matching what a referee typed to a campaign's own."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from campaign.display.words import folded
from campaign.ledger.strength import types_of
from campaign.models import Campaign, UnitType

# Name, other names, combat value, Attrition worth.
USUAL = (
    ("Levy", "peasants, militia", 2, 1),
    ("Light infantry", "skirmisher, light foot", 4, 1),
    ("Medium infantry", "footman, medium foot", 6, 1),
    ("Archers", "bowmen", 6, 1),
    ("Heavy infantry", "armoured footman, armored footman, heavy foot", 8, 1),
    ("Light cavalry", "light horse", 8, 10),
    ("Medium cavalry", "medium horse", 10, 10),
    ("Heavy cavalry", "horseman, heavy horse", 12, 10),
    ("Siege engine", "catapult", 24, 20),
    ("Monster", "", 6, 1),
)
ORDINARY_SOLDIER = {"value": Fraction(6), "worth": Fraction(1)}

# A word takes the first that fits. Where a plural could have two singulars (axe or ax, zombie or
# zomby), all three get one stem.
_ENDINGS = [
    (re.compile(f"{plural}$"), singular)
    for plural, singular in (
        ("(?<!^[ao])men", "man"),
        ("^oxen", "ox"),
        ("children", "child"),
        ("(kni|wi|^li)ves", r"\1fe"),
        ("(el|dwar|wol|hal|cal|thie|lea|hoo)ves", r"\1f"),
        (r"(\w[^aeiou])ies?", r"\1y"),
        (r"(ss|x|ch|sh|zz|\wo)es?", r"\1"),
        (r"(\w[^\Ws])s", r"\1"),
    )
]
_MAX_OTHER_NAMES = UnitType._meta.get_field("other_names").max_length or 0
_WORD = re.compile(r"[^\W\d]+")
_DESCRIPTION = re.compile(r" (?:with|in|wearing|armed|bearing|carrying) |[(\[,]", re.IGNORECASE)


def usual_types(campaign: Campaign | None = None) -> list[UnitType]:
    return [
        UnitType(
            campaign_id=campaign.pk if campaign else 0,
            name=name,
            other_names=others,
            value=Fraction(value),
            worth=Fraction(worth),
        )
        for name, others, value, worth in USUAL
    ]


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """The same for every way of writing a name: case, accents, spacing and plurals."""
    return _WORD.sub(_singular, " ".join(folded(name).replace("-", " ").split()))


def _singular(word: re.Match[str]) -> str:
    fitting = (plural.sub(one, word[0]) for plural, one in _ENDINGS if plural.search(word[0]))
    return next(fitting, word[0])


def also_called(kind: UnitType, words: Iterable[str]) -> str:
    """Its other names, with words that count as it, so that they are not asked about again."""
    names = kind.other_names
    for word in words:
        longer = ", ".join(filter(None, (names, word)))
        if "," not in word and len(longer) <= _MAX_OTHER_NAMES:
            names = longer
    return names


class KnownTypes:
    def __init__(self, types: Iterable[UnitType]) -> None:
        self.all = list(types)
        self._exact = {kind.name: kind for kind in self.all}
        self._stems = {stem(n): kind for kind in self.all for n in kind.other_names.split(",")}
        self._stems |= {stem(kind.name): kind for kind in self.all}
        self._stems.pop("", None)

    @classmethod
    def of(cls, campaign: Campaign) -> "KnownTypes":
        return cls(kind for kind in types_of(campaign.pk).values() if not kind.archived)

    def match(self, written: str) -> UnitType | None:
        """Also knows "heavy infantry with axes" as heavy infantry."""
        return (
            self._exact.get(written)
            or self._stems.get(stem(written))
            or self._stems.get(stem(_DESCRIPTION.split(written, maxsplit=1)[0]))
        )

    def described(self, written: str) -> str:
        """The words, if they say more than the type that they match does. They name the unit."""
        whole = written in self._exact or stem(written) in self._stems
        return written if not whole and self.match(written) else ""
