"""The main jobs again, in a second browser."""

import pytest
from selenium.webdriver import ActionChains, Keys

from battles.replay.record import Record
from campaign.models import Army, Campaign, Place
from tests import factories, table


def test_the_worked_example_by_keyboard(desk, sample):
    armies = [Army.objects.get(name=name) for name in ("Wulfwaru’s company", "Ulfkell’s garrison")]
    desk.go(f"/c/{sample.pk}/battles/new/")
    for side, army in zip("ab", armies, strict=True):
        desk.tab_to(f'[name="{side}-armies"][value="{army.pk}"]')
        with desk.replacing(f"#{side}-units"):
            desk.keys(Keys.SPACE)
    desk.tab_to("[name=b-fort]")
    desk.keys(Keys.SPACE)
    desk.shows("#balance", "3 : 6")
    desk.tab_to(".start .primary")
    desk.enter(replacing="html")

    desk.enter("18 9 2", Keys.TAB, "17")
    desk.enter("19", Keys.TAB, "19")
    desk.tab_to(".question [type=radio]")
    desk.keys(Keys.SPACE)
    desk.tab_to("[name=note]")
    desk.enter("They carry the wall by escalade.")
    desk.shows("#asked", "4 dice against 6")
    desk.enter("10", Keys.TAB, "15")
    desk.keys("pass")
    desk.tab_to(".question [type=radio]")
    for _ in range(5):
        if not desk.has_focus("[value=chokepoint]"):
            desk.keys(Keys.DOWN)
    desk.enter()
    desk.enter("4 3 5 7 5", Keys.TAB, "8")
    desk.keys("19")  # Osric's save, then Wulfwaru's
    desk.tab_to(".question .field + .field [type=text]")
    desk.enter("12")
    desk.enter(replacing="html")

    assert desk.values("[name^=lost-]") == list("8331")
    desk.tab_to(".start .primary")
    desk.enter(replacing="html")
    desk.shows("main", "Wulfwaru was captured, and Osric was killed.")
    desk.shows("main", "by escalade")
    assert [table.heads(army) for army in armies] == [[26, 9], [34, 14]]


def test_a_player_follows_the_battle_and_rolls(desk, new_tab, campaign):
    armies = [factories.army_of(campaign, {"Levy": 100}, domain__name=n) for n in ("Wend", "North")]
    Campaign.objects.update(player_dice="type")
    battle = table.begin(campaign, *armies)
    battle.update(shared=True)
    phone = new_tab()
    phone.go(f"{campaign.links.create(domain=armies[0].domain).get_absolute_url()}table/")
    phone.find("[name=faces]").send_keys("21", Keys.ENTER)
    phone.shows("#not-rolled", "cannot be 21")
    phone.find("[name=faces]").send_keys(Keys.BACKSPACE * 2, "12")
    phone.find(".own-dice .primary").click()

    desk.go(battle.get_absolute_url())
    desk.shows(".rolled", "typed by Wend")
    desk.tab_to("[name=d20-1]")
    desk.enter("11")
    assert [roll.result for roll in Record(battle).steps[-1].events[0].rolls] == [12, 11]
    phone.shows(".latest", "led by 1")


@pytest.fixture
def army(desk, campaign):
    army = factories.Army(campaign=campaign)
    for heads in (10, 20, 30):
        factories.unit_of(army, heads, name=f"Company of {heads}")
    desk.go(army.get_absolute_url())
    return army


def save_grid(desk):
    desk.tab_to("#grid .primary")
    desk.enter(replacing="html")


def test_the_grid_is_edited_by_keyboard(desk, army):
    desk.find("[name^=heads-]").click()
    desk.keys("+1", Keys.ENTER, "-2", Keys.DOWN, "33", Keys.DOWN, "4")
    desk.find("[name=type-new0]").send_keys("archers")
    save_grid(desk)
    assert table.heads(army) == [11, 18, 33, 4]


def test_a_grid_survives_a_reload_with_its_new_rows(desk, army):
    desk.find("[name^=heads-]").click()
    desk.keys("+5")
    for row in ("new0", "new1"):
        desk.find(f"[name=type-{row}]").send_keys("archers", Keys.TAB, "7")
    desk.driver.refresh()
    desk.find(".put-back")
    assert desk.values("[name^=heads-]") == ["+5", "20", "30", "7", "7", ""]
    save_grid(desk)
    assert table.heads(army) == [15, 20, 30, 7, 7]
    desk.driver.refresh()
    assert desk.values("[name^=heads-]") == ["15", "20", "30", "7", "7", ""]


def test_a_set_up_and_dice_survive_a_reload_until_they_are_saved(desk, campaign):
    address, lists = f"/c/{campaign.pk}/battles/new/", ["30 archers", "60 archers"]
    desk.go(address)
    for side, troops in zip("ab", lists, strict=True):
        desk.find(f"[name={side}-troops]").send_keys(troops)
    desk.driver.refresh()
    desk.find(".put-back")
    assert desk.values("[name$=-troops]") == lists
    desk.shows("#balance", "3 : 6")
    desk.tab_to(".start .primary")
    desk.enter(replacing="html")

    desk.keys("12")
    desk.driver.refresh()
    assert desk.values("[name^=d20-]") == ["12", ""]
    desk.tab_to("[name=d20-1]")
    desk.enter("13")
    desk.driver.refresh()
    assert desk.values("[name^=d20-]") == ["", ""]
    desk.go(address)
    assert desk.values("[name$=-troops]") == ["", ""]


def test_a_reload_does_not_put_back_what_someone_else_has_changed(desk, army):
    """Firefox refills boxes by itself, which Chromium does not."""
    desk.find("[name^=heads-]").click()
    desk.keys("+5")
    factories.correct(army.units.last(), 3, 0)
    desk.driver.refresh()
    desk.find(".put-back")
    save_grid(desk)
    assert table.heads(army) == [15, 20, 3]


def test_the_map_zooms_pans_pins_and_marches(desk, sample):
    desk.go(f"/c/{sample.pk}/map/")
    sheet, view = desk.find(".map-sheet"), desk.find(".map-window")
    whole = sheet.rect
    spare = [view.rect[side] - whole[side] for side in ("width", "height")]
    assert 0 <= min(spare) <= 5
    view.send_keys("+")
    zoomed = sheet.rect
    assert zoomed["width"] == pytest.approx(whole["width"] * 1.6, abs=3)
    ActionChains(desk.driver).drag_and_drop_by_offset(view, 60, 0).perform()
    assert sheet.rect["x"] - zoomed["x"] == pytest.approx(60, abs=2)
    view.send_keys("0")

    desk.driver.execute_script("arguments[0].scrollIntoView()", view)  # offsets are from what shows
    offset = (round(whole["width"] * 0.4), round(whole["height"] * -0.3))
    ActionChains(desk.driver).move_to_element_with_offset(sheet, *offset).click().perform()
    desk.until(lambda _: desk.has_focus("[name=place]"), "the place's box")
    desk.enter("Oxford", replacing="html")
    oxford = Place.objects.get(name="Oxford")
    assert (oxford.x, oxford.y) == pytest.approx((0.9, 0.2), abs=0.01)

    desk.find('.token[data-name="The Saltmere fyrd"] text').click()
    desk.find('.pin[data-name="Oxford"] .head').click()
    desk.until(lambda _: desk.has_focus("[name=days]"), "the box for days")
    desk.enter("3", replacing="html")
    fyrd = Army.objects.get(name="The Saltmere fyrd")
    assert (fyrd.destination, fyrd.length) == (oxford, 3)
