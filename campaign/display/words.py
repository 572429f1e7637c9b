"""Numbers and nouns as a referee would write them."""

import itertools
import re
import unicodedata
from collections.abc import Container, Iterable
from datetime import date
from fractions import Fraction
from functools import lru_cache

from django.utils.text import Truncator, get_text_list

from campaign.display.nouns import singular

MAX_NAME = 100

# The usual types, as one and as many. Several of any other are as the referee wrote it.
_USUAL_TYPES = {
    "Archers": ("archer", "archers"),
    "Siege engine": ("siege engine", "siege engines"),
    "Monster": ("monster", "monsters"),
    "Levy": ("levy", "levy"),
} | {
    f"{weight} {arm}": (f"{weight.lower()} {arm}",) * 2
    for weight in ("Light", "Medium", "Heavy")
    for arm in ("infantry", "cavalry")
}
DIGITS = 12  # numbers in names are padded to this many, to be sorted as text
_NUMBER = re.compile("[0-9]+")
_ARTICLE = re.compile("The |An? [a-z]")  # but "A Company" is a name
_SAYS_WHERE = re.compile(
    "(?i:at|on|in|near|outside|inside|before|behind|below|beneath|above|under|between|by|along"
    "|across|beyond|beside|within|around|among|amid|atop|upon|off|somewhere|halfway"
    "|(?:north|south|east|west|-)+ of|over(?= the )) |over "
)
_ROAD = re.compile("(?i)the (.+ )?road($| to | from | between )")
ACCENTS = re.compile(r"[\u0300-\u036f]")
# Unicode does not take these apart into a letter and an accent. controls.js has the same table.
_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼʻ`´′", "'")
    | {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h"}
)


def number(value: int | Fraction) -> str:
    """Exact, always: 1,200 and 48.3, but 33 1/3."""
    if value < 0:
        return f"−{number(-value)}"
    top, bottom = value.numerator, value.denominator
    if bottom == 1:
        return f"{top:,}"
    whole, part = divmod(top, bottom)
    places = bottom.bit_length()
    if 10**places % bottom:
        return f"{whole:,} {part}/{bottom}" if whole else f"{part}/{bottom}"
    return f"{whole:,}.{part * 10**places // bottom:0{places}d}".rstrip("0")


def signed(value: int | Fraction) -> str:
    return number(value) if value < 0 else f"+{number(value)}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


def troop_noun(count: int, type_name: str) -> str:
    if usual := _USUAL_TYPES.get(type_name):
        return usual[count != 1]
    return singular(type_name) if count == 1 else type_name


def troops(count: int, type_name: str) -> str:
    return f"{count:,} {troop_noun(count, type_name)}"


def change_in_words(heads: int, wounded: int, type_name: str, name: str) -> str:
    noun = troop_noun(abs(heads or wounded), type_name) + (f" “{name}”" if name else "")
    if not heads:
        return f"{signed(wounded)} wounded {noun}"
    return f"{signed(heads)} {noun}" + (f", {signed(wounded)} wounded" if wounded else "")


def labelled(name: str, its_troops: str) -> str:
    return f"{name}: {its_troops}" if name else its_troops


def listed(items: Iterable[str]) -> str:
    return str(get_text_list(list(items), "and"))


def within(name: str) -> str:
    """A name in the middle of a sentence."""
    return name[0].lower() + name[1:] if _ARTICLE.match(name) else name


def at_place(place: str) -> str:
    """Such as “at Oxford”. A place that was typed as “On the dykes” needs no “at”."""
    if _SAYS_WHERE.match(place):
        return place[0].lower() + place[1:]
    return f"{'on' if _ROAD.match(place) else 'at'} {within(place)}"


def as_ground(place: str) -> str:
    """A place as something to hold or lose, in the middle of a sentence."""
    if not _SAYS_WHERE.match(place):
        return within(place)
    word, _, rest = at_place(place).partition(" ")
    return within(rest) if word in ("at", "in", "on") else f"the ground {word} {rest}"


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def chance(probability: float) -> str:
    """A percentage that never claims a certainty it lacks."""
    if probability < 0.005:
        return "<1%" if probability > 1e-12 else "0%"
    if probability >= 0.995:
        return ">99%" if probability < 1 - 1e-9 else "100%"
    return f"{probability:.0%}"


def shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    # Truncator does not count combining accents, and a database column does.
    return Truncator(text).chars(most, "…")[:most]


def folded(text: str) -> str:
    """For comparing text whatever its case, its accents and its kind of apostrophe."""
    if text.isascii():
        return text.lower().replace("`", "'")
    # An acute accent typed as an apostrophe would be taken apart into a space.
    apart = unicodedata.normalize("NFKD", text.replace("´", "'"))
    return ACCENTS.sub("", apart.casefold()).translate(_PLAIN)


@lru_cache(maxsize=16384)
def natural(name: str) -> str:
    """Sorts names where a reader would look: 2nd before 10th, and Éadric among the Es."""
    return _NUMBER.sub(lambda digits: digits[0].lstrip("0").zfill(DIGITS), folded(name))


def unused_name(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is among those taken, which are casefolded."""
    numbered = (f"{name[: MAX_NAME - 8]} ({n})" for n in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each.casefold() not in taken)
