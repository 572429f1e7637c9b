"""Invented lists in the shapes that blogs, army lists and referees' sheets give them.

In published.txt each list ends with "=>" and its units, or "?" if it must not be guessed at.
"""

import re
from pathlib import Path

import pytest

from campaign.reading import read_roster

ASIDE = re.compile(r" [(\[].*")
LISTS = Path(__file__).with_name("published.txt").read_text("utf-8").strip().split("\n\n")


@pytest.mark.parametrize("case", LISTS, ids=[f"list {n}" for n in range(1, len(LISTS) + 1)])
def test_a_list_is_read_rightly_or_not_at_all(case):
    text, expected = case.split("\n=> ")
    reading = read_roster(text)
    if expected == "?":
        assert reading.problems
    else:
        assert reading.problems == ()
        # Brackets stay with a type, since they may tell two types apart.
        read = (f"{u.count} {ASIDE.sub('', u.type).lower()}" for u in reading.lines)
        assert " | ".join(read) == expected
