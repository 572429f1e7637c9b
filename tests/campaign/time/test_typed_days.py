"""One reader serves every box for a day, and reads back whatever the app writes."""

from datetime import date
from random import Random
from urllib.parse import urlencode

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from campaign.display.calendar import Calendar
from campaign.display.months import Month, read_months, write_months
from campaign.ledger.wounded import batches
from campaign.time.redating import keeping_the_past
from tests import factories, table
from tests.campaign.time import war
from tests.table import parsed, submit, text_of

WEEK = ("Moonday", "Týr’s Day", "Sun", "Restday")
OWN = Calendar(
    "own",
    read_months("Thaw 28 (29), Été 30, Sun’s End 1, Shieldmeet 0 (1), Frost 30"),
    leap_every=4,
    weekdays=WEEK,
)
TODAY = OWN.read("28 Frost 871", 0)


@pytest.fixture
def december(dated):
    war.settle(dated, calendar_kind="gregorian", day_offset=date(1066, 12, 28).toordinal() - 1)
    return dated


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("20 January", "20 January 1067"), ("+6", "3 January 1067"), ("2 May 1066", "2 May 1066")],
)
def test_a_reminder_is_for_a_day_to_come(owner, december, typed, meant):
    submit(owner, reverse("add", args=[december.pk, "reminders"]), {"text": "Rent", "day": typed})
    assert december.calendar.write(december.reminders.get().day) == meant


@pytest.mark.parametrize(("typed", "day"), [("20 January", 24), ("+6", 7)])
def test_a_recovery_is_on_a_day_to_come(owner, december, red, typed, day):
    cells = {f"wounded-{red.units.get().pk}": "5", "due": typed}
    assert submit(owner, red.get_absolute_url(), cells).status_code == 302
    assert f"{december.calendar.write(day)} 5 " in war.home(owner, december)
    assert len(batches(december)) == 1


@pytest.mark.parametrize(("typed", "day"), [("20 January", 24), ("+6", 7)])
def test_an_arrival_is_put_off_to_a_day_to_come(owner, december, red, typed, day):
    war.send(red, "Birch", 2)
    page = war.preview(owner, december, 3)
    box = parsed(page).find(".//ol[@class='due']//input[@type='text']")
    said = owner.get(f"{box.get('hx-get')}&{urlencode({box.get('name'): typed})}").text
    assert said.startswith(december.calendar.write(day))
    war.confirm(owner, page, {box.get("name"): typed})
    assert war.where(red) == ("Ash", "Birch", day)


@pytest.mark.parametrize(("typed", "day"), [("30 December", 3), ("-2", 9), ("9 January", 13)])
def test_a_change_is_dated_in_the_year_just_gone(owner, december, red, typed, day):
    table.wait(december, 10)
    posting = factories.change(red.units.get(), "recruit", 5, "Farmhands")
    submit(owner, war.address("change_day", posting), {"day": typed})
    posting.refresh_from_db()
    assert posting.day == day


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("20 jan", "20 January 1067: in 23 days"),
        ("yesterday", "27 December 1066: 1 day ago"),
        ("<b>", "That is not a day of this calendar. Write it like 28 December 1066, or +6."),
        ("", ""),
    ],
)
def test_a_box_says_what_it_understood(owner, december, typed, said):
    add = reverse("add", args=[december.pk, "reminders"])
    asks = parsed(owner.get(add)).find(".//input[@name='day']").get("hx-get")
    assert owner.get(f"{asks}&day={typed}").text.strip() == said


def test_a_refused_form_says_it_too(owner, december):
    page = submit(owner, reverse("add", args=[december.pk, "reminders"]), {"day": "+1"})
    assert "29 December 1066: in 1 day" in text_of(page)


@pytest.mark.parametrize(
    ("typed", "looking", "meant"),
    [
        ("3 ete", None, "3 Été 871"),
        ("3 E\u0301TE\u0301", None, "3 Été 871"),
        ("sun's end", None, "Sun’s End 871"),
        ("Sun`s End 870", None, "Sun’s End 870"),
        ("28 Frost", "ahead", "28 Frost 871"),
        ("29 Thaw", "ahead", "29 Thaw 872"),
        ("Shieldmeet", "ahead", "Shieldmeet 872"),
        ("+ 3 days", "back", "1 Thaw 872"),
        ("tomorrow", None, "29 Frost 871"),
    ],
)
def test_what_is_understood(typed, looking, meant):
    assert OWN.write(OWN.read(typed, TODAY, looking)) == meant


