import pytest
from playwright.sync_api import expect

from campaign.models import Army, Place
from tests import factories
from tests.browser.steps import press
from tests.browser.test_every_page import faults_of

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def home(desk, server, sample):
    desk.goto(f"{server.url}/c/{sample.pk}/")
    return desk


def pin(page, name):
    return page.locator(f'.pin[data-name="{name}"]')


def token(page, name):
    return page.locator(f'.token[data-name="{name}"]')


def spot(name):
    found = Place.objects.get(name=name)
    return pytest.approx((found.x, found.y), abs=0.005)


def sheet(page):
    return page.locator(".map-sheet").bounding_box()


def on_screen(page, x, y):
    box = sheet(page)
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def confirm(page):
    with page.expect_event("load"):
        page.keyboard.press("Enter")


def test_uploading_pinning_moving_and_unpinning(desk, server, campaign):
    desk.goto(f"{server.url}/c/{campaign.pk}/")
    press(desk, "Add a map")
    file = {"name": "map.png", "mimeType": "image/png", "buffer": factories.picture()}
    desk.get_by_label("A picture of the map").set_input_files(file)
    with desk.expect_event("load"):
        press(desk, "Upload")
    assert desk.locator(".map img").evaluate("(img) => img.naturalWidth") == 60
    press(desk, "Zoom in")
    before = sheet(desk)
    desk.mouse.click(*on_screen(desk, 0.4, 0.6))
    expect(desk.get_by_label("Place", exact=True)).to_be_focused()
    expect(desk.locator(".crosshair")).to_be_visible()
    desk.keyboard.type("Oxford")
    confirm(desk)
    assert spot("Oxford") == (0.4, 0.6)
    assert sheet(desk) == pytest.approx(before, abs=2)

    pin(desk, "Oxford").click()
    expect(desk.locator(".panel h2")).to_have_text("Oxford")
    desk.mouse.click(*on_screen(desk, 0.7, 0.3))
    confirm(desk)
    assert spot("Oxford") == (0.7, 0.3)
    pin(desk, "Oxford").click()
    press(desk, "Unpin")
    expect(desk.locator("main")).to_contain_text("Not pinned yet")


def test_the_keyboard_pins_and_marches(home):
    with home.expect_event("load"):
        press(home, "Edit the map")
    home.locator(".map-window").press("Enter")
    expect(home.get_by_label("Place", exact=True)).to_be_focused()
    home.keyboard.type("Oxford")
    for key in ("Tab", "ArrowUp", "ArrowUp", "Tab", "ArrowDown"):
        home.keyboard.press(key)
    assert faults_of(home) == []
    confirm(home)
    assert spot("Oxford") == (0.52, 0.49)

    home.locator(".map-window").press("Tab")
    expect(token(home, "The Saltmere fyrd")).to_be_focused()
    home.keyboard.press("Enter")
    expect(home.locator(".map [role=status]")).to_contain_text("The Saltmere fyrd: choose a place")
    pin(home, "Oxford").press("Enter")
    expect(home.get_by_role("textbox", name="In days")).to_be_focused()
    home.keyboard.type("3")
    confirm(home)
    fyrd = Army.objects.get(name="The Saltmere fyrd")
    assert (fyrd.destination.name, fyrd.length) == ("Oxford", 3)


def test_a_known_road_takes_a_token_a_pin_and_a_confirmation(home):
    token(home, "The Saltmere fyrd").click()
    home.locator(".pin-name", has_text="Wend ford").click()
    expect(home.get_by_role("button", name="March", exact=True)).to_be_focused()
    confirm(home)
    fyrd = Army.objects.get(name="The Saltmere fyrd")
    assert (fyrd.destination.name, fyrd.length) == ("Wend ford", 13)
    expect(home.locator(".map .march")).to_have_count(2)
    token(home, "The Saltmere fyrd").dblclick()
    expect(home.get_by_role("button", name="Turn back")).to_be_visible()


