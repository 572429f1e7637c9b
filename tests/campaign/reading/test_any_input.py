import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.reading import MAX_ROWS, UnreadableFile, read_roster
from rules.values import MAX_HEADS
from tests.sheets import file_text

from .test_files import ROSTER, workbook

PARTS = [
    *'\n\n\n\t,,;|"  :-x.()/#*\0²½٣İſ',
    *["Unit", "Count", "Name", "CV", "No.", "Total", "orcs", " and ", " units of ", "# Sheet: "],
    *["AC ", "gp", " pts", " each", " has ", " = ", "Size: ", "1 ", "2 ", " men", " of "],
    *["0", "7", "40", "200", "1e+99", "k", "a ", "twenty ", "hundred ", "  ", "yes", "sep="],
    "Domain,Army,Name,Type,Count,Wounded,Combat value,Worth,Hidden\n",
]
texts = st.lists(st.sampled_from(PARTS) | st.characters(), max_size=30).map("".join)
WORKBOOK = workbook(Army=ROSTER)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts, st.none() | st.integers(-1, 3))
def test_any_text_gives_a_sound_reading(text, count_column):
    reading = read_roster(text, {"count": str(count_column)})
    for line in reading.lines:
        assert 0 <= line.count <= MAX_HEADS
        assert 0 < len(line.type) <= 100
        assert "\0" not in line.type
    assert reading.lines or reading.problems or not reading.questions


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(["a.csv", "a.xlsx"]), st.binary(), st.integers(0, len(WORKBOOK)))
def test_any_file_gives_text_or_advice(name, noise, at):
    data = noise if name == "a.csv" else WORKBOOK[:at] + noise + WORKBOOK[at + len(noise) :]
    try:
        text = file_text(name, data)
    except UnreadableFile as refusal:
        text = str(refusal)
        assert "CSV" in text
    assert "\0" not in text


@pytest.mark.parametrize(
    "text",
    ["4 orcs\n" * (MAX_ROWS + 1), "Unit,Count\n" + "orcs,4\n" * 99_999, "99999 units of 5 orcs"],
    ids=["list", "table", "multiple"],
)
def test_too_many_units_are_refused_whole(text):
    reading = read_roster(text)
    assert reading.lines == ()
    assert "20,000" in reading.problems[0]


@pytest.mark.parametrize("part", ["9", "1,", "(", '"', " ", "_a", "one ", "a and ", "total ", "\t"])
def test_a_long_run_of_anything_is_quick(part):
    started = time.process_time()
    reading = read_roster(f"4 {part * 50_000} x")
    assert time.process_time() - started < 2
    assert reading.problems or reading.lines


def test_a_great_many_commas_are_refused():
    (problem,) = read_roster(("b," * 20 + "\n") * 3000).problems
    assert "too much" in problem
