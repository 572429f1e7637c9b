"""Letting time pass: the preview, its lines, meetings, and taking it back."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign.places import marches
from campaign.roster import purses
from tests import factories, table
from tests.campaign.time.war import (
    address,
    confirm,
    host,
    let_pass,
    lines,
    numbers,
    place,
    preview,
    purse,
    send,
    set_wage,
    state,
    take_time_back,
    today,
    where,
)
from tests.table import form_data, rolled_back, submit, text_of


@pytest.fixture
def week(dated, red):
    """One of each thing falls due by Day 8. This gives their boxes' names."""
    set_wage(dated, 2)
    place(dated, "Mill", domain=red.domain, income=50)
    purses.pay(red.domain, 1000)
    send(red, "Birch", 3)
    factories.correct(unit := red.units.get(), 90, 10, due=6)
    reminder = dated.reminders.create(day=3, text="The <b>herald</b> comes")
    return {
        "reminder": f"reminder-{reminder.pk}-3",
        "arrival": f"arrival-{red.pk}-4",
        "recovery": f"recovery-{unit.pk}-6",
        "income": f"income-{red.domain_id}-8",
        "wages": f"wages-{red.domain_id}-8",
    }


def test_the_preview_is_in_date_order_and_changes_nothing(owner, dated, red, week):
    before = state(dated)
    assert lines(preview(owner, dated, 7)) == [
        "The <b>herald</b> comes",
        "Red will reach Birch",
        "10 levy fit again, in Red",
        f"{red.domain} takes its income",
        f"{red.domain} pays its wages",
    ]
    assert state(dated) == before


def test_one_click_posts_it_all_and_one_takes_it_back(owner, dated, red, week):
    before = state(dated)
    assert "It is now Day 8." in text_of(let_pass(owner, dated, 7))
    assert (where(red), numbers(red), purse(red.domain)) == ("Birch", [(100, 0)], 850)
    after = state(dated)
    assert "It is Day 1 again." in take_time_back(owner, dated)
    assert state(dated) == before
    submit(owner, address("take_back_posting", dated.postings.latest("pk")))
    assert state(dated) == after
    assert "It is Day 1 again." in take_time_back(owner, dated)


def test_until_the_next_thing_stops_at_each(owner, dated, week):
    stops = []
    for _ in range(5):
        let_pass(owner, dated, "next")
        stops.append(today(dated))
    assert stops == [3, 4, 6, 8, 15]


@pytest.mark.parametrize(
    ("days", "message"),
    [("next", "Nothing is due"), *((bad, "from 1 to 1,000") for bad in (0, -1, 1001, "x", ""))],
)
def test_a_span_that_cannot_pass(owner, dated, days, message):
    assert message in text_of(preview(owner, dated, days))
    assert today(dated) == 1


def test_lines_can_be_changed(owner, dated, red, week):
    typed = {"arrival": "Day 2", "recovery": "4", "income": "1,000", "wages": "0.5"}
    let_pass(owner, dated, 7, {week[kind]: value for kind, value in typed.items()})
    assert (where(red), numbers(red), purse(red.domain)) == ("Birch", [(94, 6)], 1999.5)
    assert "Red reached Birch on Day 2" in text_of(owner.get(address("army_history", red)))
    assert lines(preview(owner, dated, 1)) == ["6 levy fit again, in Red"]


def test_an_arrival_can_be_put_off_past_the_end(owner, dated, red, week):
    let_pass(owner, dated, 7, {week["arrival"]: "Day 12"})
    assert where(red) == ("Ash", "Birch", 12)
    assert "will now reach Birch on Day 12" in text_of(owner.get(address("army_history", red)))
    take_time_back(owner, dated)
    assert where(red) == ("Ash", "Birch", 4)


def test_unticked_money_is_skipped_and_the_rest_comes_up_again(owner, dated, red, week):
    before = state(dated)
    let_pass(owner, dated, 7, {f"keep-{key}": None for key in week.values()})
    assert state(dated) == before | {"day": 8}
    assert len(lines(preview(owner, dated, 1))) == 3
    let_pass(owner, dated, 1)
    assert (where(red), numbers(red), purse(red.domain)) == ("Birch", [(100, 0)], 1000)


