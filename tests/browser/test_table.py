import pytest
from playwright.sync_api import expect

from battles.play.record import Record
from tests import table
from tests.browser.steps import asked, choose, one_step, open_ruling, press, roll, shown


@pytest.fixture
def battle(desk, server, campaign):
    battle = table.begin(
        campaign, "34 footmen, 12 archers", "37 footmen, 15 heavy foot", b_fort="on"
    )
    desk.goto(server.url + battle.get_absolute_url())
    return battle


def test_a_breach_an_undo_and_an_overruled_result(desk, battle):
    roll(desk, "12", "13")
    with one_step(desk):
        open_ruling(desk, "Change the circumstances", 1).get_by_label("Drop Fort").check()
        press(desk, "Record it")
    asked(desk).to_have_text("Round 2: 5 dice against 6")
    roll(desk, "2", "20")
    asked(desk).to_have_text("Casualties")
    with one_step(desk):
        press(desk, "Undo")
    asked(desk).to_have_text("Round 2: 5 dice against 6")
    roll(desk, "3", "19")
    with one_step(desk):
        panel = open_ruling(desk, "Force an outcome")
        panel.get_by_label("The attackers").check()
        panel.get_by_label("Reason", exact=True).fill("The garrison was bribed.")
        press(desk, "Record it")
    roll(desk, "", "")
    asked(desk).to_have_text("The attackers won. The defenders retreated.")
    shown(desk).to_contain_text("The garrison was bribed.")


def test_attrition_across_the_zones_to_a_capture(desk, server, campaign):
    desk.set_viewport_size({"width": 390, "height": 800})
    desk.goto(f"{server.url}/c/{campaign.pk}/battles/new/")
    desk.get_by_label("Attrition", exact=True).check()
    desk.get_by_label("A typed list").first.fill("40 levy and 2 war mammoths")
    desk.get_by_label("A typed list").last.fill("60 archers")
    desk.get_by_label("Worth of war mammoths").fill("15")
    desk.get_by_label("The player characters are here").first.check()
    desk.get_by_label("Battlefield").select_option("river crossing")
    expect(desk.locator("#balance")).to_contain_text("70 : 60")
    press(desk, "Start the battle")

    with one_step(desk):
        desk.locator("[data-zone]", has_text="The ford").click()
    with one_step(desk):
        desk.get_by_role("button", name="Reed beds").press("Enter")
    desk.get_by_label("Encounter Die, d6").focus()
    for _ in range(2):
        roll(desk, "5")
        roll(desk, "80", "3", "10", "8")
    shown(desk).to_contain_text("24 of 60 left: over half lost")
    choose(desk, "Fight on")
    choose(desk, "Take them")
    press(desk, "Go to the aftermath")
    for box, heads in (("loses", "36"), ("captured", "12"), ("fled", "12")):
        expect(desk.get_by_label(f"The defenders, Archers: {box}")).to_have_value(heads)
    desk.get_by_label("The defenders, Archers: loses").fill("30")
    expect(desk.locator("td.will-have").last).to_have_text("18")
    press(desk, "Post the losses")
    shown(desk).to_contain_text("The party moved to Reed beds")


def test_a_slow_double_click_plays_one_step(desk, battle):
    desk.get_by_label("3d20").fill("12")
    desk.get_by_label("6d20").fill("13")
    with one_step(desk):
        press(desk, "Roll")
    desk.get_by_role("button", name="Roll", exact=True).dispatch_event("click", {"detail": 2})
    with one_step(desk):
        press(desk, "Undo")
    assert Record(battle).state.rounds == 0


def test_reinforcements_are_chosen_in_place(desk, battle):
    panel = open_ruling(desk, "Bring reinforcements")
    panel.get_by_label("A typed list").fill("10 trolls")
    with one_step(desk):
        panel.get_by_label("Combat value of trolls").fill("24")
        press(desk, "Record it")
    asked(desk).to_have_text("Round 1: 6 dice against 6")


@pytest.mark.parametrize("button", ["Roll", "Start the battle"])
def test_what_cannot_reach_the_server_says_not_saved(desk, battle, button):
    if button != "Roll":
        press(desk, "Rematch")
    box = desk.locator("main [type=text]").first
    box.fill("12")
    desk.wait_for_load_state("networkidle")
    desk.context.set_offline(True)
    press(desk, button)
    expect(desk.get_by_text("Not saved")).to_be_visible()
    expect(box).to_have_value("12")


def test_a_battle_is_fought_without_javascript(desk, new_context, server, campaign):
    page = new_context(
        java_script_enabled=False, storage_state=desk.context.storage_state()
    ).new_page()
    page.goto(f"{server.url}/c/{campaign.pk}/battles/new/")
    for box in page.get_by_label("A typed list").all():
        box.fill("30 archers")
    for button in ("Start the battle", "Resolve", "Go to the aftermath", "Post the losses"):
        press(page, button)
    shown(page).to_contain_text("The losses are posted.")
