import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from battles.replay.record import Record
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
        press(desk, "Roll these dice")
    desk.get_by_role("button", name="Roll these dice", exact=True).dispatch_event(
        "click", {"detail": 2}
    )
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


@pytest.mark.parametrize("button", ["Roll these dice", "Start the battle"])
def test_what_cannot_reach_the_server_says_not_saved(desk, battle, button):
    if button != "Roll these dice":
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
    for button in ("Start the battle", "Play to the end", "Go to the aftermath", "Post the losses"):
        press(page, button)
    shown(page).to_contain_text("The losses are posted.")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1366, 768)])
def test_set_up_shows_values_dice_and_odds_beside_the_sides(desk, server, campaign, width, height):
    desk.set_viewport_size({"width": width, "height": height})
    desk.goto(f"{server.url}/c/{campaign.pk}/battles/new/")
    desk.get_by_label("A typed list").first.fill("2 archers\n" * 30)
    desk.get_by_label("A typed list").last.fill("30 archers")
    expect(desk.locator("#values")).to_contain_text("6 : 3")
    expect(desk.locator("#values strong")).to_have_text(["360", "180"])
    expect(desk.locator("#odds .total")).to_have_count(2)
    expect(desk.get_by_label("Holds a fort").first).to_be_hidden()
    assert desk.evaluate("scrollY") == 0
    side, bar = (desk.locator(each).last.bounding_box() for each in (".pair > .card", ".start"))
    for part in ("#values", "#odds .pair"):
        box = desk.locator(part).bounding_box()
        assert box["x"] >= side["x"] + side["width"]
        assert box["y"] + box["height"] <= min(bar["y"], height)


def test_unit_by_unit_follows_a_retyped_list(desk, server, campaign):
    desk.goto(f"{server.url}/c/{campaign.pk}/battles/new/")
    troops, rows = desk.get_by_label("A typed list").first, desk.locator("#a-units tbody tr")
    troops.fill("Name,Type,Count\nReds,Archers,30\nBlues,Archers,30")
    desk.get_by_text("Unit by unit").click()
    desk.get_by_label("Reds: multiplier").fill("2")
    troops.fill("Name,Type,Count\nBlues,Archers,30\nReds,Archers,30")
    expect(rows.locator("th")).to_have_text(["Blues", "Reds"])
    troops.fill("Name,Type,Count\nBlues,Archers,45\nReds,Archers,30")
    expect(rows).to_contain_text(["45", "30"])
    expect(desk.get_by_label("Blues: multiplier")).to_have_value("2")


def test_tab_and_enter_keep_a_typed_save(desk, server, campaign):
    battle = table.begin(campaign, "30 levy", "30 levy", a_characters="Edda 7, Brun 7")
    table.fight(battle, 10, 15)
    table.answer(battle, {"morale": "pass"})
    table.answer(battle)
    desk.goto(server.url + battle.get_absolute_url())
    roll(desk, "19", "12", "")
    assert list(Record(battle).state.fates.values()) == ["dead", "captured"]


def test_enter_never_moves_the_party_unasked(desk, server, campaign):
    typed = {"system": "attrition", "layout": "river crossing", "party": 0}
    battle = table.begin(campaign, "200 levy", "200 levy", **typed)
    desk.goto(server.url + battle.get_absolute_url())
    with one_step(desk):
        press(desk, "The ford")
    at = Record(battle).state.party_at
    roll(desk, "5")
    assert Record(battle).state.stage == "attrition"
    desk.get_by_label("Overrule what is in the way").check()
    desk.keyboard.press("Enter")
    shown(desk).to_contain_text("Choose one of the moves on offer.")
    with one_step(desk):
        press(desk, "Roll these dice")
    state = Record(battle).state
    assert (state.party_at, state.turns) == (at, 1)


@pytest.mark.parametrize("party", ["none", "0"])
def test_a_phone_shows_what_a_turn_did(desk, new_context, server, campaign, party):
    battle = table.begin(campaign, "400 levy", "400 levy", system="attrition", party=party)
    phone = new_context(
        viewport={"width": 390, "height": 664},
        is_mobile=True,
        has_touch=True,
        storage_state=desk.context.storage_state(),
    ).new_page()
    phone.goto(server.url + battle.get_absolute_url())
    for _ in range(3):
        if party == "0":
            with one_step(phone):
                phone.get_by_label("Encounter Die, d6").fill("5")
                press(phone, "Roll these dice")
        with one_step(phone):
            press(phone, "Roll these dice")
        for part in (".last", ".question .primary"):
            expect(phone.locator(part)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_primary_button_can_be_read_under_the_pointer(desk, battle, theme):
    desk.emulate_media(color_scheme=theme)
    desk.locator(".question .primary").hover()
    found = Axe().run(desk, ".question .primary", {"runOnly": ["color-contrast"]}).response
    assert (len(found["passes"]), found["violations"]) == (1, [])
