import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from campaign.reading import (
    ALPHABETS,
    MAX_FILE_BYTES,
    Line,
    UnreadableFile,
    other_alphabets,
    read_file,
    read_roster,
)
from campaign.reading.cells import find_tables
from campaign.reading.roster import numbered_lines
from tests.sheets import file_text

ROSTER = [["Unit", "Count"], ["Marines", 80]]


def workbook(far_cell=None, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = "Stray"
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def read(data):
    return read_roster(file_text("army.XLSX", data))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_windows_and_others_save_it(encoding):
    assert file_text("army.txt", "12 Úlfhéðnar\r\n".encode(encoding)) == "12 Úlfhéðnar\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [("army.ods", b""), ("army", b"40 orcs"), ("army.xlsx", b"40 orcs"), ("a.csv", b"PK\3\4\0\0")],
)
def test_another_kind_of_file_is_told_what_to_save_it_as(name, data):
    with pytest.raises(UnreadableFile, match=r"Save it .*\.xlsx"):
        file_text(name, data)


def test_a_large_file_is_refused():
    with pytest.raises(UnreadableFile, match="6 MB"):
        file_text("army.csv", b"x" * (MAX_FILE_BYTES + 1))


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    packed = io.BytesIO(workbook(Army=ROSTER))
    with ZipFile(packed, "a", ZIP_DEFLATED) as archive:
        archive.writestr("padding", " " * 51_000_000)
    with pytest.raises(UnreadableFile, match="too large"):
        read(packed.getvalue())


def test_every_sheet_is_read_or_listed():
    reading = read(
        workbook(
            Fleet=ROSTER,
            Prices=[["Unit", "Cost"], ["Ogres", 9]],
            Land=[["Men", "Type"], [35, 'The "Bows"']],
        )
    )
    assert reading.lines == (Line(80, "Marines", army="Fleet"), Line(35, 'The "Bows"', army="Land"))
    assert "Ogres, 9" in [passed.text for passed in reading.passed_over]


def test_a_far_out_cell_is_listed_without_the_emptiness_before_it():
    text = file_text("army.xlsx", workbook("XFD1048576", Army=ROSTER))
    reading = read_roster(text)
    assert len(text) < 100
    assert reading.lines == (Line(80, "Marines"),)
    assert [passed.text for passed in reading.passed_over] == ["Stray"]


def test_a_decimal_in_a_workbook_is_not_taken_for_thousands():
    reading = read(workbook(Army=[["Unit", "Count", "CV"], ["Foot", 4, 1.125], ["Bad", 1.125]]))
    assert [line.value for line in reading.lines] == [1.125]
    assert reading.problems[0].startswith("Line 3: “1.125")


def test_a_list_typed_down_one_column():
    assert read(workbook(Army=[["1,200 foot"], ["Horse: 5"]])).lines == (
        Line(1200, "foot"),
        Line(5, "Horse"),
    )


@pytest.mark.parametrize("text", ["17 HarØr", "40 Æsir", "3 Ñ", "12 łuczników", "9 стрельцов"])
def test_utf_8_is_never_taken_for_another_alphabet(text):
    assert read_file("army.txt", text.encode()) == (text, "")


def test_an_accent_at_the_end_of_a_long_file_is_seen():
    text = "40 spearmen\n" * 19_000 + "17 HarØr"
    assert file_text("army.txt", text.encode()) == text


@pytest.mark.parametrize(
    ("alphabet", "text"),
    [
        ("Western European", "40 cavalerie légère\n12 arbalétriers génois"),
        ("Central European", "120 ciężka piechota książęca\n60 łucznicy z Łęczycy"),
        ("Cyrillic", "120 тяжёлая пехота\n60 конные лучники"),
    ],
)
def test_a_windows_file_names_its_alphabet_and_can_be_read_in_the_others(alphabet, text):
    data = text.encode(ALPHABETS[alphabet])
    assert read_file("army.txt", data) == (text, alphabet)
    others = other_alphabets(text, alphabet)
    assert others
    for name, other in others.items():
        assert other == data.decode(ALPHABETS[name]) != text
        assert other_alphabets(other, name)[alphabet] == text


@pytest.mark.parametrize(
    ("text", "alphabet"), [("4 orcs", "Cyrillic"), ("4 兵", "Cyrillic"), ("4 é", ""), ("é", "hex")]
)
def test_no_other_alphabet_is_offered_in_vain(text, alphabet):
    assert other_alphabets(text, alphabet) == {}


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.csv", b""), ("a.xlsx", b""), ("a.csv", b"\xef\xbb\xbf,,\r\n"), ("a.xlsx", workbook())],
    ids=["text", "no bytes", "bare commas", "workbook"],
)
def test_an_empty_file_is_told_so(name, data):
    with pytest.raises(UnreadableFile, match="is empty"):
        file_text(name, data)


def rewritten(data, *changes):
    saved = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as old, ZipFile(saved, "w") as new:
        for name in old.namelist():
            part = old.read(name).decode()
            for before, after in changes:
                part = part.replace(before, after)
            new.writestr(name, part)
    return saved.getvalue()


def merged(rows, *spans):
    cells = "".join(f'<mergeCell ref="{span}"/>' for span in spans)
    ending = f"</sheetData><mergeCells>{cells}</mergeCells>"
    return rewritten(workbook(Army=rows), ("</sheetData>", ending))


def test_a_merged_cell_applies_to_each_row_and_a_merged_title_to_none():
    rows = [["Muster of 1204"], ["Army", "Unit", "Men"], ["North", "Foot", 40], [None, "Bows", 20]]
    rows += [["South", "Horse", 8], [None, "Scouts", 5]]
    reading = read(merged(rows, "A1:C1", "A3:A4", "A5:A1048576", "E1:XFD1048576"))
    assert [(line.army, line.count) for line in reading.lines] == [
        ("North", 40),
        ("North", 20),
        ("South", 8),
        ("South", 5),
    ]
    assert [passed.text for passed in reading.passed_over] == ["Muster of 1204"]


def test_a_merged_count_is_not_counted_twice():
    rows = [["Unit", "Men", "Kit"], ["Foot", 40, "spears"], [None, None, "shields"]]
    reading = read(merged(rows, "A2:A3", "B2:B3"))
    assert [line.count for line in reading.lines] == [40]
    assert "Foot, shields" in [passed.text for passed in reading.passed_over]


def test_strict_open_xml_is_read():
    usual, strict = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
    data = rewritten(
        workbook(Army=ROSTER),
        (usual + "spreadsheetml/2006/main", strict + "spreadsheetml/main"),
        (usual + "officeDocument/2006/relationships", strict + "officeDocument/relationships"),
        ("<workbook ", '<workbook conformance="strict" '),
    )
    assert read(data).lines == (Line(80, "Marines"),)


def test_sheets_of_typed_lists_are_armies_too():
    reading = read(workbook(North=[["40 foot"]], South=[["5 horse"]]))
    assert [line.army for line in reading.lines] == ["North", "South"]


def test_one_sheet_of_units_is_not_named_as_an_army():
    assert read(workbook(Units=ROSTER, Notes=[["Unpaid"]])).lines == (Line(80, "Marines"),)


def test_line_breaks_in_a_cell_reach_its_row():
    note = 'Unpaid.\n\nOwed 1,200, they say\n"Soon"'
    data = workbook(Army=[["Unit", "Count", "Notes"], ["Foot", 4, note], ["Bows", 2]])
    (table,) = find_tables(numbered_lines(file_text("army.xlsx", data)))
    assert [list(row.written) for row in table.rows] == [["Foot", "4", note], ["Bows", "2", ""]]
