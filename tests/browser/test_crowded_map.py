"""Whatever the crowd and the screen, nothing on a map hides anything else."""

from io import BytesIO
from itertools import combinations, product
from random import Random

import pytest
from django.template import engines
from PIL import Image
from playwright.sync_api import expect

from campaign import links
from campaign.display.maps import MapForce, Pin, lay_out
from campaign.display.still_map import still
from campaign.models import Army, Place
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from campaign.places.map import pin, referees_map
from tests import factories
from tests.browser.steps import press
from tests.browser.test_every_page import faults_of
from tests.publishing import war_zip

COMPANIES = [f"{word} Company" for word in ("First", "Fourth", "Fifth", "Free", "Fell", "Wild")]
NAMES = ["Ashford", "Blackkeep on the Marsh of Wend", "赤壁之战", "Illy", "WMW Mouth", "Брод"]
BARE_PAGE = """<!DOCTYPE html><meta charset="utf-8">
{% from "macros/map.html" import draw_map, map_scripts %}
{% for name in ("serif", "theme", "controls", "map") %}
<link rel="stylesheet" href="{{ static('styles/%s.css' % name) }}">
{% endfor %}
{{ "" if map.size else map_scripts() }}{{ draw_map(map) }}"""
SEEN = """() => {
  const sheet = document.querySelector(".map-sheet").getBoundingClientRect();
  const box = (kind, name, { left, top, right, bottom }) => ({
    kind, name, left: left - sheet.left, top: top - sheet.top,
    right: right - sheet.left, bottom: bottom - sheet.top,
  });
  const shown = (selector) => [...document.querySelectorAll(selector)].filter(
    (each) => each.checkVisibility({ visibilityProperty: true })
      && each.getBoundingClientRect().width);
  const named = (each) => each.closest("a, .stack").textContent.trim();
  const of = (kind, selector) => shown(selector).map(
    (each) => box(kind, named(each), each.getBoundingClientRect()));
  const noses = shown(".token path").map((each) => {
    const { x, y } = new DOMPoint(8, 0).matrixTransform(each.getScreenCTM());
    return box("nose", named(each), { left: x, top: y, right: x, bottom: y });
  });
  const boxes = [
    ...of("token", ".token circle, .token rect"), ...of("stack", ".stack circle:not(.arc)"),
    ...noses,
    ...of("name", ".pin-name, .battle-name"), ...of("pin", ".pin .head, .battle-spot circle"),
  ];
  const armies = shown(".stack text").reduce(
    (sum, each) => sum + Number(each.textContent), shown(".token").length);
  return { width: sheet.width, height: sheet.height, boxes, armies };
}"""


def seen(page):
    # Two frames, since the marks are arranged once the picture has its new size.
    page.evaluate("document.fonts.ready")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate(SEEN)


def count(page, kind):
    return sum(box["kind"] == kind for box in seen(page)["boxes"])


def faults(page, armies):
    found = seen(page)
    assert found["armies"] == armies
    outside = [
        box
        for box in found["boxes"]
        if min(box["left"], box["top"]) < -0.5
        or box["right"] > found["width"] + 0.5
        or box["bottom"] > found["height"] + 0.5
    ]
    return outside + [
        (a, b)
        for a, b in combinations(found["boxes"], 2)
        if not a["kind"] == b["kind"] == "pin"
        and not (b["kind"] == "nose" and a["name"] == b["name"])
        and a["left"] < b["right"] - 0.5
        and b["left"] < a["right"] - 0.5
        and a["top"] < b["bottom"] - 0.5
        and b["top"] < a["bottom"] - 0.5
    ]


def crowd(campaign, armies, places):
    """A sixth at one capital, some at each edge and corner, and a third on the roads."""
    chance = Random(armies)
    ground = cleaned(factories.picture("PNG", Image.new("RGB", (900, 600), "tan")))
    store.replace(campaign, "map", ground, shared=True)
    spots = [(0.5, 0.5), (0.53, 0.51), *product((0, 1), (0, 0.5, 1)), (0.5, 0), (0.5, 1)]
    spots += [(chance.random(), chance.random()) for _ in range(places - len(spots))]
    towns = Place.objects.bulk_create(
        Place(campaign=campaign, name=f"{NAMES[n % 6]} {n}", x=x, y=y)
        for n, (x, y) in enumerate(spots)
    )
    ours = factories.Domain(campaign=campaign, players=True, colour="azure")
    theirs = factories.Domain(campaign=campaign, colour="crimson")
    for n in range(armies):
        at, to = chance.sample(towns, 2)
        where = {"place": towns[0] if n < armies / 6 else at}
        if n >= armies * 2 / 3:
            where |= {"destination": to, "length": 9, "since": -chance.randrange(9)}
        name = COMPANIES[n] if n < 6 else f"Host {n}"
        army = factories.Army(campaign=campaign, domain=theirs if n % 4 == 3 else ours, name=name)
        Army.objects.filter(pk=army.pk).update(**where)
        if n < 30:
            factories.unit_of(army, chance.randrange(1, 900), "Levy")
    campaign.day = 0
    campaign.save()
    return ours


