from itertools import combinations
from math import dist

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template import engines
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from battles.secrecy.maps import redact_map
from campaign.display.maps import Ground, MapForce, Pin, lay_out
from campaign.display.still_map import still
from campaign.models import Army, Domain, Place
from campaign.places import marches
from campaign.places.finding import PlaceFinder
from campaign.places.map import referees_map
from campaign.roster import archiving
from tests import factories, table
from tests.table import confirm, submit, text_of

GROUND = Ground("/map.png", 900, 600)
WEST, EAST = Pin("West", 0.1, 0.5), Pin("East", 0.9, 0.6)


def at(name, campaign, *args):
    return reverse(name, args=[campaign.pk, *args])


def place(campaign, name):
    return Place.objects.get(campaign=campaign, name=name)


def spots(campaign):
    return {pin.name: (pin.x, pin.y) for pin in referees_map(campaign).pins}


def tokens(campaign):
    return {token.force.name: token for token in referees_map(campaign).tokens}


def test_a_home_with_no_picture_only_offers_one(owner, campaign):
    page = owner.get(at("home", campaign)).text
    assert "Add a map" in page
    assert "map-window" not in page


def test_a_click_pins_a_new_place_which_may_be_hidden(owner, sample):
    submit(owner, at("pin", sample) + "?x=12.5&y=80", {"place": "Eel Pie", "hide": "on"})
    assert spots(sample)["Eel Pie"] == (0.125, 0.8)
    assert "Eel Pie (hidden): bottom left" in text_of(owner.get(at("home", sample)))


def test_a_known_name_moves_its_pin_and_leaves_it_hidden(owner, sample):
    before = spots(sample)
    asked = submit(owner, at("pin", sample), {"place": "nightjar  hollow", "x": "0", "y": "100"})
    confirm(owner, at("pin", sample), asked)
    assert spots(sample) == before | {"Nightjar Hollow": (0, 1)}
    assert place(sample, "Nightjar Hollow").hidden


def test_unpinning_keeps_the_place_and_names_the_armies_that_it_takes_off(owner, sample):
    fort = place(sample, "Ulfkell’s Fort")
    submit(owner, at("move_pin", sample, fort.pk), {"unpin": "", "x": "nonsense"})
    assert fort.name not in spots(sample)
    page = text_of(owner.get(at("map", sample)))
    assert "for want of a pin: Wulfwaru’s company and Ulfkell’s garrison." in page
    assert f"Not pinned yet {fort.name}" in page
    submit(owner, at("move_pin", sample, fort.pk), {"x": "70"})
    assert spots(sample)[fort.name] == (0.7, 0.5)


@pytest.mark.parametrize("x", ["", "-1", "100.1", "nan", "inf", "left"])
def test_a_spot_off_the_map_is_refused(owner, sample, x):
    page = submit(owner, at("pin", sample), {"place": "Eel Pie", "x": x})
    assert "from 0 to 100" in text_of(page)
    assert 'value="Eel Pie"' in page.text
    assert not Place.objects.filter(name="Eel Pie").exists()


def test_an_archived_place_has_no_pin(owner, sample):
    archiving.archive(place(sample, "Wend ford"))
    assert "is archived" in text_of(submit(owner, at("pin", sample), {"place": "Wend ford"}))
    assert "Wend ford" not in spots(sample)


def test_pins_outlast_the_picture(owner, sample):
    before = spots(sample)
    submit(owner, at("remove_map", sample))
    assert referees_map(sample) is None
    for _ in range(2):
        owner.post(at("map", sample), {"picture": SimpleUploadedFile("m", factories.picture())})
    assert (sample.pictures.get().width, spots(sample)) == (60, before)


def test_places_of_one_name_are_told_apart_as_the_march_form_does(sample):
    twin = Place.objects.create(campaign=sample, name="Saltmere", x=0.9, y=0.9)
    (name,) = (name for name, spot in spots(sample).items() if spot == (0.9, 0.9))
    assert PlaceFinder(sample).find(name) == twin


