"""A calendar is only a way to write days."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from campaign.display.calendar import Calendar
from campaign.display.months import Month, read_months
from campaign.roster.purses import paydays
from tests import factories, table
from tests.campaign.time.war import address, edit, home, send, settle, state, today
from tests.table import submit, text_of

MONTHS = "Thaw 30, Seedtime 31, Midsummer 1"
OWN = {"calendar_kind": "own", "months": MONTHS, "today": "29 Seedtime 871", "era": "AR"}
GREGORIAN = {"calendar_kind": "gregorian", "today": "27 February 2024"}


def set_calendar(client, campaign, **typed):
    page = submit(client, reverse("edit_calendar", args=[campaign.pk]), typed)
    campaign.refresh_from_db()
    return page


def next_days(campaign):
    return [campaign.calendar.write(campaign.day + n) for n in (0, 2, 3, 4)]


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        ({"today": "day 37"}, ["Day 37", "Day 39", "Day 40", "Day 41"]),
        (GREGORIAN, ["27 February 2024", "29 February 2024", "1 March 2024", "2 March 2024"]),
        (OWN, ["29 Seedtime 871 AR", "31 Seedtime 871 AR", "Midsummer 871 AR", "1 Thaw 872 AR"]),
    ],
)
def test_each_calendar_names_the_days(owner, campaign, typed, days):
    assert set_calendar(owner, campaign, **typed).status_code == 302
    assert next_days(campaign) == days
    assert days[0] in home(owner, campaign)


@pytest.mark.parametrize(
    "text",
    [
        "Thaw 30,Seedtime 31,,Midsummer 1,",
        " Thaw\t30\r\n\r\nSeedtime   31\r\nMidsummer 1\r\n",
        "Thaw: 30; Seedtime - 31; Midsummer = 1",
        "Thaw (30 days), Seedtime (31 Days), Midsummer (1 day)",
        "Thaw – 30, Seedtime—31, Midsummer 1…",
        "1. Thaw 30\n2) Seedtime 31\n- Midsummer 1.",
    ],
)
def test_a_messy_list_of_months_is_read(text):
    assert read_months(text) == (
        Month("Thaw", 30),
        Month("Seedtime", 31),
        Month("Midsummer", 1, festival=True),
    )


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"months": ""}, "List the months"),
        ({"months": "Thaw, Seedtime 31"}, "Give “Thaw” a name and from 1 to 1,000 days"),
        ({"months": "Thaw 0"}, "from 1 to 1,000 days"),
        ({"months": "Thaw 1001"}, "from 1 to 1,000 days"),
        ({"months": "Thaw 30, thaw 31"}, "each with a name of its own"),
        ({"months": ",".join(f"M{n} 5" for n in range(101))}, "at most 100 months"),
        ({"months": MONTHS + "," * 9000}, "at most 8000 characters"),
        ({"today": "32 Seedtime 871"}, "not a day of this calendar"),
        ({"today": "3 Smarch 871"}, "not a day of this calendar"),
        ({"today": "1 Thaw 999999999"}, "not a day of this calendar"),
        ({"today": "Day 5"}, "not a day of this calendar"),
        (GREGORIAN | {"months": "", "today": "29 February 2023"}, "not a day of this"),
        ({"calendar_kind": "plain", "months": "", "today": "soon"}, "Write it like Day 1"),
        ({"calendar_kind": "plain"}, "choose “Your own months”"),
        ({"calendar_kind": "plain", "today": "Day 1"}, "choose “Your own months”"),
        ({"next_payday": "whenever"}, "not a day of this calendar"),
        ({"recovery_days": "0"}, "Type a whole number from 1"),
    ],
)
def test_a_bad_calendar_is_refused_and_kept_in_its_boxes(owner, campaign, typed, message):
    page = set_calendar(owner, campaign, **OWN | typed)
    assert message in text_of(page)
    assert typed.items() <= {k: v.strip() for k, v in table.form_data(page).items()}.items()
    assert (campaign.day, campaign.calendar_kind) == (None, "plain")


@pytest.mark.parametrize(
    "text", ["12 Seedtime", "the 12th of seedtime, 871", "Seed 12", "Seedtime 12th, 871 ar"]
)
def test_a_day_can_be_typed_in_many_ways(text):
    calendar = Calendar("own", read_months(MONTHS), "AR")
    assert calendar.write(calendar.read(text, 871 * 62)) == "12 Seedtime 871 AR"


def test_a_name_cut_too_short_is_not_guessed():
    with pytest.raises(ValidationError):
        Calendar("gregorian").read("3 Ju 1066", 1)


ODD_MONTHS = "Month 1 30, Month 2 30, Month 12 9, 3rd Moon 28, The Long Night 1, Sun 5, Sun’s End 1"


@given(
    calendar=st.sampled_from(
        [
            Calendar(offset=36),
            Calendar("gregorian", era="A.D.", offset=389_270),
            Calendar("own", read_months(MONTHS), "of the 3rd Age, they say"),
            Calendar("own", read_months(ODD_MONTHS), offset=500),
        ]
    ),
    days=st.lists(st.integers(-2000, 200_000), min_size=10),
)
def test_whatever_is_written_can_be_read(calendar, days):
    for day in days:
        assert calendar.read(calendar.write(day), 1) == day
        assert calendar.read(calendar.write(day, day), day) == day


def test_changing_the_calendar_moves_no_event(owner, dated, red):
    factories.correct(red.units.get(), 90, 10)
    dated.reminders.create(day=9, text="The herald comes")
    send(red, "Birch", 9)
    table.wait(dated, 4)
    before, days = state(dated), list(dated.postings.values_list("pk", "day"))
    for typed, arrival in (
        (OWN, "2 Thaw 872 AR"),
        ({"era": "PR"}, "2 Thaw 872 PR"),
        (GREGORIAN | {"era": ""}, "3 March"),
        ({"calendar_kind": "plain", "today": "100"}, "Day 105"),
    ):
        assert set_calendar(owner, dated, **typed).status_code == 302
        assert f"{arrival} Red will reach Birch" in home(owner, dated)
        assert (state(dated), next(paydays(dated))) == (before, 8)
        assert list(dated.postings.values_list("pk", "day")) == days


def test_a_year_that_is_left_out_stays_as_it_was(owner, campaign):
    set_calendar(owner, campaign, **OWN)
    set_calendar(owner, campaign, today="3 Thaw", months=MONTHS + ", Frost 40")
    assert next_days(campaign)[0] == "3 Thaw 871 AR"


def test_a_calendar_form_left_open_does_not_turn_the_date_back(owner, dated):
    page = reverse("edit_calendar", args=[dated.pk])
    opened = table.form_data(owner.get(page)).dict()
    table.wait(dated, 7)
    owner.post(page, opened | {"coin": "marks"})
    assert (today(dated), next_days(dated)[0], dated.coin) == (8, "Day 8", "marks")


def test_the_pay_period_is_one_choice(owner, campaign):
    for typed, word, days in (
        ({"period": "week"}, "week", 7),
        ({"period": "days", "period_days": "9"}, "period of 9 days", 9),
        ({"coin": "marks"}, "period of 9 days", 9),
        ({"period": "fortnight"}, "fortnight", 14),
        ({"period": "week", "weekdays": "Sun Moon Star", "weekday": "Sun"}, "week", 3),
        ({"period": "month"}, "month", None),
    ):
        assert set_calendar(owner, campaign, **typed).status_code == 302
        assert (campaign.period, campaign.period_days) == (word, days)
    assert "Select a valid choice" in text_of(set_calendar(owner, campaign, period="2 weeks"))


@pytest.mark.parametrize(
    ("word", "days", "said"), [("2 weeks", None, "monthly"), ("year", 365, "every 365 days")]
)
def test_a_period_that_was_typed_stays_until_another_is_chosen(owner, dated, word, days, said):
    settle(dated, period=word, period_days=days)
    page = owner.get(reverse("edit_calendar", args=[dated.pk]))
    assert f"“{word}”, paid {said}" in text_of(page)
    set_calendar(owner, dated, coin="marks")
    assert (dated.coin, dated.period, dated.period_days) == ("marks", word, days)
    assert not dated.paid_yearly


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"today": "Day 30"}, ["Day 31", "Day 61"]),
        (GREGORIAN, ["1 March 2024", "1 April 2024"]),
        (OWN, ["1 Thaw 872 AR", "1 Seedtime 872 AR"]),
        ({"period_days": "10", "next_payday": "Day 4"}, ["Day 4", "Day 14"]),
        ({"period": "week", "next_payday": "+20"}, ["Day 21", "Day 28"]),
        (OWN | {"period": "year"}, ["1 Thaw 872 AR", "1 Thaw 873 AR"]),
        (
            OWN | {"period": "year", "next_payday": "5 Seed"},
            ["5 Seedtime 872 AR", "5 Seedtime 873 AR"],
        ),
        (OWN | {"next_payday": "15 Thaw"}, ["15 Thaw 872 AR", "15 Seedtime 872 AR"]),
        (OWN | {"next_payday": "1 Seedtime"}, ["1 Seedtime 872 AR", "1 Thaw 873 AR"]),
        (
            GREGORIAN | {"next_payday": "31 March"},
            ["31 March 2024", "30 April 2024", "31 May 2024"],
        ),
        (OWN | {"months": "Seedtime 31, Yulefest 7, Frost 28"}, ["1 Frost 871 AR"]),
        (OWN | {"months": "Seedtime 31, Yule 12 (festival), Frost 28"}, ["1 Frost 871 AR"]),
    ],
)
def test_paydays(owner, campaign, typed, expected):
    set_calendar(owner, campaign, **typed)
    days = paydays(campaign)
    assert [campaign.calendar.write(next(days)) for _ in expected] == expected


def in_order(text, *words):
    return sorted(words, key=text.index) == list(words)


def test_history_follows_a_postings_corrected_day(owner, dated, red):
    first = factories.change(red.units.get(), "recruit", 5, "Farmhands")
    table.wait(dated, 9)
    second = factories.change(red.units.get(), "recruit", 7, "Sailors")
    history = address("army_history", red)
    assert in_order(text_of(owner.get(history)), "Sailors", "Farmhands")
    assert "not a day" in text_of(submit(owner, address("change_day", first), {"day": "soon"}))
    submit(owner, address("change_day", first), {"day": "Day 6"})
    submit(owner, address("change_day", second), {"day": "3"})
    assert in_order(text_of(owner.get(history)), "Day 6", "Farmhands", "Day 3", "Sailors")


def test_the_day_of_time_passing_cannot_be_corrected(owner, dated):
    assert owner.get(address("change_day", table.wait(dated, 3))).status_code == 404


def test_a_session_has_today_until_it_is_corrected(owner, dated):
    table.wait(dated, 4)
    submit(owner, reverse("add", args=[dated.pk, "sessions"]))
    assert dated.sessions.get().day == 5
    edit(owner, "sessions", dated.sessions.get(), day="Day 2")
    assert "In the world: Day 2" in text_of(owner.get(reverse("sessions", args=[dated.pk])))
    assert today(dated) == 5


def test_the_chronicle_and_history_follow_a_battles_corrected_day(owner, client, dated, red):
    for title in ("Ford fight", "Hill fight"):
        table.wait(dated, 5)
        battle = table.begin(dated, red, "50 levy", title=title)
        table.resolve(battle)
        table.post_losses(battle).update(shared=True)
    newest_first = [
        dated.links.create().get_absolute_url(),
        reverse("battles", args=[dated.pk]),
        reverse("history", args=[dated.pk]),
    ]
    export = reverse("export_chronicle", args=[dated.pk]) + "?download"
    for order in (("Hill fight", "Ford fight"), ("Ford fight", "Hill fight")):
        assert all(in_order(text_of(owner.get(page)), *order) for page in newest_first)
        assert in_order(owner.get(export).text, *order[::-1])
        submit(owner, battle.url("words"), {"day": "Day 2"})
    assert dated.postings.get(battle=battle.slug).day == 2
    assert "Day 2" in text_of(owner.get(battle.url("report")))
