"""Armies on the road: routes, new orders, meetings, and battles between two places."""

from fractions import Fraction

import pytest
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from campaign import links
from campaign.models import Army, Place, Road
from campaign.places import marches
from tests import factories, table
from tests.battles.test_aftermath import decided
from tests.campaign.test_taking_back import take_back, take_back_with
from tests.campaign.time import war
from tests.campaign.time.war import address, host, send, where
from tests.secrecy.scenes import put, read
from tests.table import form_data, submit, text_of, wait


@pytest.fixture
def red(campaign):
    war.settle(campaign, day=1)
    return host(campaign, "Red", "Ash")


def point(army):
    army = Army.objects.get(pk=army.pk)
    shares = army.position.point(army.campaign.day)
    return {Place.objects.get(pk=pk).name: share for pk, share in shares}


def route(client, army, *places, days):
    boxes = dict(zip(("to", "to2", "to3"), places, strict=False))
    return submit(client, address("march", army), boxes | {"days": days})


def coming(client, campaign, days):
    return war.lines(war.preview(client, campaign, days))


def test_a_new_goal_after_turning_back_starts_where_it_is(owner, campaign, red):
    blue = host(campaign, "Blue", "Oak")
    send(red, "Elm", 10)
    wait(campaign, 6)
    marches.turn_back(red)
    wait(campaign, 2)
    send(red, "Oak", 5)
    send(blue, "Elm", 5)
    assert point(red) == {"Ash": Fraction(3, 5), "Elm": Fraction(2, 5)}
    assert [line for line in coming(owner, campaign, 9) if "meet" in line] == []
    wait(campaign, 1)
    marches.turn_back(red)
    assert where(red)[1:] == ("Ash", 15)


@pytest.mark.parametrize("out", [0, 2])
def test_turning_back_twice_resumes_the_march(owner, campaign, red, out):
    """Even after a change of goal on the road, where the start of the leg is nearest elsewhere."""
    send(red, "Elm", 10)
    wait(campaign, 6)
    route(owner, red, "Oak", "Yew", days="8 3")
    wait(campaign, out + 1)
    marches.turn_back(red)
    wait(campaign, 1)
    before = point(red)
    take_back(owner, marches.turn_back(red))
    marches.turn_back(red)
    assert (point(red), where(red)[1:]) == (before, ("Oak", 15 + 2))
    history = text_of(owner.get(address("army_history", red)))
    assert "left the way back to Ash, for Oak (" in history
    assert coming(owner, campaign, 30)[-1] == "Red will reach Yew"