def test_an_overdue_reminder_falls_due_tomorrow(owner, dated):
    reminder = dated.reminders.create(day=3, text="The herald comes")
    let_pass(owner, dated, 7, {f"keep-reminder-{reminder.pk}-3": None})
    told = text_of(preview(owner, dated, 7))
    assert ("Day 9" in told, "Day 3" in told) == (True, False)
    let_pass(owner, dated, "next")
    assert (today(dated), dated.reminders.get().done) == (9, True)


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        ("arrival", "Day 1", "still to come"),
        ("arrival", "Tuesday", "not a day of this calendar"),
        ("recovery", "11", "from 0 to 10"),
        ("wages", "-5", "Type a number from 0"),
        ("income", "lots", "Type a number from 0"),
    ],
)
def test_a_bad_line_passes_no_time_and_keeps_the_form(owner, dated, week, kind, typed, message):
    before, unticked = state(dated), f"keep-{week['reminder']}"
    page = let_pass(owner, dated, 7, {week[kind]: typed, unticked: None})
    assert message in text_of(page)
    assert (form_data(page)[week[kind]], unticked in form_data(page)) == (typed, False)
    assert state(dated) == before


def test_a_second_referees_stale_week_passes_no_more(owner, dated, red, week):
    first, second = preview(owner, dated, 7), preview(owner, dated, 7)
    confirm(owner, first)
    assert "It is already Day 8" in text_of(confirm(owner, second))
    assert "saved already" in text_of(confirm(owner, first))
    assert (today(dated), purse(red.domain)) == (8, 850)


def test_a_preview_that_is_out_of_date_is_shown_afresh(owner, dated, red, week):
    page = preview(owner, dated, 7)
    factories.change(red.units.get(), "recruit", 50)
    page = confirm(owner, page)
    assert ("has changed since" in text_of(page), today(dated)) == (True, 1)
    confirm(owner, page)
    assert (today(dated), purse(red.domain)) == (8, 750)


def test_an_earlier_week_waits_for_the_later_one(owner, dated):
    first = table.wait(dated, 7)
    table.wait(dated, 7)
    page = owner.post(address("take_time_back", first), follow=True)
    assert ("Take both back" in text_of(page), today(dated)) == (True, 15)


@pytest.mark.parametrize("order", [marches.halt, marches.turn_back, lambda a: send(a, "Elm", 2)])
def test_a_week_is_not_taken_from_under_an_order_given_since(owner, dated, red, order):
    send(red, "Birch", 10)
    before = state(dated)
    table.wait(dated, 7)
    given = order(red)
    assert "would be taken back too: Marched" in take_time_back(owner, dated)
    assert today(dated) == 8
    submit(owner, address("take_back_posting", given))
    take_time_back(owner, dated)
    assert state(dated) == before


def meetings(client, campaign, days):
    return [line for line in lines(preview(client, campaign, days)) if " meet " in line]


def stop(client, campaign, days, then="", typed=None):
    page = preview(client, campaign, days)
    line = next(n for n, text in enumerate(lines(page)) if " meet " in text)
    return confirm(client, page, {"stop": f"{line}{then}"} | (typed or {}))


def sides(page):
    data = form_data(page)
    return [list(map(int, data.getlist(f"{side}-armies"))) for side in "ab"]


def test_a_meeting_at_a_place_leads_to_a_battle_that_is_filled_in(owner, dated, red, blue):
    send(red, "Birch", 3)
    dated.reminders.create(day=6, text="Later")
    assert meetings(owner, dated, 2) == []
    assert meetings(owner, dated, 7) == ["Red and Blue meet at Birch"]
    page = stop(owner, dated, 7, " and fight")
    assert (today(dated), where(red), dated.reminders.get().done) == (4, "Birch", False)
    assert (sides(page), form_data(page)["place"]) == ([[red.pk], [blue.pk]], "Birch")
    assert meetings(owner, dated, 7) == []
    owner.post(reverse("set_up", args=[dated.pk]), dict(form_data(page).lists()))
    assert dated.battles.values_list("site__name", "day").get() == ("Birch", 4)


