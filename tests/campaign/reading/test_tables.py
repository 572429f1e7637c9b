from fractions import Fraction

import pytest

from campaign.reading import Line, read_roster

ARMY = (Line(1200, "Spearmen"), Line(20, "Archers"))


@pytest.mark.parametrize(
    "text",
    [
        'Unit,Count\r\nSpearmen,"1,200"\r\nArchers,20\r\n',
        "sep=;\nUNIT;Head-count\nSpearmen;1.200\n;\nArchers;20,00",
        "Muster, spring\n\n\tQty.\tTroop type\n\t1\xa0200\tSpearmen\n\t20\tArchers",
        "| Unit | No. of men |\n|---|--:|\n| Spearmen | 1,200 |\n| *Archers* | 20 |",
        "Unit       Cost   Men\nSpearmen   2      1200\nArchers           20",
        "No.,Unit,Men\n1,Spearmen,1200\n2,Archers,20",
        "Troops,Name,#\n1200 Spearmen,,1\n20 Archers,,2",
        "Unit,Size,Number\nSpearmen,Medium,1200\nArchers,Small,20",
        "Troops,Number\nSpearmen,1200\nArchers,20",
        "Name,Troops\nSpearmen,1200\nArchers,20",
        "Unit,Count\nSpearmen,1200\nCount,Unit\n20,Archers",
        "Unit,Count\nSpearmen,1200\nArchers,20\n,1220\nNote: rough, see page 3",
        'Unit,Count\n"Spearmen,1200\nArchers,20',
        "Spearmen, 1,200\nArchers, 20",
        "1.\tSpearmen\t1200\n2.\tArchers\t20",
        "Wer;Wieviele\nSpearmen;1200\nArchers;20",
    ],
)
def test_a_table_is_read_however_it_is_saved(text):
    reading = read_roster(text)
    assert (reading.lines, reading.problems) == (ARMY, ())


def test_every_known_column_is_used():
    text = "Realm;Army;Unit;Type;Men;CV;CR;Wounded;Hidden\nAsh;North;Reds;Foot;0;0,5;1/4;3;x"
    assert read_roster(text).lines == (
        Line(
            0, "Foot", "Reds", "North", "Ash", Fraction(1, 2), Fraction(1, 4), 3, {"hidden": True}
        ),
    )


def test_rows_and_columns_that_are_passed_over_are_listed():
    reading = read_roster("Muster\nUnit,Cost,Men\nFoot,,\nSpearmen,2,40\nSubtotal,,40")
    assert reading.lines == (Line(40, "Spearmen"),)
    assert [(passed.line, passed.text, passed.why) for passed in reading.passed_over] == [
        (1, "Muster", "not under the headings"),
        (2, "Cost (2)", "a column that is not used"),
        (3, "Foot", "no count"),
        (5, "Subtotal, 40", "a total"),
    ]


@pytest.mark.parametrize("headings", ["", "Unit,Men,Strength\n", "Unit,Cost,Total\n"])
def test_an_ambiguous_column_is_asked_about(headings):
    text = headings + "Spearmen,6,40\nArchers,6,20"
    asked = read_roster(text)
    assert asked.lines == ()
    assert "column" in asked.problems[0]
    assert [column for column, _ in asked.questions[0].options][:2] == ["1", "2"]
    assert "40, 20" in asked.questions[0].options[1][1]

    answered = read_roster(text, {"count": "2"})
    assert [line.count for line in answered.lines] == [40, 20]
    assert answered.problems == ()
    assert read_roster(text, {"count": "7"}) == asked


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Unit,Count\nFoot,lots", "lots"),
        ("Unit,Count\nFoot,#REF!", "#REF!"),
        ("Unit,Count\nFoot,1,200", "quotation marks"),
        ("Unit,Count\n,40", "no type"),
        ("Unit;Count;CV\nFoot;40;1.200", "1200 or 1.2000"),
        ("Unit,Count,CV\nFoot,40,10001", "10001"),
        ("Unit,Count,Worth\nFoot,40,1/0", "1/0"),
        ("Unit,Count,Hidden\nFoot,40,maybe", "maybe"),
        ("Muster\nUnit,Count,,Unit,Count\nFoot,1,,Horse,2", "side by side"),
    ],
)
def test_an_unclear_row_is_named(text, named):
    reading = read_roster(text)
    (problem,) = reading.problems
    assert problem.startswith("Line 2: ")
    assert named in problem
    assert reading.lines == ()


def test_a_table_can_be_read_as_one_soldier_to_a_row():
    text = "Name,Type,HP,AC\nAldo,Footman,6,5\nBerta,Archer,4,7"
    assert "none" in dict(read_roster(text).questions[0].options)
    lines = read_roster(text, {"count": "none"}).lines
    assert [(each.count, each.type, each.name) for each in lines] == [
        (1, "Footman", "Aldo"),
        (1, "Archer", "Berta"),
    ]


@pytest.mark.parametrize("heading", ["", "Type,Count\n"])
def test_a_second_number_beside_a_count_is_asked_about(heading):
    text = f"{heading}Levy,500 (300 fit)\nArchers,40 (veterans)"
    (question,) = read_roster(text).questions
    assert [answer for answer, _ in question.options] == ["1x500", "1x300", "none"]
    lines = read_roster(text, {question.key: "1x300"}).lines
    assert [(line.count, line.type) for line in lines] == [(300, "Levy"), (40, "Archers")]


@pytest.mark.parametrize("between", ["1d6 unit, 3 hits", "4+ save"])
def test_a_figure_is_never_taken_for_the_type(between):
    assert read_roster(f"Veteran Pikes, {between}, 100 men").lines == (Line(100, "Veteran Pikes"),)


@pytest.mark.parametrize("between", ["elite", "elite, drilled", "2HD, bite 1d6"])
def test_with_no_headings_a_doubtful_type_is_asked_about(between):
    text = f"Veteran Pikes, {between}, 100"
    asked = read_roster(text)
    assert ([each.key for each in asked.questions], asked.lines) == (["type"], ())
    assert read_roster(text, answers={"type": "0"}).lines == (Line(100, "Veteran Pikes"),)


def test_a_multiple_after_a_price_is_asked_about():
    assert read_roster("Heavy Foot @ 6 pts x2").questions
