"""Orders for an army, and where a battle leaves it."""

import pytest

from campaign.models import Place
from tests import table
from tests.campaign.time.war import address, home, host, place, send, state, where
from tests.table import form_data, submit, text_of


def order(client, army, query="", **typed):
    return submit(client, address("march", army) + query, typed)


def test_a_new_name_makes_a_place_and_an_old_one_finds_it(owner, dated, red, blue):
    order(owner, red, to=" High  Ford ", days="4")
    order(owner, blue, to="high ford", days="0")
    assert (where(red), where(blue)) == (("Ash", "High Ford", 5), "High Ford")
    assert "→ High Ford, 4 days" in home(owner, dated)


def test_a_place_saved_with_a_double_space_is_still_found(owner, dated, red):
    lair = place(dated, "Wolf  Den", hidden=True)
    order(owner, red, to=lair.name, days="0")
    red.refresh_from_db()
    assert red.place == lair


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"to": "Elm"}, "Say how many days"),
        ({"to": "Elm", "days": "-1"}, "from 0 to 10,000"),
        ({"days": "3"}, "required"),
        ({"to": "Ash", "days": "3"}, "would change nothing"),
        ({"order": "halt"}, "Red is not on the march"),
    ],
)
def test_a_bad_order_changes_nothing(owner, dated, red, typed, message):
    before = state(dated)
    assert message in text_of(order(owner, red, **typed))
    assert (state(dated), Place.objects.count()) == (before, 1)


@pytest.mark.parametrize(
    ("query", "typed", "then"),
    [
        ("", {"to": "Elm", "days": "2"}, ("Ash", "Elm", 5)),
        ("?to=Elm", {"days": "2"}, ("Ash", "Elm", 5)),  # from the map
        ("", {"to": "Elm", "order": "halt"}, ("Ash", "Cedar", None)),
        ("", {"days": "soon", "order": "back"}, ("Ash", "Ash", 5)),
    ],
)
def test_the_second_referee_to_give_an_order_is_told(owner, dated, red, query, typed, then):
    send(red, "Birch", 9)
    table.wait(dated, 2)
    page, typed = address("march", red) + query, typed | {"reason": "Mine"}
    mine = form_data(owner.get(page)).dict() | typed
    order(owner, red, to="Cedar", days="6")
    refused = owner.post(page, mine)
    assert "Where it is now: → Cedar, 6 days" in text_of(refused)
    assert where(red) == ("Ash", "Cedar", 9)
    kept = form_data(refused).dict()
    assert all(kept[box] == mine[box] for box in ("to", "days", "reason"))
    owner.post(page, kept | typed)
    assert where(red) == then


def test_the_days_are_remembered_both_ways(owner, dated, red, blue):
    order(owner, red, to="Birch", days="4")
    assert form_data(owner.get(address("march", blue) + "?to=Ash"))["days"] == "4"
    order(owner, blue, to="Ash")
    assert where(blue) == ("Birch", "Ash", 5)
    order(owner, blue, to="Ash", days="6")
    assert "To Birch, 6 days" in text_of(owner.get(address("march", host(dated, "New", "Ash"))))


def test_a_roads_button_takes_its_own_days(owner, dated, red):
    for name, days in (("Birch", 4), ("Cedar", 9)):
        send(host(dated, name, "Ash"), name, days)
    order(owner, red, "?to=Cedar", road="Birch")
    assert where(red) == ("Ash", "Birch", 5)


@pytest.fixture
def marching(dated, red):
    """On Day 3, two days along a road of six."""
    send(red, "Birch", 6)
    table.wait(dated, 2)
    return red


def test_a_halted_army_waits_and_marches_on(owner, dated, marching):
    order(owner, marching, "?to=Elm", order="halt")
    table.wait(dated, 10)
    assert "Halted, 4 days from Birch" in home(owner, dated)
    order(owner, marching, order="on")
    assert where(marching) == ("Ash", "Birch", 17)


def test_turning_back_takes_as_long_as_it_has_marched(owner, dated, marching):
    order(owner, marching, order="back")
    assert where(marching) == ("Ash", "Ash", 5)
    table.wait(dated, 1)
    order(owner, marching, order="back")
    assert where(marching) == ("Ash", "Birch", 9)


@pytest.mark.parametrize("typed", [{"order": "halt"}, {"order": "back"}, {"to": "Ash", "days": 3}])
def test_an_army_that_has_not_left_simply_stays(owner, red, typed):
    send(red, "Birch", 6)
    order(owner, red, **typed)
    assert where(red) == "Ash"


def test_a_redirected_march_teaches_no_road(owner, dated, marching):
    order(owner, marching, to="Cedar", days="3")
    assert where(marching) == ("Ash", "Cedar", 6)
    assert "Say how many days" in text_of(order(owner, host(dated, "New", "Ash"), to="Cedar"))


def test_history_tells_where_an_army_has_been(owner, dated, marching, blue):
    for given in ("halt", "on", "back"):
        order(owner, marching, order=given)
    send(blue, "Cedar", 1)
    table.wait(dated, 7)
    told = text_of(owner.get(address("army_history", marching)))
    latest_first = [
        "Red reached Ash on Day 5",
        "Red turned back from the road to Birch, to Ash (2 days)",
        "Red went on from Ash to Birch (4 days)",
        "Red halted on the way from Ash to Birch",
        "Red marched from Ash to Birch (6 days)",
        "Red stood at Ash",
    ]
    assert sorted(latest_first, key=told.index) == latest_first
    assert "Blue" not in told
    assert "on Day 5, from Ash" not in told


def test_the_beaten_go_back_the_way_they_came(owner, dated, red, blue):
    send(red, "Birch", 3)
    table.wait(dated, 3)
    battle = table.begin(dated, red, blue, place="Birch")
    table.fight(battle, 1, 20)
    table.resolve(battle)
    submit(owner, battle.url("aftermath"))
    assert (where(red), where(blue)) == (("Birch", "Ash", 7), "Birch")
    battle.refresh_from_db()
    owner.post(battle.url("take_back"), {"revision": battle.revision})
    assert where(red) == "Birch"