def test_the_owner_of_a_place_defends_it_though_it_came_last(owner, dated, red):
    late = host(dated, "Late", "Birch")
    place(dated, "Keep", domain=late.domain)
    send(red, "Keep")
    send(late, "Keep", 2)
    assert sides(stop(owner, dated, 7, " and fight")) == [[red.pk], [late.pk]]


def test_armies_meet_head_on(owner, dated, red, blue):
    send(red, "Birch", 6)
    send(blue, "Ash", 6)
    assert meetings(owner, dated, 7) == ["Red and Blue meet between Ash and Birch"]
    page = stop(owner, dated, 7, " and fight")
    assert (today(dated), sides(page)) == (4, [[red.pk], [blue.pk]])
    assert (where(red), meetings(owner, dated, 7)) == (("Ash", "Birch", 7), [])


def test_armies_that_stop_on_a_road_of_one_day_do_not_pass_each_other(owner, dated, red, blue):
    send(red, "Birch", 1)
    send(blue, "Ash", 1)
    stop(owner, dated, 7)
    assert (today(dated), where(red)[:2], where(blue)[:2]) == (
        2,
        ("Ash", "Birch"),
        ("Birch", "Ash"),
    )


@pytest.mark.parametrize(("halted", "day"), [(False, 5), (True, 4)])
def test_one_army_overtakes_another(owner, dated, red, halted, day):
    send(red, "Birch", 10)
    table.wait(dated, 2)
    if halted:
        marches.halt(red)
    send(host(dated, "Riders", "Ash"), "Birch", 5)
    assert "It is now" in text_of(stop(owner, dated, 5))
    assert today(dated) == day


def test_armies_that_end_a_road_together_meet_once(owner, dated, red):
    send(red, "Birch", 6)
    table.wait(dated, 2)
    send(host(dated, "Riders", "Ash"), "Birch", 4)
    assert meetings(owner, dated, 9) == ["Red and Riders meet at Birch"]


def test_one_domains_armies_and_those_on_other_roads_do_not_meet(owner, dated, red, blue):
    send(red, "Birch", 6)
    send(host(dated, "Friends", "Birch", domain=red.domain), "Ash", 6)
    send(host(dated, "More friends", "Elm", domain=red.domain), "Ash", 2)
    send(blue, "Cedar", 6)
    assert meetings(owner, dated, 30) == []


@pytest.mark.parametrize(("typed", "ends"), [("Day 2", "Elm"), ("Day 20", ("Cedar", "Elm", 20))])
def test_stopping_keeps_a_changed_arrival(owner, dated, red, blue, typed, ends):
    send(red, "Birch", 3)
    send(third := host(dated, "Green", "Cedar"), "Elm", 6)
    stop(owner, dated, 7, typed={f"arrival-{third.pk}-7": typed})
    assert (today(dated), where(third)) == (4, ends)


def test_a_years_queries_do_not_grow_with_the_armies(owner, dated):
    set_wage(dated, 1)
    preview(owner, dated, 1)  # the first request renews the login
    send(host(dated, "Watch"), "Ash")  # so that both sizes have a meeting at a place
    counts = []
    for more in (4, 8):
        for n in range(more):
            army = host(dated, f"Army {more}{n}", "Ash" if n % 2 else "Birch")
            purses.pay(army.domain, 100)
            factories.correct(army.units.get(), 90, 10)
            send(army, "Birch" if n % 2 else "Ash", 3 + n)
        with rolled_back(), CaptureQueriesContext(connection) as queries:
            assert "It is now Day 366" in text_of(let_pass(owner, dated, 365))
            # SQLite takes a long list of rows in several parts.
            counts.append(sum(not each["sql"].startswith("INSERT") for each in queries))
    assert counts[0] == counts[1] > 0
