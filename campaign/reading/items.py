"""Short lists of names, each perhaps with a figure: "hill 1.2 and night 0.8", "Edda 7; Gorm 9"."""

import re
from collections.abc import Callable

JOINING_WORD = r"and|&|\+|/|plus"
_MARK = re.compile(r"(?:[;\r\n]|,(?![0-9])|(?<![0-9]),)(?: *and )?")
# In "drums + 10", the sign belongs to the figure.
_WORD = re.compile(
    rf"( (?!\+ [0-9][0-9.,/]*(?:$| (?:{JOINING_WORD}) ))(?:{JOINING_WORD}) )", re.IGNORECASE
)


def list_items(text: str, ends_an_item: Callable[[str], bool] = bool) -> list[str]:
    """Marks always divide. A joining word, which may be part of a name, divides only where the
    words before it make a whole item."""
    items = []
    for part in filter(None, (" ".join(part.split()) for part in _MARK.split(text))):
        first, *rest = _WORD.split(part)
        items.append(first)
        for word, piece in zip(rest[::2], rest[1::2], strict=True):
            if ends_an_item(items[-1]):
                items.append(piece)
            else:
                items[-1] += word + piece
    return items
