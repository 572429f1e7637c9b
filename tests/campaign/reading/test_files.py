import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from campaign.reading import MAX_FILE_BYTES, Line, UnreadableFile, file_text, read_roster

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
    with pytest.raises(UnreadableFile, match="2 MB"):
        file_text("army.csv", b"x" * (MAX_FILE_BYTES + 1))


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    packed = io.BytesIO(workbook(Army=ROSTER))
    with ZipFile(packed, "a", ZIP_DEFLATED) as archive:
        archive.writestr("padding", " " * 11_000_000)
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
    assert reading.lines == (Line(80, "Marines"), Line(35, 'The "Bows"'))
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
