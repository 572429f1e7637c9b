"""One of a type that the referee named in the plural. What no rule fits is left as written."""

import re

# The word that takes the plural: the last, or the one before "of the Marsh" or "-at-arms".
_HEAD = re.compile(r"[^\W\d_]+(?=[ -](?:of|with|on|at|in|from)[ -]| *[(,]|$)")
_ENDINGS = [
    (re.compile(f"(?:{plural})$"), one)
    for plural, one in (
        (r"(ss|us|is|chaos|atlas|ops|ochs|species|^omen|specimen|^.{1,2})", r"\1"),
        (r"men", "man"),
        (r"(el|wol|dwar|hal|cal|thie)ves", r"\1f"),
        (r"(zomb|[np]ix|brown|kelp|selk|valkyr|gen|faer)ies", r"\1ie"),
        (r"ies", "y"),
        (r"(ss|[^a]x|ch|sh|hero)es", r"\1"),
        (r"s", ""),
    )
]


def singular(name: str) -> str:
    return _HEAD.sub(lambda head: _one(head[0]), name, count=1)


def _one(word: str) -> str:
    lower = word.lower()
    if word.isupper():  # initials, as likely as not
        return word
    one = next((end.sub(to, lower) for end, to in _ENDINGS if end.search(lower)), lower)
    return (
        word
        if one == lower
        else "".join(a if a.lower() == b else b for a, b in zip(word, one, strict=False))
    )