class TestARoute:
    def test_each_leg_has_its_days(self, owner, campaign, red):
        route(owner, red, "Elm", "Oak", "Yew", days="3 4 2")
        assert coming(owner, campaign, 30) == [
            "Red will reach Elm, and go on",
            "Red will reach Oak, and go on",
            "Red will reach Yew",
        ]
        week = wait(campaign, 8)
        assert where(red) == ("Oak", "Yew", 10)
        history = text_of(owner.get(address("army_history", red)))
        assert "marched from Ash to Elm (3 days), then to Oak and Yew" in history
        assert "reached Elm on Day 4, from Ash, and went on to Oak" in history
        take_back(owner, week)
        assert where(red) == ("Ash", "Elm", 4)

    def test_taking_it_back_takes_each_arrival(self, owner, campaign, red):
        route(owner, red, "Elm", "Oak", days="3 4")
        march = campaign.postings.latest("pk")
        wait(campaign, 9)
        take_back_with(owner, march, "reached Oak")
        assert (where(red), war.today(campaign)) == ("Ash", 10)
        take_back(owner, campaign.postings.latest("pk"))
        assert where(red) == "Oak"

    @pytest.mark.parametrize(
        ("places", "days", "refusal"),
        [
            (("Elm", "elm"), "3 4", "It is at elm by then"),
            (("Elm", "Oak"), "3", "how many days it takes to reach Oak"),
            (("Elm", "Oak"), "0 4", "how many days it takes to reach Elm"),
        ],
    )
    def test_a_bad_one_changes_nothing(self, owner, red, places, days, refusal):
        assert refusal in text_of(route(owner, red, *places, days=days))
        assert (where(red), Place.objects.count()) == ("Ash", 1)

    def test_each_stop_can_bring_a_meeting(self, owner, campaign, red):
        blue = host(campaign, "Blue", "Elm")
        route(owner, red, "Elm", "Oak", days="3 4")
        page = war.preview(owner, campaign, 9)
        set_up = war.confirm(owner, page, {"stop": "1 and fight"})
        assert (war.today(campaign), point(red)) == (4, {"Elm": 1})
        ticked = form_data(set_up)
        assert (ticked["a-armies"], ticked["b-armies"]) == (str(red.pk), str(blue.pk))

    def test_a_late_leg_holds_up_the_next(self, owner, campaign, red):
        route(owner, red, "Elm", "Oak", days="3 4")
        war.let_pass(owner, campaign, 8, {f"arrival-{red.pk}-4": "Day 6"})
        assert where(red) == ("Elm", "Oak", 10)

    def test_it_survives_the_campaign_file(self, owner, referee, campaign, red):
        send(red, "Fir", 4)
        wait(campaign, 1)
        route(owner, red, "Elm", "Oak", days="3 4")
        copy = restore(write(campaign), referee)
        twin = Army.objects.get(campaign=copy)
        assert point(twin) == point(red)
        wait(copy, 7)
        assert Army.objects.get(pk=twin.pk).place == Place.objects.get(campaign=copy, name="Oak")

    def test_players_know_it_as_far_as_they_know_its_places(self, owner, campaign, red):
        links.make(campaign, red.domain)
        route(owner, red, "Elm", "Oak", "Yew", days="3 4 2")
        assert "and then on to Oak and Yew" in read(red, "domain")
        put(Place.objects.get(name="Oak"), hidden=True)
        assert "then on" not in read(red, "domain")
        wait(campaign, 8)
        assert "Oak" not in read(red, "domain") + read(red, "history")


def test_the_days_that_this_army_took_are_offered_before_anothers(owner, campaign, red):
    slow = host(campaign, "Slow", "Ash")
    for army, days in ((red, 3), (slow, 9)):
        send(army, "Elm", days)
        send(army, "Ash")
    third = host(campaign, "Third", "Ash")
    pages = (owner.get(address("march", army), {"to": "Elm"}) for army in (red, slow, third))
    assert [form_data(page)["days"] for page in pages] == ["3", "9", "9"]


def test_a_meeting_follows_an_arrival_that_is_changed(owner, campaign, red):
    blue = host(campaign, "Blue", "Oak")
    route(owner, blue, "Elm", "Yew", days="5 9")
    send(red, "Elm", 6)
    assert not any("meet" in line for line in coming(owner, campaign, 9))
    again = war.let_pass(owner, campaign, 9, {f"arrival-{red.pk}-7": "Day 3"})
    assert "Red and Blue meet at Elm" in war.lines(again)
    assert war.today(campaign) == 1
    war.confirm(owner, again, {"stop": "1"})
    assert (war.today(campaign), point(red), point(blue)) == (6, {"Elm": 1}, {"Elm": 1})


def test_an_army_with_no_heads_meets_nobody(owner, campaign, red):
    send(factories.Army(campaign=campaign), "Elm")
    send(red, "Elm", 2)
    assert coming(owner, campaign, 5) == ["Red will reach Elm"]


@pytest.mark.parametrize(("box", "meets"), [("joins", True), ("leaves", False)])
def test_a_meeting_counts_the_units_that_come_or_go_first(owner, campaign, red, box, meets):
    blue = host(campaign, "Blue", "Elm")
    dismissal = address("change_unit", blue.units.get(), "dismiss")
    if box == "joins":
        table.in_grid(
            owner, blue.units.get(), {"type-new0": "Levy", "heads-new0": "10", "joins": "+3"}
        )
    submit(owner, dismissal, {"day": "+1" if box == "joins" else "+3"})
    send(red, "Elm", 4)
    assert ("Red and Blue meet at Elm" in coming(owner, campaign, 9)) == meets
    send(red, "Elm", 2)
    assert ("Red and Blue meet at Elm" in coming(owner, campaign, 9)) != meets