def test_mouse_and_keys_pan_and_zoom_and_names_keep_their_size(home):
    home.locator(".map-window").scroll_into_view_if_needed()  # the sample's orders come first
    name = home.locator(".pin-name", has_text="Wend ford")
    whole, height, pointer = sheet(home), name.bounding_box()["height"], on_screen(home, 0.4, 0.4)
    home.mouse.move(*pointer)
    home.keyboard.down("Control")
    for _ in range(3):
        home.mouse.wheel(0, -100)
    home.keyboard.up("Control")
    home.wait_for_function("() => document.querySelector('.map-sheet').clientWidth > 1500")
    assert on_screen(home, 0.4, 0.4) == pytest.approx(pointer, abs=4)
    assert name.bounding_box()["height"] == pytest.approx(height, abs=1)

    home.mouse.move(*on_screen(home, 0.31, 0.5))  # on a pin, which a drag must not open
    zoomed, (x, y) = sheet(home), on_screen(home, 0.31, 0.5)
    home.mouse.down()
    home.mouse.move(x + 60, y - 40, steps=4)
    home.mouse.up()
    moved = sheet(home)
    assert (moved["x"] - zoomed["x"], moved["y"] - zoomed["y"]) == pytest.approx((60, -40), abs=2)
    home.locator(".map-window").press("0")
    assert sheet(home)["width"] == whole["width"]
    home.keyboard.press("+")
    assert sheet(home)["width"] == pytest.approx(whole["width"] * 1.6, abs=3)
    expect(home.locator(".panel")).to_have_count(0)


def fingers(page, *paths):
    """Each path is a finger's start and end."""
    send = page.context.new_cdp_session(page).send
    for step in range(11):
        points = [
            {"id": n, "x": x + (to_x - x) * step / 10, "y": y + (to_y - y) * step / 10}
            for n, ((x, y), (to_x, to_y)) in enumerate(paths)
        ]
        kind = "touchMove" if step else "touchStart"
        send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.browser_context_args(**PHONE)
def test_on_a_phone_a_pinch_zooms_and_a_swipe_pans(home):
    home.locator(".map-window").scroll_into_view_if_needed()
    whole, (x, y) = sheet(home), on_screen(home, 0.5, 0.5)
    fingers(home, ((x - 40, y), (x - 120, y)), ((x + 40, y), (x + 120, y)))
    home.wait_for_function("() => document.querySelector('.map-sheet').clientWidth > 1000")
    assert home.evaluate("visualViewport.scale") == 1
    left = home.locator(".map-window").evaluate("(view) => view.scrollLeft")
    assert left == pytest.approx(whole["width"], abs=15)
    fingers(home, ((x, y), (x - 100, y)))
    home.wait_for_function(f"() => document.querySelector('.map-window').scrollLeft > {left + 50}")


@pytest.mark.browser_context_args(**PHONE)
def test_on_a_phone_taps_march_and_a_swipe_still_scrolls_the_page(home):
    token(home, "The Saltmere fyrd").tap()
    pin(home, "Wend ford").tap()
    expect(home.get_by_role("textbox", name="In days")).to_have_value("13")
    assert faults_of(home) == []
    home.locator(".map-window").evaluate("(view) => view.scrollIntoView({ block: 'center' })")
    top, (x, y) = home.evaluate("scrollY"), on_screen(home, 0.5, 0.8)
    fingers(home, ((x, y), (x, y - 150)))
    home.wait_for_function(f"() => scrollY > {top + 80}")


@pytest.mark.browser_context_args(java_script_enabled=False)
def test_without_scripts_pins_and_tokens_are_links(home):
    pin(home, "Wend ford").click()
    home.get_by_label("% from the left").fill("20")
    confirm(home)
    assert spot("Wend ford") == (0.2, 0.5)
    token(home, "Wulfwaru’s company").click()
    expect(home.locator("h1")).to_have_text("Wulfwaru’s company: march")
