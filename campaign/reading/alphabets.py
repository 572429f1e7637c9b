"""Bytes as text, and the other ways in which a Windows file could be read."""

from contextlib import suppress
from typing import NamedTuple

from .text import printable

ALPHABETS = {"Western European": "cp1252", "Central European": "cp1250", "Cyrillic": "cp1251"}
_NAMES = {codec: name for name, codec in ALPHABETS.items()}
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


class FileText(NamedTuple):
    text: str
    alphabet: str = ""  # one of ALPHABETS, or "" if the file can be read only one way


def decoded(data: bytes) -> FileText | None:
    """None if the bytes are not text."""
    import chardet  # Typed lists do not need it, and it is slow to load.

    codec = chardet.detect(
        data,
        max_bytes=len(data),
        include_encodings=[*_UNICODE, *_NAMES],
        compat_names=False,
        prefer_superset=False,
    )["encoding"]
    try:
        text = data.decode(codec) if codec else None
    except UnicodeDecodeError:
        return None
    if text is None or "\0" in text:
        return None
    return FileText(printable(text), "" if text.isascii() else _NAMES.get(str(codec), ""))


def other_alphabets(text: str, alphabet: str) -> dict[str, str]:
    """Text that was read in `alphabet`, as each of the others would have it, by their names.

    One is left out if it changes nothing or cannot hold the text.
    """
    others = {}
    for name, codec in ALPHABETS.items() if alphabet in ALPHABETS else ():
        with suppress(UnicodeError):
            others[name] = text.encode(ALPHABETS[alphabet]).decode(codec)
    return {name: other for name, other in others.items() if other != text}
