"""What is wrong with a campaign file, in a referee's words and not the decoder's."""

import re

import msgspec

from battles.backup.soundness import Unsound

_WHERE = re.compile(r"`\$\.(\w+)(?:\[(\d+)\])?(?:\.(\w+))?[^`]*`$")
_FIELD = re.compile(r"Object (missing required|contains unknown) field `(.{1,40}?)`")
_AGAIN = "Download it again, or use another copy."


def in_plain_words(error: Exception) -> str:
    if isinstance(error, Unsound):
        return str(error)
    if isinstance(error, msgspec.ValidationError):
        return f"{_misfit(str(error))} {_AGAIN}"
    if "truncated" in str(error):
        return f"It stops short, as if its download was cut off. {_AGAIN}"
    return f"Some of it is garbled, as if another program had changed it. {_AGAIN}"


def _misfit(said: str) -> str:
    table, row, field = where.groups() if (where := _WHERE.search(said)) else ("", "", "")
    if row:
        part = f"Number {int(row) + 1:,} of its {_words(table)}"
    else:
        part = {"": "It", "campaign": "Its campaign"}.get(table, f"Its list of {_words(table)}")
    if named := _FIELD.match(said):
        if named[1] == "missing required":
            return f"{part} has no “{_words(named[2])}”."
        return f"{part} has a “{_words(named[2])}” that does not belong there."
    if field:
        return f"{part} has a “{_words(field)}” that cannot be right."
    return f"{part} cannot be read."


def _words(name: str) -> str:
    return name.replace("_", " ")
