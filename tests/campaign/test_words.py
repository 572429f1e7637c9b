import re
from fractions import Fraction

import pytest
from django.conf import settings

from campaign.amounts import typed_amount
from campaign.display import words
from campaign.display.colours import COLOURS


@pytest.mark.parametrize("text", ["1,200", "48.3", "33 1/3", "0.125", "1/3"])
def test_amounts_are_exact_both_ways(text):
    assert words.number(typed_amount(text)) == text


def test_a_decimal_comma_is_read():
    assert typed_amount("1,5") == Fraction(3, 2)


@pytest.mark.parametrize(
    ("count", "kind", "said"),
    [
        (1, "Archers", "1 archer"),
        (2, "Siege engine", "2 siege engines"),
        (1, "Spearmen", "1 Spearman"),
        (2, "Heavy dragon", "2 Heavy dragon"),
        (2, "Heavy cavalry", "2 heavy cavalry"),
        (9, "fyrd", "9 fyrd"),
    ],
)
def test_troops_agree_with_their_number(count, kind, said):
    assert words.troops(count, kind) == said


def test_a_chance_claims_no_certainty_that_it_lacks():
    assert list(map(words.chance, (0, 0.001, 0.999, 1))) == ["0%", "<1%", ">99%", "100%"]


def test_the_stylesheet_has_every_domain_colour():
    sheet = (settings.ASSETS / "static/styles/theme.css").read_text()
    assert dict(re.findall(r"\.(\w+) \{ --tint: var\(--light, (#\w+)\)", sheet)) == COLOURS
