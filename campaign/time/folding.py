"""Fewer lines to read, where many are alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaign.display.words import within
from campaign.groups import grouped
from campaign.time.kinds import reminders
from campaign.time.line import Due

_FEW = 3  # lines that are quicker read than summed up, where the sum cannot be opened


class Fold(NamedTuple):
    """One army's recoveries on one day."""

    text: str
    lines: Sequence[Due]


def folds(lines: Sequence[Due]) -> dict[str, Fold]:
    """By the key of each line that is in one."""
    found: dict[str, Fold] = {}
    for (_, army), own in grouped(lines, lambda line: (line.day, line.within)).items():
        if army and len(own) > 1:
            heads = sum(int(line.amount) for line in own)
            fold = Fold(f"{heads:,} fit again, in {len(own):,} units of {within(army[1])}", own)
            found |= dict.fromkeys((line.key for line in own), fold)
    return found


def in_brief(lines: Sequence[Due]) -> Iterator[Due]:
    """For reading only: a long fold is one line, and so is a reminder that repeats."""
    folded, reminded = folds(lines), set()
    for line in lines:
        if line.kind == reminders.NAME:
            if line.subject in reminded:
                continue
            reminded.add(line.subject)
        if not (fold := folded.get(line.key)) or len(fold.lines) <= _FEW:
            yield line
        elif line is fold.lines[0]:
            yield line._replace(text=fold.text)