class TestAMeetingOnARoad:
    def stop(self, client, campaign, ending=""):
        page = war.preview(client, campaign, 20)
        (number,) = [n for n, line in enumerate(war.lines(page)) if " meet between" in line]
        return war.confirm(client, page, {"stop": f"{number}{ending}"})

    def test_allies_take_one_side_and_a_third_party_is_asked_about(self, owner, campaign, red):
        pink, blue = host(campaign, "Pink", "Ash"), host(campaign, "Blue", "Elm")
        grey = host(campaign, "Grey", "Elm")
        submit(owner, address("allies", red.domain), {"allies": pink.domain_id})
        for army, goal in ((red, "Elm"), (pink, "Elm"), (blue, "Ash"), (grey, "Ash")):
            send(army, goal, 10)
        page = self.stop(owner, campaign, " and fight")
        ticked = [set(map(int, form_data(page).getlist(f"{side}-armies"))) for side in "ab"]
        assert ticked == [{red.pk, pink.pk}, {blue.pk}]
        assert "allied with neither side or with both: Grey" in text_of(page)

    def test_on_the_last_day_of_a_leg_nobody_arrives(self, owner, campaign, red):
        blue = host(campaign, "Blue", "Elm")
        route(owner, red, "Elm", "Oak", days="1 4")
        send(blue, "Ash", 1)
        self.stop(owner, campaign)
        assert point(red) == point(blue) == {"Ash": Fraction(1, 2), "Elm": Fraction(1, 2)}
        assert not any("meet" in line for line in coming(owner, campaign, 9))
        wait(campaign, 1)
        assert (where(red), where(blue)) == (("Elm", "Oak", 7), "Ash")


class TestABattleOnARoad:
    @pytest.fixture
    def blue(self, campaign, red):
        blue = host(campaign, "Blue", "Elm")
        send(red, "Elm", 10)
        send(blue, "Ash", 10)
        wait(campaign, 5)
        return blue

    def test_it_is_between_two_places(self, owner, campaign, red, blue):
        battle = table.post_losses(decided(red, blue))
        assert " between Ash and Elm" in text_of(owner.get(battle.url("report")))
        assert (where(red)[1:], where(blue)) == (("Ash", 11), ("Elm", "Ash", 11))
        assert point(red) == point(blue)
        battle.update(shared=True)
        links.make(campaign, None)
        assert "between Ash and Elm" in read(campaign, "battle", battle.slug)
        put(Place.objects.get(name="Elm"), hidden=True)
        assert "Elm" not in read(campaign, "battle", battle.slug) + read(campaign, "world")

    def test_it_is_on_the_map(self, owner, campaign, red, blue):
        kind = {"media_type": "image/png", "width": 60, "height": 40, "content": b""}
        campaign.pictures.create(role="map", **kind)
        for name, x in (("Ash", 0.2), ("Elm", 0.6)):
            put(Place.objects.get(name=name), x=x, y=0.5)
        battle = decided(red, blue, title="The Clash")
        drawn = owner.get(campaign.get_absolute_url()).text.partition("map-marks")[2]
        assert battle.get_absolute_url() in drawn.partition("Where we left off")[0]

    def test_typing_a_town_moves_nobody_and_changes_no_road(self, owner, campaign, red, blue):
        battle, before = decided(red, blue, place="Elm"), point(red)
        owner.get(battle.url("aftermath_brief"))
        table.post_losses(battle)
        assert (point(red), point(blue), Road.objects.get().days) == (before, before, 10)


def test_a_place_with_an_army_is_not_archived_in_silence(owner, campaign, red):
    at = reverse("edit", args=[campaign.pk, "places", Place.objects.get().pk])
    assert "Armies are there" in text_of(submit(owner, at, {"archive": ""}))
    assert not Place.objects.get().archived


def test_a_pin_is_not_moved_by_reusing_its_name(owner, campaign):
    war.place(campaign, "Ash", x=0.1, y=0.1)
    at = reverse("pin", args=[campaign.pk])
    asked = submit(owner, at, {"place": "ash"})
    assert ("has a pin already" in text_of(asked), Place.objects.get().x) == (True, 0.1)
    table.confirm(owner, at, asked)
    assert Place.objects.get().x == 0.5
