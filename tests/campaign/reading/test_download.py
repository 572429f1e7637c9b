import csv
import io
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.reading import MAX_ROWS, Line, read_roster, roster_csv
from rules.values import MAX_HEADS
from tests.sheets import file_text

AWKWARD = [*"=+-@'\",;|\t\xa0#*`\\ 1", "Total", "Unit", "Count", "1,200", "**", "# Sheet: ", "n/a"]
letters = st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"])
names = st.lists(st.sampled_from(AWKWARD) | letters, max_size=8).map(lambda p: "".join(p).strip())
values = st.none() | st.fractions(0, 10_000, max_denominator=1000)
heads = st.integers(0, MAX_HEADS)
fields = st.sampled_from([{}, {"hidden": True}])
lines = st.builds(
    Line, heads, names.filter(bool), names, names, names, values, values, heads, fields
)


def read_back(roster):
    return read_roster(file_text("army.csv", roster_csv(roster)).replace("\n", "\r\n"))


def cells(roster, delimiter=","):
    text = roster_csv(roster).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))[1:]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(lines, min_size=1, max_size=4))
def test_a_download_reads_back_unchanged_and_holds_no_formula(roster):
    reading = read_back(roster)
    assert (reading.lines, reading.problems) == (tuple(roster), ())
    for delimiter in ",;\t":
        for row in cells(roster, delimiter):
            assert not any(cell.lstrip(" ").startswith(tuple("=+-@")) for cell in row)


def test_units_named_like_totals_and_headings_read_back():
    roster = (Line(5, "Total", "Total"), Line(0, "Type", "Count"), Line(1, "a;Unit;Count;4"))
    assert read_back(roster).lines == roster


def test_a_full_roster_reads_back():
    roster = tuple(Line(n, "Foot", f"Company {n}") for n in range(MAX_ROWS))
    assert read_back(roster).lines == roster


def test_a_total_added_in_a_spreadsheet_is_still_passed_over():
    text = file_text("army.csv", roster_csv([Line(5, "Foot")])) + ",,,Total,5,,,,"
    assert read_roster(text).lines == (Line(5, "Foot"),)


def test_excel_sees_utf_8_and_no_dates():
    roster = [Line(5, "Foot", value=Fraction(1, 4), worth=Fraction(1, 3))]
    assert roster_csv(roster).startswith(b"\xef\xbb\xbfDomain,Army,Name,Type,Count,")
    assert cells(roster) == [["", "", "", "Foot", "5", "0", "0.25", "0 1/3", "no"]]