@pytest.mark.parametrize(("armies", "places"), [(36, 14), (250, 120)])
def test_nothing_overlaps_or_leaves_the_picture(
    desk, server, owner, campaign, tmp_path, armies, places
):
    ours = crowd(campaign, armies, places)
    own = ours.armies.count()
    war_zip(owner, campaign, "site&referee=on").extractall(tmp_path)
    pages = {
        f"{server.url}/c/{campaign.pk}/map/": armies,
        f"{server.url}/p/{links.make(campaign, ours).token}/map/": own,
        (tmp_path / "map.html").as_uri(): armies,
    }
    for (address, expected), width in product(pages.items(), (390, 1280)):
        desk.set_viewport_size({"width": width, "height": 800})
        desk.goto(address)
        assert faults(desk, expected) == [], (address, width)
        assert count(desk, "stack")
        names = count(desk, "name")
        assert names >= (places if (armies, width) == (36, 1280) else 3)
        if address.startswith("http"):
            for _ in range(3):
                press(desk, "Zoom in")
                assert faults(desk, expected) == [], (address, width)
            assert count(desk, "name") > names or names == places
            press(desk, "Fit")


def test_the_keyboard_opens_a_stack_and_marches_an_army_out_of_it(desk, server, campaign):
    crowd(campaign, 36, 14)
    desk.goto(f"{server.url}/c/{campaign.pk}/")
    seen(desk)
    stack, rows = (
        desk.locator(".stack", has_text="Fell Company"),
        desk.locator(".stack-list button"),
    )
    stack.press("Enter")
    expect(rows.first).to_be_focused()
    expect(stack).to_have_attribute("aria-expanded", "true")
    assert faults_of(desk) == []
    desk.keyboard.press("Escape")
    expect(stack).to_be_focused()
    expect(rows.first).to_be_hidden()
    for key in ("Space", "ArrowDown", "Enter"):
        desk.keyboard.press(key)
    expect(desk.locator('.token[data-name="Fifth Company"]')).to_be_focused()
    expect(desk.locator(".map [role=status]")).to_contain_text("Fifth Company")
    assert faults(desk, 36) == []
    desk.locator('.pin[data-name="Illy 3"]').press("Enter")
    expect(desk.locator("#map-slot")).to_contain_text("Fifth Company")


def test_a_click_on_a_stack_or_away_from_it_pins_nothing(desk, server, campaign):
    crowd(campaign, 36, 14)
    desk.goto(f"{server.url}/c/{campaign.pk}/map/")
    seen(desk)
    asked = []
    desk.on("request", lambda request: asked.append(request.url))
    desk.locator(".stack", has_text="Fell Company").click()
    expect(desk.locator(".stack-list")).to_contain_text("Fifth Company")
    desk.locator(".map-sheet").click(position={"x": 200, "y": 3})
    expect(desk.locator(".stack-list")).to_be_hidden()
    seen(desk)
    assert [address for address in asked if "pin" in address] == []


def test_a_players_map_is_arranged_again_when_it_changes(page, server, campaign):
    ours = crowd(campaign, 36, 14)
    page.goto(f"{server.url}/p/{links.make(campaign, ours).token}/map/")
    pin(Place.objects.get(name="Illy 3"), 0.47, 0.5)
    expect(page.locator(".map details")).to_contain_text("Illy 3: centre", timeout=15_000)
    expect(page.locator(".map.arranged")).to_have_count(1)
    assert faults(page, ours.armies.count()) == []
    page.locator(".stack", has_text="Fell Company").click()
    page.locator(".stack-list button", has_text="Fifth Company").click()
    expect(page.locator('.token[data-name="Fifth Company"]')).to_be_visible()


@pytest.mark.browser_context_args(java_script_enabled=False)
def test_on_the_website_a_stack_opens_with_no_script(page, owner, campaign, tmp_path):
    crowd(campaign, 36, 14)
    war_zip(owner, campaign, "site&referee=on").extractall(tmp_path)
    page.goto((tmp_path / "map.html").as_uri())
    stack = page.locator(".stack", has_text="Fell Company")
    inside = page.locator(".stack-list", has_text="Fifth Company")
    expect(inside).to_be_hidden()
    stack.press("Enter")
    expect(inside).to_be_in_viewport()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(inside).to_be_hidden()
    expect(stack).to_be_focused()


@pytest.mark.parametrize("width", [390, 1280])
def test_notes_battles_and_sightings_keep_clear_too(desk, server, campaign, width):
    crowd(campaign, 1, 10)
    town, corner = (
        Pin("Ashford", 0.5, 0.5, note="besieged 12 days"),
        Pin("Edge", 1, 1, note="x" * 99),
    )
    battle = Pin("The ambush", 0.6, 0.3, address="/", battle=True)
    forces = [MapForce(name, "gold", 9, "", town) for name in COMPANIES[:3]]
    forces += [MapForce("Horde", "rust", 900, "", Pin("", 0.6, 0.3), corner, onward=[town])]
    forces += [MapForce("Riders", "plum", 0, "", corner, sighted="12d")]
    ground = referees_map(campaign).ground
    drawn = lay_out(ground, [town, corner, battle], forces)
    desk.set_viewport_size({"width": width, "height": 800})
    for each in (drawn, still(drawn)):
        html = engines["jinja2"].from_string(BARE_PAGE).render({"map": each})
        desk.route(
            "**/bare",
            lambda route, _, html=html: route.fulfill(body=html, content_type="text/html"),
        )
        desk.goto(f"{server.url}/bare")
        assert faults(desk, 5) == []
        assert count(desk, "name") == 3


def test_ink_on_a_transparent_picture_shows_in_the_dark(desk, server, campaign):
    clear = factories.picture("PNG", Image.new("RGBA", (900, 600)))
    store.replace(campaign, "map", cleaned(clear))
    desk.emulate_media(color_scheme="dark")
    desk.goto(f"{server.url}/c/{campaign.pk}/map/")
    shot = Image.open(BytesIO(desk.locator(".map-sheet").screenshot()))
    assert shot.convert("L").getpixel((50, 50)) > 220
