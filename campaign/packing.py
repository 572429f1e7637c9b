"""A download that is complete but for its pictures, which are fetched as it is sent."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from secrets import token_hex
from typing import NamedTuple

_MARK = token_hex(16)  # never sent, so no user's text can hold it


class Packing(NamedTuple):
    keys: Sequence[str]  # of the pictures, once for each time that one is needed
    # From their bytes, in that order. How much it writes depends only on their sizes.
    write: Callable[[Iterable[bytes]], Iterator[bytes]]


def placeholder(key: str) -> str:
    """Stands for a picture's base64 in text that goes to `embedding`."""
    return f"{_MARK}{key}{_MARK}"


def embedding(text: bytes) -> Packing:
    parts = text.split(_MARK.encode())

    def write(pictures: Iterable[bytes]) -> Iterator[bytes]:
        yield parts[0]
        for picture, after in zip(pictures, parts[2::2], strict=True):
            yield b64encode(picture)
            yield after

    return Packing([key.decode() for key in parts[1::2]], write)
