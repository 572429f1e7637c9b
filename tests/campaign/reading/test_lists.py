import pytest

from campaign.reading import Line, Reading, read_roster


def units(text):
    reading = read_roster(text)
    assert reading.problems == ()
    return [(line.count, line.type) for line in reading.lines]


@pytest.mark.parametrize(
    "text",
    [
        "40 spearmen and 20 archers",
        "40 spearmen,20 archers.",
        "40 spearmen; 20 archers",
        "40 spearmen + 20 archers",
        "40 spearmen,\r\nand 20 archers",
        "40 spearmen and 20 archers and",
        "Forty spearmen. Twenty archers.",
        "We have 40 spearmen and about 20 archers.",
        "40x spearmen\n20 × archers",
        "1. 40 spearmen\n2) 20 archers",
        "•\t40 spearmen\n- **20** archers",
        "\ufeff40\xa0spearmen\r20 arch\0ers",
        "\x1b[32m40 spearmen\x1b[0m, 20 archers",
        "spearmen: 40, archers - 20",
        "spearmen x40\narchers (20)",
        "spearmen (40)\n archers (20)",
        "spearmen 40\narchers = twenty",
        "spearmen, 40; archers, 20",
        "spearmen: 40 men\narchers: 20 strong",
    ],
)
def test_a_list_is_read_however_it_is_typed(text):
    assert units(text) == [(40, "spearmen"), (20, "archers")]


@pytest.mark.parametrize(
    ("written", "count"),
    [
        ("1,200", 1200),
        ("1.200", 1200),
        ("1 200", 1200),
        ("1'200", 1200),
        ("2.5k", 2500),
        ("3 thousand", 3000),
        ("1,000,000", 1_000_000),
        ("a", 1),
        ("twenty-five", 25),
        ("two hundred and fifty", 250),
        ("one thousand two hundred", 1200),
        ("half a dozen", 6),
        ("a score of", 20),
    ],
)
def test_counts_are_read_in_digits_and_words(written, count):
    assert units(f"{written} orcs") == [(count, "orcs")]


@pytest.mark.parametrize(
    "text", ["3 companies of 50 pikes", "3 x 50 pikes", "pikes: 3 units of 50"]
)
def test_several_units_of_one_size(text):
    assert units(text) == [(50, "pikes")] * 3


@pytest.mark.parametrize(
    "kind",
    [
        "infantry with axes and shields, wearing mail",
        "infantry with a spear and a shield",
        "level 2 fighters",
        "two-handed swordsmen",
        "ogres (4 HD, AC 5)",
        "kobolds",
        "xvarts",
    ],
)
def test_a_description_stays_with_its_unit(kind):
    assert units(f"12 {kind}") == [(12, kind)]


def test_a_label_before_one_unit_is_its_name():
    assert read_roster("First Company: 34 foot").lines == (Line(34, "foot", "First Company"),)


@pytest.mark.parametrize(
    "title",
    [
        "Garrison of Saltmere",
        "Army of the North 1066",
        "Saltmere, 1204",
        "Three Rivers Garrison",
        "3rd Legion",
        "Turn 3",
        "12 March 1204",
        "# 2 wings",
        "Total: 60",
        "60 men in all",
        "Foot (60)",
    ],
)
def test_titles_and_totals_are_listed_and_not_counted(title):
    reading = read_roster(f"{title}\n\n- 40 spearmen\n- 20 archers")
    assert [line.count for line in reading.lines] == [40, 20]
    assert [(passed.line, passed.text) for passed in reading.passed_over] == [(1, title)]


def test_what_may_be_a_forgotten_unit_is_listed():
    reading = read_roster("40 spearmen, archers, 2 ogres")
    assert [passed.text for passed in reading.passed_over] == ["archers"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("20 to 30 bandits", "20 to 30"),
        ("Bandits: 20–30", "20–30"),
        ("2d6 wolves", "2d6"),
        ("2.5 ogres", "2.5"),
        ("-40 spearmen", "-40"),
        ("a few rats", "a few"),
        ("twenty thirty rats", "twenty thirty"),
        ("40 spearmen 20 archers", "two numbers"),
        ("Spearmen 6 400", "two numbers"),
        ("5 units of pikemen", "count of heads"),
        ("34", "34"),
        ("1,000,001 rats", "1,000,000"),
        ("4 " + "r" * 101, "100 characters"),
    ],
)
def test_an_unclear_line_is_named_and_the_rest_are_read(text, named):
    reading = read_roster(f"3 giants\n{text}")
    (problem,) = reading.problems
    assert problem.startswith("Line 2: ")
    assert named in problem
    assert reading.lines == (Line(3, "giants"),)


def test_blank_text_is_no_problem():
    assert read_roster(" \r\n\t\n") == Reading()


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("20 Spearmen: 140", [[Line(20, "Spearmen")], [Line(140, "Spearmen")]]),
        ("2 bands of pikes (60 men)", [[Line(60, "pikes")] * 2, [Line(60, "pikes")]]),
        ("Aldo:Footman:1:6:12", [[Line(1, "Footman", "Aldo")]]),
        ("Ashby Foot   grit 9   4 stands", [[Line(9, "Ashby Foot")], [Line(4, "Ashby Foot")]]),
        (
            "Slingers/Bowmen: 90 each",
            [[Line(90, "Slingers/Bowmen")], [Line(90, "Slingers"), Line(90, "Bowmen")]],
        ),
        (
            "10 knights with 20 squires",
            [
                [Line(10, "knights")],
                [Line(20, "squires")],
                [Line(10, "knights"), Line(20, "squires")],
            ],
        ),
    ],
)
def test_a_doubtful_line_is_asked_about_and_the_answer_survives_other_edits(text, meanings):
    asked = read_roster(text)
    (question,) = asked.questions
    assert asked.lines == ()
    assert asked.problems[0].startswith("Line 1: ")
    for (answer, _), lines in zip(question.options, [*meanings, []], strict=True):
        reading = read_roster(f"3 giants\n{text}", {question.key: answer})
        assert (reading.lines, reading.problems) == ((Line(3, "giants"), *lines), ())
        assert ("you left it out" in [each.why for each in reading.passed_over]) == (not lines)


@pytest.mark.parametrize(
    ("text", "asked", "read"),
    [
        ("Foot Wings (3)\nPikemen: 400", "Foot Wings (3)", Line(400, "Pikemen")),
        ("6 Bog Trolls, Horde, Stench (2), Speed 7", "Stench (2)", Line(6, "Bog Trolls")),
        ("Bog Trolls x6\n  - Fear 2", "Fear 2", Line(6, "Bog Trolls")),
    ],
)
def test_a_heading_or_a_special_rule_is_asked_about_and_the_unit_is_not(text, asked, read):
    (question,) = read_roster(text).questions
    assert asked in question.prompt
    assert read_roster(text, {question.key: "none"}).lines == (read,)


def test_statistics_that_are_passed_over_are_listed():
    reading = read_roster("18 goblins: AC 7; HD 1\nWages: 4gp * 18 = 72")
    assert [passed.text for passed in reading.passed_over] == ["AC 7; HD 1", "Wages: 4gp * 18 = 72"]
