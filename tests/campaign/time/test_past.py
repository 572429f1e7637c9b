"""Where everyone was on a day that has passed."""

from campaign import ledger
from campaign.places import marches
from campaign.places.replay import Moment, Replay
from tests import table
from tests.campaign.time.war import send


def position(army, day):
    army.campaign.refresh_from_db()
    shown = Replay(army.campaign).scene(Moment(day)).armies
    return next(each.position for each in shown if each.pk == army.pk)


def point(army, day):
    return position(army, day).point(day)


def test_each_day_is_as_it_was_when_it_ended(dated, red):
    seen = {}
    orders = {
        1: lambda: send(red, "Birch", 4),
        3: lambda: marches.halt(red),
        4: lambda: marches.march_on(red),
        7: lambda: send(red, "Cedar", 5),
        9: lambda: marches.turn_back(red),
    }
    for day in range(1, 14):
        orders.get(day, lambda: None)()
        red.refresh_from_db()
        seen[day] = red.position.point(day)
        table.wait(dated, 1)
    assert {day: point(red, day) for day in seen} == seen
    assert len(set(seen.values())) > 5


def test_an_arrival_is_on_its_own_day_and_not_when_the_time_ended(dated, red):
    send(red, "Birch", 2)
    table.wait(dated, 9)
    assert [bool(position(red, day).destination_id) for day in (2, 3)] == [True, False]


def test_a_march_that_is_taken_back_was_never_made(dated, red):
    home = point(red, 1)
    order = send(red, "Birch", 9)
    table.wait(dated, 4)
    ledger.reverse(order)
    assert point(red, 3) == home
