"""Discord text, in pieces that each fit a message."""

import re
from collections.abc import Iterable, Iterator

from battles.exports.outline import Block, Heading
from battles.exports.text import Dialect, paragraphs

MESSAGE = 2000

_RISKY = re.compile(r"[\\`*_~|\[\]<>#&]|^[-+]|:(?=[\w+-]+:)")
_NUMBERED = re.compile(r"^(\d+)\.(?= |$)")
# Up to half a message, in case every character counts twice, and never half an escape.
_RUN = re.compile(r"(?:\\.|[^\\]){1,495}(?: |$)|(?:\\.|[^\\]){1,495}")


def escape(text: str) -> str:
    text = _NUMBERED.sub(r"\1\\.", _RISKY.sub(r"\\\g<0>", text))
    return text.replace("@", "@\u200b")  # a backslash does not stop a ping


def _bare(address: str) -> str:
    """Discord finds an address by itself, and takes a backslash for part of it."""
    return re.sub("@(?=everyone|here)", "%40", address)


DISCORD = Dialect(escape, deepest_heading=3, tables=False, images=False, bare=_bare, safe_bang="!")


def length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _parts(paragraph: str) -> Iterator[tuple[str, str]]:
    """The paragraph in parts small enough to place, each with what joins it to the one before."""
    if length(paragraph) <= MESSAGE:
        yield "\n\n", paragraph
        return
    for number, line in enumerate(paragraph.split("\n")):
        for index, run in enumerate(_RUN.findall(line)):
            yield "" if index else "\n" if number else "\n\n", run


def _with_headings(blocks: Iterable[Block]) -> Iterator[str]:
    """Each paragraph with the headings above it, so that no message ends on one."""
    waiting: list[str] = []
    for block in blocks:
        waiting += (written := list(paragraphs([block], DISCORD)))
        if written and not isinstance(block, Heading):
            yield "\n".join(waiting)
            waiting = []
    yield from waiting


def write(blocks: Iterable[Block]) -> list[str]:
    return in_pieces(_with_headings(blocks))


def in_pieces(texts: Iterable[str]) -> list[str]:
    pieces: list[str] = []
    for paragraph in texts:
        for joint, part in _parts(paragraph):
            if pieces and length(pieces[-1] + joint + part) <= MESSAGE:
                pieces[-1] += joint + part
            else:
                pieces.append(part)
    return pieces