def test_a_token_goes_along_its_arrow_as_time_passes(sample):
    army = factories.army_of(sample, {"Levy": 1000, "Archers": 200}, name="Host")
    marches.march(army, Place.objects.create(campaign=sample, name="A", x=0, y=0.5), 0)
    marches.march(army, Place.objects.create(campaign=sample, name="B", x=1, y=0.5), 10)
    for days, x in ((3, 0.3), (4, 0.7)):
        table.wait(sample, days)
        sample.refresh_from_db()
        assert tokens(sample)["Host"].x == pytest.approx(x)
    host, company = (tokens(sample)[name] for name in ("Host", "Wulfwaru’s company"))
    assert (host.force.strength, host.force.colour, host.heading) == (1200, "forest", 0)
    assert host.radius > company.radius
    marches.turn_back(army)
    marches.halt(army)
    (arrow,) = referees_map(sample).arrows
    assert (arrow.end.name, arrow.angle, arrow.halted) == ("A", 180, True)
    assert tokens(sample)["Host"].x == pytest.approx(0.7)


def test_what_a_hidden_domain_has_is_marked_and_the_archived_are_absent(sample):
    Domain.objects.filter(name="Ulfkell’s March").update(hidden=True)
    Army.objects.filter(name="The northern raiders").update(archived=True)
    assert {name: token.force.hidden for name, token in tokens(sample).items()} == {
        "The Saltmere fyrd": False,
        "Wulfwaru’s company": False,
        "Ulfkell’s garrison": True,
    }
    hidden = {pin.name for pin in referees_map(sample).pins if pin.hidden}
    assert hidden == {"Nightjar Hollow"}  # a place does not hide with its holder


def assert_apart(forces):
    drawn = lay_out(GROUND, [WEST, EAST], forces).tokens
    assert len(drawn) == len(forces)
    for pair in combinations(drawn, 2):
        on_a_phone = [(token.x * 360 + token.dx, token.y * 240 + token.dy) for token in pair]
        assert dist(*on_a_phone) >= sum(token.radius for token in pair)


@given(st.lists(st.integers(0, 10**6), max_size=30), st.floats(0, 1), st.floats(0, 1))
def test_armies_at_one_place_never_overlap(strengths, x, y):
    assert_apart([MapForce("A", "gold", heads, "", Pin("P", x, y)) for heads in strengths])


@given(st.lists(st.tuples(st.floats(0, 1), st.permutations([WEST, EAST])), max_size=8))
def test_nor_do_those_on_one_road(marching):
    assert_apart([MapForce("A", "gold", 9, "", *ends, progress) for progress, ends in marching])


@given(st.floats(0, 1))
def test_a_new_order_on_the_road_leaves_the_token_where_it_was(progress):
    def drawn(*leg):
        (token,) = lay_out(GROUND, [WEST, EAST], [MapForce("A", "gold", 9, "", *leg)]).tokens
        return token.x, token.y

    spot = drawn(WEST, EAST, progress)
    assert spot == pytest.approx((0.1 + 0.8 * progress, 0.5 + 0.1 * progress))
    assert drawn(Pin("", *spot), WEST, 0) == pytest.approx(spot)


def test_an_arrow_runs_on_through_the_later_stops():
    north = Pin("North", 0.5, 0.1)
    force = MapForce("A", "gold", 9, "", WEST, EAST, onward=[north, WEST])
    arrows = lay_out(GROUND, [WEST, EAST, north], [force]).arrows
    legs = [(WEST, EAST, False), (EAST, north, False), (north, WEST, True)]
    assert [(each.start, each.end, each.last) for each in arrows] == legs


def initials(*names):
    forces = [MapForce(name, "gold", 9, "", WEST) for name in names]
    return [token.initials for token in lay_out(GROUND, [WEST], forces).tokens]


