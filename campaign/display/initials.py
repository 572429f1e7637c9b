"""A few letters for each army's token, which no other army on that map has."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_NUMBERS = {word: str(number) for number, word in enumerate(_ORDINALS.split(), 1)}
_NUMBER = re.compile(r"\d{1,3}")
_LONGEST = 4


@lru_cache(maxsize=32)
def distinct_initials(names: tuple[str, ...]) -> tuple[str, ...]:
    """Where the usual ones would be shared, none of those armies keeps them."""
    words = [name.removeprefix("The ").split() or ["?"] for name in names]
    initials = [_usual(each) for each in words]
    shared = Counter(initials)
    taken = {each.casefold() for each in initials}
    # By name, so that the order of the armies changes nothing.
    clashing = sorted((names[n], n) for n, each in enumerate(initials) if shared[each] > 1)
    first_words = Counter((initials[n], words[n][0]) for _, n in clashing)
    twins = Counter(name for name, _ in clashing)
    numbers = {each: count(1) for each in shared}
    for name, n in clashing:
        usual = initials[n]
        longer = _longer(words[n], first_words[usual, words[n][0]] == 1) if twins[name] == 1 else ()
        found = next((each for each in longer if each.casefold() not in taken), "")
        while not found or found.casefold() in taken:
            number = str(next(numbers[usual]))
            found = usual[: max(1, _LONGEST - len(number))] + number
        taken.add(found.casefold())
        initials[n] = found
    return tuple(initials)


def _initial(word: str) -> str:
    if number := _NUMBER.match(word):
        return number[0]
    return _NUMBERS.get(word.lower()) or word[0].upper()[0]


def _usual(words: Sequence[str]) -> str:
    return (_initial(words[0]) + (_initial(words[-1]) if words[1:] else ""))[:_LONGEST]


def _longer(words: Sequence[str], first_differs: bool) -> Iterator[str]:
    """With one more letter, from the word that tells it apart."""
    first, last = _initial(words[0]), _initial(words[-1]) if words[1:] else ""
    if len(first + last) >= _LONGEST:
        return
    if first_differs or not last:
        yield from (first + letter + last for letter in words[0][1:] if letter.isalpha())
    yield from (first + word[0].upper()[0] + last for word in reversed(words[1:-1]))
    if last:
        yield from (first + last + letter for letter in words[-1][1:] if letter.isalpha())
