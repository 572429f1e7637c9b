"""Units that join or leave on a day to come, and wages up to the day that they go."""

from fractions import Fraction

import pytest
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from campaign import ledger
from campaign.ledger.reversing import Reversal
from campaign.models import Payment
from campaign.roster import back_pay, purses
from tests import factories, table
from tests.campaign.time.war import (
    address,
    confirm,
    home,
    let_pass,
    lines,
    numbers,
    preview,
    purse,
    send,
    set_wage,
    settle,
    state,
    take_time_back,
    today,
)
from tests.table import parsed, submit, text_of, wait


@pytest.fixture(autouse=True)
def _funded(dated, red):
    """Red's hundred levy draw 700 a week."""
    set_wage(dated, 7)
    purses.pay(red.domain, 10_000)


def hire(client, army, day, **more):
    typed = {"type-new0": "Levy", "heads-new0": "10", "joins": day} | more
    return table.in_grid(client, army.units.earliest("pk"), typed)


def dismiss(client, army, **typed):
    return submit(client, address("change_unit", army.units.earliest("pk"), "dismiss"), typed)


def page(client, army):
    return text_of(client.get(army.get_absolute_url()))


def history(client, campaign):
    return text_of(client.get(reverse("history", args=[campaign.pk])))


def take_back(posting):
    return ledger.reverse(posting, agreed=Reversal(posting).token)


def test_a_unit_joins_on_its_day_and_is_paid_from_then(owner, dated, red):
    hire(owner, red, "Day 10", cost="5")
    assert (numbers(red), purse(red.domain)) == ([(100, 0)], 9995)
    assert "Levy will join on Day 10, with 10 heads" in page(owner, red)
    assert "archived unit" not in page(owner, red)
    assert "10 levy will join Red" in home(owner, dated)
    assert "levy due to join on Day 10" in history(owner, dated)
    before = state(dated)
    let_pass(owner, dated, 14)
    assert (numbers(red), purse(red.domain)) == ([(100, 0), (10, 0)], 9995 - 700 - 770)
    assert "To come" not in page(owner, red)
    take_time_back(owner, dated)
    assert state(dated) == before


def test_fewer_can_come_and_later(owner, dated, red):
    hire(owner, red, "Day 2")
    unit = red.units.latest("pk").pk
    let_pass(owner, dated, 2, {f"keep-muster-{unit}-2": None})
    assert numbers(red) == [(100, 0)]
    let_pass(owner, dated, 1, {f"muster-{unit}-4": "6"})
    assert numbers(red) == [(100, 0), (6, 0)]


@pytest.mark.parametrize(
    ("day", "more", "message"),
    [
        ("Day 2", {}, "still to come"),
        ("Day 9", {"wounded-new0": "2"}, "has none yet"),
        ("Day 9", {"type-new0": "", "heads-new0": ""}, "Add a unit in the last row"),
    ],
)
def test_a_joining_that_is_refused(owner, dated, red, day, more, message):
    wait(dated, 3)
    assert message in text_of(hire(owner, red, day, **more))
    assert red.units.count() == 1


def test_a_unit_leaves_on_its_day_with_its_back_pay(owner, dated, red):
    factories.correct(red.units.get(), 90, 10, due=12)
    dismiss(owner, red, day="Day 11")
    assert "Levy will leave on Day 11" in page(owner, red)
    before, shown = state(dated), preview(owner, dated, 21)
    assert lines(shown) == [
        f"{red.domain} pays its wages",
        "100 levy will leave Red, with back pay",
    ]
    assert "That leaves 9,000 gp" in text_of(shown)
    let_pass(owner, dated, 21)
    assert (numbers(red), purse(red.domain)) == ([], 9000)
    assert "−300 gp in back pay" in history(owner, dated)
    take_time_back(owner, dated)
    assert state(dated) == before


def test_those_who_leave_on_payday_are_paid_once(owner, dated, red):
    dismiss(owner, red, day="Day 8")
    let_pass(owner, dated, 7)
    assert purse(red.domain) == 9300


@pytest.mark.parametrize("plan", [hire, lambda client, army, day: dismiss(client, army, day=day)])
def test_taking_the_plan_back_takes_only_its_line_of_time(owner, dated, red, plan):
    before = state(dated)
    plan(owner, red, "Day 3")
    planned = dated.postings.latest("pk")
    wait(dated, 4)
    after = state(dated)
    undone = take_back(planned)
    assert (today(dated), numbers(red), state(dated)["purses"]) == (5, [(100, 0)], before["purses"])
    assert lines(preview(owner, dated, 1)) == []
    ledger.reverse(undone)
    assert state(dated) == after


@pytest.mark.parametrize(
    ("typed", "left", "paid"),
    [({}, [], 300), ({"heads": "10"}, [(90, 0)], 30), ({"pay": None}, [], 0)],
)
def test_dismissing_offers_wages_up_to_today(owner, dated, red, typed, left, paid):
    panel = address("change_unit", red.units.get(), "dismiss")
    assert "up to today" not in text_of(owner.get(panel))
    wait(dated, 3)
    assert "300 gp for all of them" in text_of(owner.get(panel))
    dismiss(owner, red, **typed)
    assert (numbers(red), purse(red.domain)) == (left, 10_000 - paid)
    take_back(dated.postings.latest("pk"))
    assert (numbers(red), purse(red.domain)) == ([(100, 0)], 10_000)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"heads": "101"}, "too few"),
        ({"day": "Day 2"}, "still to come"),
        ({"day": "Day 9", "heads": "5"}, "Only a whole unit"),
    ],
)
def test_a_dismissal_that_is_refused(owner, dated, red, typed, message):
    wait(dated, 3)
    before = state(dated)
    assert message in text_of(dismiss(owner, red, **typed))
    assert state(dated) == before