@pytest.mark.parametrize(
    "expected",
    [
        {"First Company": "1C", "Fourth Company": "4C", "Fifth Company": "5C"},
        {"Red Company": "ReC", "Royal Company": "RoC", "The Saltmere fyrd": "SF"},
        {"Ulf’s guard": "UGu", "Ulf’s garrison": "UGa"},
        {"The Old Red Guard": "ORG", "The Old Blue Guard": "OBG"},
        {"Army 1": "A1", "Army 12": "A12", "12th Foot": "12F"},
    ],
)
def test_initials_tell_armies_apart(expected):
    assert initials(*expected) == list(expected.values())


@given(st.lists(st.text("aAbß1 ", min_size=1, max_size=7) | st.text(min_size=1), max_size=40))
def test_no_two_armies_share_initials(names):
    found = initials(*names)
    assert len(set(found)) == len(names)
    assert all(1 <= len(each) <= 4 for each in found)


def test_a_players_map_takes_no_account_of_what_they_do_not_know(campaign):
    ours = factories.Domain(campaign=campaign, players=True)
    town = Place.objects.create(campaign=campaign, name="Ashford", x=0.5, y=0.5)
    marches.march(
        factories.army_of(campaign, {"Levy": 9}, name="Red Company", domain=ours), town, 0
    )
    before = still(redact_map(campaign, GROUND, ours))
    Place.objects.create(campaign=campaign, name="Lair", x=0.5, y=0.52, hidden=True)
    for name in ("Royal Company", "Rook Company", "Host", "Horde", "Riders"):
        marches.march(factories.army_of(campaign, {"Levy": 900}, name=name), town, 0)
    assert still(redact_map(campaign, GROUND, ours)) == before
    assert [token.initials for token in before.tokens] == ["RC"]


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1), st.integers(1, 7)), max_size=15))
def test_a_still_map_has_every_army_once_inside_it_and_apart(camps):
    pins = [Pin(f"Town {n}", x, y) for n, (x, y, _) in enumerate(camps)]
    forces = [
        MapForce(f"{pin.name} {n}", "gold", n, "", pin)
        for pin, (*_, armies) in zip(pins, camps, strict=True)
        for n in range(armies)
    ]
    drawn = still(lay_out(GROUND, pins, forces))
    assert sorted(token.force for token in drawn.every_token) == sorted(forces)
    width, height = drawn.size
    discs = [(each.x * width, each.y * height, each.radius) for each in drawn.tokens]
    discs += [(each.x, each.y, 15) for each in drawn.stacks]
    assert all(r <= x <= width - r and r <= y <= height - r for x, y, r in discs)
    assert all(dist(a[:2], b[:2]) >= a[2] + b[2] for a, b in combinations(discs, 2))


def html_of(pins, forces=()):
    source = '{% from "macros/map.html" import draw_map %}{{ draw_map(map) }}'
    return engines["jinja2"].from_string(source).render({"map": lay_out(GROUND, pins, forces)})


def test_a_note_is_shown_with_the_name_and_in_words():
    picture, words = html_of([WEST._replace(note="besieged 12 days")]).split("The map in words")
    assert "besieged 12 days" in picture
    assert "left, besieged 12 days." in words


def test_a_battle_is_no_place_to_march_to():
    html = html_of([Pin("The ambush", 0.5, 0.5, address="/battle/", battle=True)])
    assert 'class="battle-spot' in html
    assert 'class="pin' not in html
    assert "a battle, centre." in html


def test_a_map_is_drawn_from_plain_values_and_its_names_stay_text():
    pin = Pin('<b>"Keep"', 0.5, 0.5)
    html = html_of([pin], [MapForce("<i>Host", "gold", 9, "<u>", pin)])
    assert "&lt;b&gt;&#34;Keep&#34;" in html
    assert not any(each in html for each in ("href", "<b>", "<i>", "<u>"))
