"""Months, leap days, festivals and weekdays, and correcting them later."""

import json
from importlib import import_module
from itertools import islice
from pathlib import Path

import pytest
from django.apps import apps
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from campaign.display.months import Month, read_months
from campaign.roster.purses import paydays
from campaign.upgrades_to_3 import spell_out_months
from tests import table
from tests.campaign.time import war
from tests.campaign.time.test_calendar import set_calendar
from tests.table import form_data, text_of

OWN = {"calendar_kind": "own", "months": "Thaw 30, Seedtime 31", "today": "25 Thaw 871"}
SHORTER = "Thaw 28, Seedtime 31"


@pytest.mark.parametrize(
    ("text", "months"),
    [
        ("Thaw 28 (29)", [Month("Thaw", 28, 1)]),
        ("Thaw 28/29", [Month("Thaw", 28, 1)]),
        ("Thaw: 28 days (29 in leap years)", [Month("Thaw", 28, 1)]),
        ("Spring 90 Summer 90", [Month("Spring", 90), Month("Summer", 90)]),
        ("Thaw 28 (29) Day of Ash 9", [Month("Thaw", 28, 1), Month("Day of Ash", 9)]),
        ("Month 1 30 Month 2 30", [Month("Month 1", 30), Month("Month 2", 30)]),
        ('"The 3 Kings" 30', [Month("The 3 Kings", 30)]),
        ("Yulefest 7, Frost 28", [Month("Yulefest", 7, 0, True), Month("Frost", 28)]),
        ("Yule 12 (festival), Frost 5 (month)", [Month("Yule", 12, 0, True), Month("Frost", 5)]),
    ],
)
def test_months_mean_what_was_typed(text, months):
    assert list(read_months(text)) == months


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"months": "Thaw 28 (29)"}, "Say how often Thaw is longer"),
        ({"months": "Thaw 28 (27)"}, "must be the larger"),
        ({"months": "Thaw 30 Seedtime"}, "Give “Seedtime” a name and from 1"),
        ({"months": "Thaw 30 (festival)"}, "needs a month that is not a festival"),
        ({"leap_every": "4"}, "Give one of your months a leap day"),
        ({"weekdays": "Sun, sun"}, "each with a name of its own"),
        ({"weekdays": "Sun, Moon"}, "Say which of the listed weekdays today is"),
        ({"period": "days"}, "Say how many days"),
        ({"period": "week", "period_days": "9"}, "Choose “So many days”"),
        ({"next_payday": "3 Thaw 871"}, "still to come"),
    ],
)
def test_what_is_unclear_is_refused(owner, campaign, typed, message):
    assert message in text_of(set_calendar(owner, campaign, **OWN | typed))
    assert campaign.day is None


def test_the_months_are_shown_back_before_they_are_saved(owner, campaign):
    typed = OWN | {"months": "Thaw 28 (29) Yulefest 7", "leap_every": "4"}
    sent = form_data(owner.get(reverse("edit_calendar", args=[campaign.pk]))).dict() | typed
    preview = reverse("preview_calendar", args=[campaign.pk])
    months = "Thaw 28 days, or 29 in a leap year Yulefest 7 days, a festival A year has 35 days."
    for page in (owner.post(preview, sent), set_calendar(owner, campaign, **typed, refresh="")):
        assert months in text_of(page)
        assert "The next paydays are 1 Thaw 872, 1 Thaw 873" in text_of(page)
    assert campaign.day is None
    assert months in text_of(owner.post(preview, sent | {"today": "Day 1"}))


def test_weekdays_run_on_through_a_correction(owner, campaign):
    set_calendar(owner, campaign, **OWN, weekdays="Sun Moon Star", weekday="moon")
    table.wait(campaign, 7)
    assert "Star, 2 Seedtime 871" in war.home(owner, campaign)
    set_calendar(owner, campaign, months=SHORTER, past="keep")
    assert "Star, 2 Seedtime 871" in war.home(owner, campaign)


def test_gregorian_weekdays_need_no_telling(owner, campaign):
    week = "Sunday, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday"
    set_calendar(owner, campaign, calendar_kind="gregorian", today="2024-02-29", weekdays=week)
    assert "Thursday, 29 February 2024" in war.home(owner, campaign)


@pytest.fixture
def fought(owner, dated, red):
    """A battle on 30 Thaw, and it is now 5 Seedtime."""
    set_calendar(owner, dated, **OWN)
    table.wait(dated, 5)
    battle = table.begin(dated, red, "50 levy", title="Ford fight")
    table.resolve(battle)
    table.post_losses(battle).update(shared=True)
    table.wait(dated, 5)
    return battle


def report(client, battle):
    return text_of(client.get(battle.url("report")))


