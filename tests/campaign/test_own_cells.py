"""The cells of a campaign's own columns, in the ledger."""

import pytest

from battles.backup.restore import restore
from battles.backup.write import write
from campaign import ledger
from campaign.ledger.strength import unit_count
from campaign.models import Army, Column
from tests import factories
from tests.campaign.test_taking_back import take_back, take_back_with
from tests.campaign.time.war import address
from tests.table import text_of


@pytest.fixture
def army(campaign):
    return factories.army_of(campaign, {"Levy": 100}, name="Host")


def fill(row, column, text):
    row.refresh_from_db()
    return ledger.post(row.campaign, "revise", ledger.changes_to(row, **{column.key: text}))


def test_each_cell_is_taken_back_by_itself(owner, campaign, army):
    loyalty, motto = (factories.column(campaign, name, "army") for name in ("Loyalty", "Motto"))
    first = fill(army, loyalty, "−2")
    fill(army, motto, "Onward")
    assert "Host: Loyalty none → −2" in text_of(owner.get(address("army_history", army)))
    take_back(owner, first)
    army.refresh_from_db()
    assert army.own == {motto.key: "Onward"}


def test_a_units_empty_cell_is_its_types(campaign, army):
    unit, rating = army.units.get(), factories.column(campaign, "Rating", "type")
    fill(unit.type, rating, "2")
    assert unit_count(unit).cell(rating.key) == "2"
    fill(unit, rating, "0")
    assert unit_count(unit).cell(rating.key) == "0"


def test_a_cell_rests_on_its_column(owner, campaign, army):
    loyalty = factories.column(campaign, "Loyalty", "army")
    adding = campaign.postings.latest("pk")
    fill(army, loyalty, "3")
    take_back_with(owner, adding, "Loyalty")
    assert (Column.objects.get().archived, Army.objects.get().own) == (True, {})


def test_a_restored_cell_can_be_taken_back(owner, referee, campaign, army):
    loyalty = factories.column(campaign, "Loyalty", "army")
    fill(army, loyalty, "3")
    fill(army, loyalty, "4")
    copy = restore(write(campaign), referee)
    take_back(owner, copy.postings.latest("pk"))
    assert [each.own for each in Army.objects.order_by("pk")] == [{loyalty.key: n} for n in "43"]
