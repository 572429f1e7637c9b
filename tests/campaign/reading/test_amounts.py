from fractions import Fraction

import pytest

from campaign.amounts import typed_amount
from campaign.reading import read_roster


@pytest.mark.parametrize(
    ("written", "amount"),
    [("1½", "3/2"), ("1 200", "1200"), ("1.200,5", "1200.5"), ("0,125", "1/8"), ("1 / 4", "1/4")],
)
def test_a_form_and_a_sheet_read_an_amount_alike(written, amount):
    (line,) = read_roster(f"Unit;Count;CV\nFoot;4;{written}").lines
    assert line.value == typed_amount(written) == Fraction(amount)