def test_a_leap_day_is_only_in_a_leap_year():
    with pytest.raises(ValidationError):
        OWN.read("29 Thaw 871", TODAY)
    assert OWN.write(OWN.read("29 Thaw", TODAY + 60, "ahead")) == "29 Thaw 876"
    assert [OWN.new_year(n + 1) - OWN.new_year(n) for n in (-4, -1, 0, 1, 4)] == [91, 89] * 2 + [91]


def test_accents_still_tell_two_months_apart():
    calendar = Calendar("own", read_months("Été 30, Ete 30"))
    assert [calendar.read(text, 0) for text in ("1 été", "1 ete")] == [0, 30]


def test_a_weekday_is_the_next_or_the_last_and_must_fit_its_date():
    for n in range(1, 5):
        assert OWN.read(OWN.weekday(TODAY + n), TODAY, "ahead") == TODAY + n
        assert OWN.read(OWN.weekday(TODAY + 1 - n), TODAY, "back") == TODAY + 1 - n
    with pytest.raises(ValidationError, match=f"28 Frost 871 falls on {OWN.weekday(TODAY)}, not"):
        OWN.read(f"{OWN.weekday(TODAY + 1)} 28 Frost", TODAY)


def test_gregorian_days_are_the_real_ones():
    calendar = Calendar("gregorian")
    for day in (1, *range(693_000, 694_500), *Random(1).sample(range(1, 3_652_060), 500)):
        real = date.fromordinal(day)
        assert calendar.write(day) == f"{real.day} {real:%B} {real.year}"
        assert calendar.read(real.isoformat(), 1) == day


NAMES = ["Thaw", "Thawing", "Été", "Ete", "Sun", "Sun’s End", "Month 1", "Month 12", "3rd Moon"]
NAMES += ["1st Feast", "The Long Night", "The 3 Kings", "Day of Ash", "Today", "霜月", "Festival"]


def some_months(draw, names):
    def month(name):
        days = draw.choice([0, 1, 1, 5, 7, 12, 28, 30, 90])
        return Month(name, days, draw.choice([0, 0, 1, 7]) or int(not days), draw.random() < 0.3)

    return (*map(month, names), Month("Frost", draw.randint(1, 40)))


def some_calendar(draw):
    """Perhaps corrected a few times, on days near the first."""
    kind = draw.choice(["plain", "gregorian", "own", "own", "own", "own"])
    names = draw.sample(NAMES, draw.randint(0, 8))
    calendar = Calendar(
        kind,
        some_months(draw, names),
        draw.choice(["", "AR", "A.D.", "Night", "of the 3rd Age, they say"]),
        draw.choice([0, -500, 400, 389_270, 3_652_000]),
        draw.choice([None, 2, 4, 100]),
        draw.choice([(), WEEK]),
        draw.randrange(4),
    )
    for today in sorted(draw.sample(range(-100, 100), draw.randint(0, 3))):
        now = calendar._replace(months=some_months(draw, names), past=())
        try:
            now = now._replace(offset=now.offset + now.read(calendar.write(today), today) - today)
        except ValidationError:
            continue
        now = now._replace(offset=now.offset + draw.choice([0, 0, 0, -3, 3, -400]))
        calendar = keeping_the_past(calendar, now, today) or calendar
    return calendar


@pytest.mark.parametrize("seed", range(60))
def test_every_date_that_is_written_reads_back_as_the_same_day(seed):
    draw = Random(seed)
    calendar = some_calendar(draw)
    assert read_months(write_months(calendar.months)) == calendar.months
    for day in (*range(-110, 110, 3), *draw.sample(range(-(10**6), 10**6), 10)):
        near = day + draw.randint(-200, 200)
        for text in (calendar.write(day), calendar.in_full(day)):
            assert calendar.read(text, near, draw.choice([None, "ahead", "back"])) == day, text
        short = calendar.write(day, near)
        assert calendar.read(short, near) == day, short
        assert calendar.read(short, near, "ahead" if day >= near else "back") == day, short
