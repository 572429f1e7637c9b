from fractions import Fraction

import pytest
from django.core.exceptions import ValidationError

from campaign.amounts import WholeNumber, typed_amount
from campaign.reading import read_roster


@pytest.mark.parametrize(
    ("written", "amount"),
    [("1½", "3/2"), ("1 200", "1200"), ("1.200,5", "1200.5"), ("0,125", "1/8"), ("1 / 4", "1/4")],
)
def test_a_form_and_a_sheet_read_an_amount_alike(written, amount):
    (line,) = read_roster(f"Unit;Count;CV\nFoot;4;{written}").lines
    assert line.value == typed_amount(written) == Fraction(amount)


@pytest.mark.parametrize("written", ["1 200", "1,200", "1.200", "1'200", "1200.0"])
def test_a_form_and_a_sheet_read_a_count_alike(written):
    (line,) = read_roster(f"Unit;Count\nFoot;{written}").lines
    assert line.count == WholeNumber().clean(written) == 1200


def test_a_morale_that_a_spreadsheet_wrote_with_a_point_is_whole():
    (line,) = read_roster("Army,Unit,Count,Army morale\nHost,Foot,4,7.0").lines
    assert line.morale == WholeNumber(0, 100).clean("7.0") == 7


@pytest.mark.parametrize("written", ["7.5", "40/20", "1,20", "2 gp"])
def test_a_box_for_a_count_takes_nothing_else(written):
    with pytest.raises(ValidationError, match="whole number"):
        WholeNumber().clean(written)


@pytest.mark.parametrize(
    ("written", "coin"),
    [("2 gp", "gp"), ("2GP each", "gp"), ("£2", "£"), ("2 crown", "crowns"), ("2 old d", "old d")],
)
def test_a_sum_may_name_the_campaigns_coin(written, coin):
    assert typed_amount(written, coin=coin) == 2


@pytest.mark.parametrize("written", ["2 sp", "£2", "2k"])
def test_a_sum_in_another_coin_is_refused(written):
    with pytest.raises(ValidationError, match="Type it in gp"):
        typed_amount(written, coin="gp")
