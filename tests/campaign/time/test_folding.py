"""Many recoveries on one day."""

import pytest

from campaign import ledger
from campaign.models import Entry, Unit
from campaign.roster import purses
from campaign.time.due import falls_due, soonest
from campaign.time.folding import in_brief
from campaign.time.preview import MOST_LINES
from tests import factories
from tests.campaign.time.war import (
    confirm,
    home,
    let_pass,
    numbers,
    preview,
    send,
    set_wage,
    today,
)
from tests.table import form_data, parsed, text_of


@pytest.fixture
def hurt(red, blue):
    """Two of Red's units recover on Day 3, with one of Blue's between them in the order."""
    units = [red.units.get(), blue.units.get(), factories.unit_of(red, 100, "Levy")]
    for unit in units:
        factories.correct(unit, 90, 10, due=3)
    return units


def folds(page):
    return parsed(page).findall(".//ol[@class='due']/li/details")


def test_an_armys_recoveries_on_one_day_are_one_line(owner, dated, red, hurt):
    page = preview(owner, dated, 7)
    (fold,) = folds(page)
    assert (fold.findtext("summary"), fold.get("open")) == ("20 fit again, in 2 units of Red", None)
    assert len(parsed(page).findall(".//ol[@class='due']/li")) == 2
    confirm(owner, page, {f"recovery-{hurt[2].pk}-3": "4"})
    assert numbers(red) == [(100, 0), (94, 6)]


def test_the_home_page_sums_up_only_more_than_a_few(owner, dated, red, hurt):
    assert home(owner, dated).count("10 levy fit again, in Red") == 2
    for _ in range(2):
        factories.correct(factories.unit_of(red, 100, "Levy"), 90, 10, due=3)
    told = home(owner, dated)
    assert ("40 fit again, in 4 units of Red" in told, "again, in Red" in told) == (True, False)


def test_it_is_open_when_something_in_it_is_wrong(owner, dated, hurt):
    (fold,) = folds(let_pass(owner, dated, 7, {f"recovery-{hurt[2].pk}-3": "11"}))
    assert fold.get("open") is not None


def test_a_meeting_after_a_fold_still_stops_time(owner, dated, red, hurt):
    send(red, "Birch", 4)
    page = preview(owner, dated, 7)
    confirm(owner, page, {"stop": parsed(page).find(".//button[@name='stop']").get("value")})
    assert today(dated) == 5


def test_a_day_with_more_than_the_limit_still_passes(owner, dated, red):
    kind = red.units.get().type
    many = (Unit(campaign=dated, army=red, type=kind) for _ in range(MOST_LINES + 1100))
    wounds = [Entry(unit=unit, wounded=1, due=8) for unit in Unit.objects.bulk_create(many)]
    ledger.post(dated, "correct", wounds)
    set_wage(dated, 1)
    purses.pay(red.domain, 10)
    assert "Let less pass at once" in text_of(preview(owner, dated, 14))
    page = preview(owner, dated, "next")
    assert f"wages-{red.domain_id}-8" in form_data(page)
    confirm(owner, page)
    assert (today(dated), sum(wounded for _, wounded in numbers(red))) == (8, 0)


@pytest.mark.parametrize("most", range(1, 12))
def test_the_soonest_lines_are_the_first_of_all_that_falls_due(campaign, hurt, red, blue, most):
    for _ in range(4):
        factories.correct(factories.unit_of(red, 100, "Levy"), 90, 10, due=3)
    send(red, "Ford", 2)
    send(blue, "Ford", 2)
    campaign.reminders.create(day=2, every=1, text="Bells")
    for day in (2, 3, 3, 9):
        campaign.reminders.create(day=day, text="Envoys")
    lines = list(in_brief(falls_due(campaign, 20)))
    assert {line.kind for line in lines} == {"arrival", "recovery", "reminder", "meeting"}
    assert soonest(campaign, most, but=[]) == lines[:most]
