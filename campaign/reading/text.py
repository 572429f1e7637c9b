"""Tidying text on its way in, and guarding it on its way out."""

import re
import unicodedata

from campaign.display.words import shortened

# Marks where each sheet of a workbook begins, once it is text.
SHEET = "# Sheet: "

_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_CONTROL = re.compile("\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_UNSEEN = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_MARKUP = re.compile(r"\*\*|`")
_EMPHASIS = re.compile(r"(?<![\w*])([*_]{1,2})([^*_\s][^*_]{0,100})\1(?![\w*])")

# Where Excel splits at semicolons or tabs instead of commas, a cell can begin after either.
_FORMULA = r"""(?=[ "]*+[=+\-@＝＋－＠]|')"""
_UNGUARDED = re.compile(rf"(^|[;\t]){_FORMULA}")
_GUARDED = re.compile(rf"(^|[;\t])'{_FORMULA}")


def printable(text: str) -> str:
    """The text with one kind of line break, and no control characters but that and tabs.

    An é is one character, however it was typed.
    """
    return unicodedata.normalize("NFC", _CONTROL.sub("", _BREAK.sub("\n", text)))


def spaced(text: str) -> str:
    """The words as a reader sees them: single spaces, and nothing unseen."""
    return " ".join((text if text.isascii() else _UNSEEN.sub("", text)).split())


def tidy(text: str) -> str:
    """The same without Markdown's emphasis, for text that is not from a spreadsheet."""
    return spaced(_EMPHASIS.sub(r"\2", _MARKUP.sub("", text)))


def guarded(text: str) -> str:
    """The text with an apostrophe wherever a spreadsheet could see a formula."""
    return _UNGUARDED.sub(r"\1'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1", text)


def quoted(text: str) -> str:
    return f"“{shortened(text, 60)}”"
