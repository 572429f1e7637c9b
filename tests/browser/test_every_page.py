import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from campaign import referees
from campaign.models import Army, Campaign, Character, Domain, Place, Unit
from tests.routes import every_route

LONG = "Wolfeschlegelsteinhausenbergerdorff’s Own Most Loyal and Very Long-Suffering Company"
FILES = (
    "healthz",
    "link_code",
    "roster_csv",
    "roster_xlsx",
    "places_csv",
    "picture",
    "player_picture",
    "player_feed",
)
FILES += ("download_feed", "download_campaign", "stored_picture")
FILES += (
    "aftermath_brief",
    "read_day",
    "player_rolls",
    "recap_picture",
    "player_recap_card",
    "player_roster",
    "player_stored_picture",
)
PARTS = 3  # so that several cores can share the longest test
# Each row of more than four buttons, by their words.
CROWDED = """[...document.querySelectorAll(".actions")]
  .map((row) => [...row.querySelectorAll("button, .button, summary")])
  .map((row) => row.filter((each) => each.checkVisibility()).map((each) => each.innerText))
  .filter((row) => row.length > 4)"""
TAB_LINES = """new Set(
  [...document.querySelectorAll(".tabs:not(.under) a")].map((tab) => tab.offsetTop)
).size"""


def too_wide(page):
    spill = page.evaluate("document.documentElement.scrollWidth - innerWidth")
    return [f"{spill} pixels too wide"] * (spill > 0)


def faults_with_large_text(page):
    """By the browser's own setting, which media queries heed too."""
    found, browser = [], page.context.new_cdp_session(page)
    for size in (18, 24, 32, 16):
        browser.send("Page.setFontSizes", {"fontSizes": {"standard": size}})
        page.wait_for_function(
            "size => getComputedStyle(document.documentElement).fontSize == size", arg=f"{size}px"
        )
        found += [f"{fault} with text of {size}" for fault in too_wide(page)]
    browser.detach()
    return found


def faults_of(page):
    if page.locator("[hx-get*='/brief/']").count():
        page.locator("[hx-get*='/brief/'] > *").first.wait_for()
    if page.locator("#odds").count():
        page.locator("#odds > *").first.wait_for(state="attached")
    page.evaluate("document.querySelectorAll('details:not(.menu)').forEach((d) => (d.open = true))")
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    faults = [f"{each['id']}: {each['nodes'][0]['html'][:150]}" for each in found]
    faults += [f"too many buttons: {row}" for row in page.evaluate(CROWDED)]
    faults += ["the tabs wrap"] * (page.evaluate(TAB_LINES) > 1)
    return faults + too_wide(page)


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_and_long_names_fit(desk, server, furnished, theme, width, part):
    for model in (Campaign, Army, Character, Unit):
        model.objects.exclude(name="Scouts").update(name=LONG)
    Domain.objects.exclude(name="Home").update(name=LONG)
    Place.objects.filter(name="The Mote").update(name=LONG)
    desk.emulate_media(color_scheme=theme)
    desk.set_viewport_size({"width": width, "height": 800})
    found = {}
    for route in every_route(furnished)[part::PARTS]:
        if route.method == "get" and route.name not in FILES and "zip=" not in route.address:
            desk.goto(server.url + route.address)
            found[str(route)] = faults_of(desk)
            if width == 390:
                found[str(route)] += faults_with_large_text(desk)
    assert {page: faults for page, faults in found.items() if faults} == {}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_before_the_first_account(page, server, theme):
    page.emulate_media(color_scheme=theme)
    for address in (reverse("login"), reverse("welcome", args=[referees.welcome_token()])):
        page.goto(server.url + address)
        assert faults_of(page) == []


def test_the_check_sees_faults(page):
    page.set_content(f'<img src="x"><pre>{"x" * 2000}</pre>')
    assert {"image-alt", "pixels"} <= set(" ".join(faults_of(page)).replace(":", "").split())