def test_the_grid_offers_it_too(owner, dated, red):
    wait(dated, 3)
    unit = red.units.get()
    table.in_grid(owner, unit, {"back_pay": "on"}, heads="-20", wounded="10")
    assert purse(red.domain) == 10_000 - 30
    table.in_grid(owner, unit, {"back_pay": "on", f"tick-{unit.pk}": "on", "do": "archive"})
    assert purse(red.domain) == 10_000 - 300


def test_back_pay_goes_by_the_months_own_length(dated):
    settle(dated, period_days=None, calendar_kind="own", months="Thaw 20, Frost 40")
    settle(dated, day=next(purses.paydays(dated)) + 5)
    assert back_pay.part_of_period(dated, dated.day) == Fraction(5, 40)
    assert [back_pay.earned(n, Fraction(1, 3)) for n in (100, Fraction(1, 2))] == [
        33,
        Fraction("0.17"),
    ]


def test_back_pay_counts_from_the_last_payday_when_the_next_is_put_off(dated):
    wait(dated, 9)
    last = Payment.objects.get(purpose="wages").day
    settle(dated, first_payday=last + 20, payday=last + 20)
    assert back_pay.part_of_period(dated, last + 5) == Fraction(1, 4)


def test_back_pay_before_the_very_first_payday(dated):
    settle(dated, day=4, first_payday=8)
    assert back_pay.part_of_period(dated, 4) == Fraction(3, 7)


def test_a_campaign_with_no_date_is_offered_none_of_it(owner, dated, red):
    settle(dated, day=None)
    told = page(owner, red) + text_of(owner.get(address("change_unit", red.units.get(), "split")))
    assert not [words for words in ("join on", "who leave", "Dismiss") if words in told]


def test_what_is_to_come_travels_in_the_campaign_file(owner, referee, dated, red):
    dated.reminders.create(day=2, text="Market day", every=3)
    purses.pay(red.domain, 5, told="A gift")
    hire(owner, red, "Day 9")
    dismiss(owner, red, day="Day 3")
    wait(dated, 4)
    copy = restore(write(dated), referee)
    assert write(copy) == write(dated)
    assert "10 levy will join Red" in lines(preview(owner, copy, 7))


@pytest.mark.parametrize(("box", "typed", "paid"), [("keep-{}", None, 700), ("{}", "4", 728)])
def test_wages_follow_those_who_really_join(owner, dated, red, box, typed, paid):
    hire(owner, red, "Day 3")
    changed = {box.format(f"muster-{red.units.latest('pk').pk}-3"): typed}
    assert f"It pays {paid} gp instead" in text_of(
        let_pass(owner, dated, 7, changed | {"refresh": ""})
    )
    let_pass(owner, dated, 7, changed)
    assert purse(red.domain) == 10_000 - paid


def test_those_who_stay_after_all_are_paid(owner, dated, red):
    dismiss(owner, red, day="Day 3")
    staying = {f"keep-muster-{red.units.get().pk}-3": None}
    told = text_of(let_pass(owner, dated, 14, staying | {"refresh": ""}))
    assert f"on Day 15, {red.domain} pays its wages: 700 gp. That leaves 8,600 gp" in told
    let_pass(owner, dated, 14, staying)
    assert (numbers(red), purse(red.domain)) == ([(100, 0)], 8600)


def test_those_who_stay_are_not_paid_beyond_a_stop(owner, dated, red, blue):
    dismiss(owner, red, day="Day 3")
    send(blue, "Ash", 9)
    page, staying = preview(owner, dated, 14), {f"keep-muster-{red.units.get().pk}-3": None}
    assert "meet at Ash" not in text_of(page)
    page = confirm(owner, page, staying)
    assert "armies meet otherwise" in text_of(page)
    (stop, *_) = parsed(page).iterfind(".//*[@name='stop']")
    confirm(owner, page, {"stop": stop.get("value")})
    assert (today(dated), purse(red.domain)) == (10, 9300)


def test_a_unit_that_went_early_and_is_restored_stays(owner, dated, red):
    dismiss(owner, red, day="Day 5")
    dismiss(owner, red, day="")
    table.archive(owner, "units", red.units.get(), "restore")
    wait(dated, 6)
    assert (numbers(red), purse(red.domain)) == ([(100, 0)], 10_000)


@pytest.mark.parametrize(
    ("merged", "warning"),
    [
        ("earliest", "Levy is due to leave, but would then stay."),
        ("latest", "Levy is due to leave on Day 5, and all of them would then go."),
    ],
)
def test_a_merge_asks_before_it_changes_who_leaves(owner, dated, red, merged, warning):
    factories.unit_of(red, 50, "Levy", name="Others")
    dismiss(owner, red, day="Day 5")
    panel = address("change_unit", getattr(red.units, merged)("pk"), "merge")
    asked = submit(owner, panel)
    assert (warning in text_of(asked), numbers(red)) == (True, [(100, 0), (50, 0)])
    table.confirm(owner, panel, asked)
    assert numbers(red) == [(150, 0)]


def test_the_pages_say_what_is_really_to_come(owner, dated, red):
    hire(owner, red, "Day 3")
    assert "10 levy, yet to join Red" in page(owner, red.units.latest("pk"))
    table.archive(owner, "armies", red)
    wait(dated, 5)
    assert "To come" not in page(owner, red)
    table.archive(owner, "armies", red, "restore")
    assert "Levy will join on Day 7" in page(owner, red)


def test_the_preview_says_that_those_who_leave_have_losses_to_come(owner, dated, red, blue):
    dismiss(owner, red, day="Day 3")
    table.begin(dated, red, blue)
    assert lines(preview(owner, dated, 2)) == [
        "100 levy will leave Red before its losses in a battle are posted, with back pay"
    ]