def test_a_correction_says_what_would_change_and_keeps_the_past(owner, dated, fought):
    dated.reminders.create(day=dated.today + 57, text="Rent")
    asked = set_calendar(owner, dated, months=SHORTER)
    assert "Ford fight: from 30 Thaw 871 to 28 Thaw 871" in text_of(asked)
    assert "Rent: from 1 Seedtime 872 to 3 Seedtime 872" in text_of(asked)
    assert dated.months == OWN["months"]

    owner.post(reverse("edit_calendar", args=[dated.pk]), form_data(asked).dict())
    assert set_calendar(owner, dated, coin="marks").status_code == 302
    assert dated.months == SHORTER
    assert "30 Thaw 871" in report(owner, fought)
    assert "30 Thaw 871" in text_of(owner.get(dated.links.create().get_absolute_url()))
    assert dated.calendar.read("30 Thaw", dated.today) == fought.day
    assert dated.calendar.write(dated.calendar.read("28 Thaw 872", 1) + 1) == "1 Seedtime 872"

    assert "Rewrite them" in text_of(owner.get(reverse("edit_calendar", args=[dated.pk])))
    set_calendar(owner, dated, past="rewrite")
    assert "28 Thaw 871" in report(owner, fought)


def test_the_past_is_rewritten_if_the_referee_asks(owner, dated, fought):
    set_calendar(owner, dated, months=SHORTER, past="rewrite")
    assert "28 Thaw 871" in report(owner, fought)


def test_a_correction_that_moves_no_date_asks_nothing(owner, dated, fought):
    assert set_calendar(owner, dated, months=OWN["months"] + ", Frost 9").status_code == 302
    assert dated.past_calendars == []


def test_the_past_is_not_kept_where_a_date_would_name_two_days(owner, dated, fought):
    asked = set_calendar(owner, dated, today="29 Thaw 871", past="keep")
    assert "one date would then name two days" in text_of(asked)
    assert "30 Thaw 871" in report(owner, fought)
    set_calendar(owner, dated, today="29 Thaw 871", past="rewrite")
    assert "24 Thaw 871" in report(owner, fought)


def test_time_taken_back_past_a_correction_has_its_old_dates(owner, dated, fought):
    set_calendar(owner, dated, months=SHORTER, period="month", past="keep")
    assert "It is 30 Thaw 871 again" in war.take_time_back(owner, dated)
    set_calendar(owner, dated, coin="marks")
    days = [dated.calendar.write(day) for day in islice(paydays(dated), 3)]
    assert days == ["1 Seedtime 871", "1 Thaw 872", "1 Seedtime 872"]


def test_the_campaign_file_holds_all_of_it(owner, referee, dated, fought):
    typed = {"months": "Thaw 28 (29), Seedtime 31", "leap_every": "4", "past": "keep"}
    typed |= {"weekdays": "Sun, Moon", "weekday": "Sun", "period": "year", "next_payday": "+3"}
    set_calendar(owner, dated, **typed)
    copy = restore(write(dated), referee)
    copy.refresh_from_db()
    assert copy.calendar == dated.calendar
    assert copy.calendar.past
    assert list(islice(paydays(copy), 3)) == list(islice(paydays(dated), 3))


@pytest.mark.parametrize(
    ("stored", "months"),
    [
        ("Thaw 28 (29), Frost 30", [Month("Thaw 28", 29), Month("Frost", 30)]),
        ("Spring 90 Summer 90", [Month("Spring 90 Summer", 90)]),
        (
            "Yule 7, Eve 1, Frost 28",
            [Month("Yule", 7), Month("Eve", 1, 0, True), Month("Frost", 28)],
        ),
        ('"Thaw" 30; “Frost” 30', [Month('"Thaw"', 30), Month("“Frost”", 30)]),
    ],
)
def test_months_of_version_2_read_as_they_did(referee, stored, months):
    file = json.loads((Path(__file__).parents[2] / "battles/stored/version-2.json").read_bytes())
    file["campaign"] |= {"calendar_kind": "own", "months": stored}
    assert list(restore(json.dumps(file).encode(), referee).calendar.months) == months


def test_a_database_is_upgraded_in_the_same_way(campaign):
    war.settle(campaign, calendar_kind="own", months="Thaw 28 (29), Yule 7")
    import_module("campaign.migrations.0023_true_dates").upgrade(apps, None)
    campaign.refresh_from_db()
    assert campaign.calendar.months == (Month("Thaw 28", 29), Month("Yule", 7))


def test_months_that_read_the_same_stay_as_they_were_typed():
    assert spell_out_months("Thaw: 30\nFeast (1 day)") == "Thaw: 30\nFeast (1 day)"
