"""What was typed comes back until it is saved or cancelled, and never after."""

import pytest
from django.conf import settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from battles.replay.record import Record
from rules import battle as rules
from tests import factories, table
from tests.browser.steps import asked, one_step, open_ruling, press, roll, send, shown
from tests.campaign.time import war


@pytest.fixture
def army(desk, server, campaign):
    army = factories.army_of(campaign, {"Levy": 20}, name="Raiders")
    desk.goto(server.url + army.get_absolute_url())
    return army


@pytest.fixture
def set_up(desk, server, campaign):
    return f"{server.url}/c/{campaign.pk}/battles/new/"


@pytest.fixture
def battle(desk, server, campaign):
    battle = table.begin(campaign, "34 footmen", "37 footmen")
    desk.goto(server.url + battle.get_absolute_url())
    return battle


def notice(page):
    return expect(page.locator(".notice", has_text="Your unsaved writing was put back."))


def kept(page):
    return page.evaluate("JSON.stringify(sessionStorage)")


def name_box(page):
    return page.locator(".panel [name=name]")


def rename(page, name):
    press(page, "Edit the army")
    name_box(page).fill(name)


def log_in(page, referee):
    # The real server does not know the tests' quick hasher.
    hasher = PBKDF2PasswordHasher()
    referee.password = hasher.encode(factories.PASSWORD, hasher.salt())
    referee.save()
    page.wait_for_url("**/login/**")
    page.get_by_label("Password").fill(factories.PASSWORD)
    page.locator("[name=username]").fill(referee.username)
    assert factories.PASSWORD not in kept(page)
    send(page, "Log in")


def expire(page):
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)


def type_sides(page):
    page.get_by_label("A typed list").first.fill("30 archers")
    page.get_by_label("A typed list").last.fill("60 archers")
    expect(page.locator("#balance")).to_contain_text("3 : 6")


@pytest.mark.parametrize("button", ["Save", "Archive"])
def test_writing_survives_another_panel(desk, army, button):
    factories.Character(army=army, name="Edda")
    desk.reload()
    rename(desk, "Reavers")
    press(desk, "Edit Edda")
    expect(desk.locator("li .panel")).to_be_visible()
    send(desk, button)
    expect(name_box(desk)).to_have_value("Reavers")
    notice(desk).to_be_visible()
    send(desk, "Save")
    expect(desk.locator("h1")).to_have_text("Reavers")
    assert "Reavers" not in kept(desk)


def test_archive_counts_as_saving_its_own_panel(desk, army):
    rename(desk, "Reavers")
    send(desk, "Archive")
    assert "Reavers" not in kept(desk)


def test_a_panel_survives_an_expired_login(desk, army, referee):
    rename(desk, "Reavers")
    token = desk.locator(".panel [name=csrfmiddlewaretoken]").input_value()
    assert token not in kept(desk)
    expire(desk)
    send(desk, "Save")
    log_in(desk, referee)
    expect(name_box(desk)).to_have_value("Reavers")
    send(desk, "Save")
    expect(desk.locator("h1")).to_have_text("Reavers")


def test_a_plain_form_survives_an_expired_login(desk, army, referee, set_up):
    desk.goto(f"{set_up}?a-armies={army.pk}")
    desk.get_by_label("A typed list").last.fill("60 archers")
    expect(desk.locator("#odds")).to_contain_text("Victory")  # or a preview meets the login first
    expect(desk.locator("#balance")).to_contain_text("dice")
    expire(desk)
    send(desk, "Start the battle")
    log_in(desk, referee)
    expect(desk.get_by_label("Raiders").first).to_be_checked()
    press(desk, "Start the battle")
    asked(desk).to_contain_text("Round 1")
    desk.wait_for_load_state()
    assert "60 archers" not in kept(desk)


def test_a_set_up_comes_back_with_the_boxes_that_were_added(desk, army, set_up):
    factories.Character(army=army, name="Edda")
    desk.goto(set_up)
    desk.get_by_label("Raiders").first.check()
    desk.get_by_text("Unit by unit").click()
    desk.get_by_label("Levy: heads that come").fill("15")
    desk.get_by_label("Edda").uncheck()
    desk.get_by_label("A typed list").last.fill("2 war mammoths")
    desk.get_by_label("Combat value of war mammoths").fill("40")
    once = desk.locator("[name=once]").input_value()
    for _ in range(2):
        desk.reload()
        expect(desk.get_by_label("Levy: heads that come")).to_have_value("15")
        expect(desk.get_by_label("Levy: heads that come")).to_be_visible()
        expect(desk.get_by_label("Combat value of war mammoths")).to_have_value("40")
        expect(desk.get_by_label("Edda")).not_to_be_checked()
        expect(desk.locator("[name=once]")).to_have_value(once)
        expect(desk.locator("[data-stand-in]")).to_have_count(0)
    desk.goto(f"{set_up}?b-armies={army.pk}")
    notice(desk).to_have_count(0)
    desk.goto(set_up)
    send(desk, "Discard it")
    expect(desk.get_by_label("Raiders").first).not_to_be_checked()
    notice(desk).to_have_count(0)


@pytest.mark.parametrize("cached", [True, False])
def test_a_saved_form_never_comes_back(desk, set_up, cached):
    desk.goto(set_up)
    type_sides(desk)
    desk.reload()
    notice(desk).to_be_visible()
    if not cached:  # a page that holds a lock is not kept for Back
        desk.evaluate("void navigator.locks.request('page', () => new Promise(() => {}))")
    send(desk, "Start the battle")
    desk.go_back(wait_until="commit")
    expect(desk.locator("#balance")).to_contain_text("3 : 6")
    notice(desk).to_have_count(0)
    desk.goto(set_up)
    expect(desk.get_by_label("A typed list").first).to_have_value("")


def test_a_save_is_noticed_when_the_browser_counts_no_redirect(desk, set_up):
    desk.add_init_script(
        "Object.defineProperty(PerformanceNavigationTiming.prototype, 'redirectCount', {value: 0})"
    )
    desk.goto(set_up)
    type_sides(desk)
    send(desk, "Start the battle")
    assert "archers" not in kept(desk)


def test_a_form_from_an_earlier_login_is_kept(desk, set_up):
    desk.goto(set_up)
    type_sides(desk)
    desk.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    send(desk, "Start the battle")
    shown(desk).to_contain_text("That form was from an earlier login")
    desk.wait_for_timeout(1000)  # long enough to read it
    desk.goto(set_up)
    expect(desk.get_by_label("A typed list").first).to_have_value("30 archers")


def test_a_refusal_and_a_failed_request_keep_the_draft(desk, army, set_up):
    rename(desk, "")
    desk.locator(".panel textarea").first.fill("Paid in salt")
    press(desk, "Save")
    expect(name_box(desk)).to_have_attribute("aria-invalid", "true")
    notice(desk).to_have_count(0)
    desk.route("**/edit/**", lambda route: route.abort(), times=1)
    press(desk, "Save")
    expect(desk.locator("#trouble")).to_be_visible()
    desk.reload()
    expect(desk.locator(".panel textarea").first).to_have_value("Paid in salt")

    desk.goto(set_up)
    desk.get_by_label("A typed list").first.fill("30 archers")
    send(desk, "Start the battle")
    notice(desk).to_have_count(0)
    desk.goto(set_up)
    expect(desk.get_by_label("A typed list").first).to_have_value("30 archers")


def test_an_import_keeps_the_answers_to_its_preview(desk, server, campaign):
    address = f"{server.url}/c/{campaign.pk}/import/"
    desk.goto(address)
    desk.get_by_label("Paste a list").fill("2 war mammoths")
    desk.get_by_label("New army’s name").fill("The host")
    send(desk, "Preview")
    desk.get_by_label("Combat value").fill("40")
    desk.goto(address)
    send(desk, "Preview")
    expect(desk.get_by_label("Combat value")).to_have_value("40")
    send(desk, "Import 1 unit")
    assert "mammoths" not in kept(desk)


def test_discard_and_cancel_forget(desk, army):
    rename(desk, "Reavers")
    desk.reload()
    press(desk, "Discard it")
    expect(name_box(desk)).to_have_value("Raiders")
    assert "Reavers" not in kept(desk)
    name_box(desk).fill("Rovers")
    press(desk, "Cancel")
    assert "Rovers" not in kept(desk)


def test_a_ruling_outlasts_a_step_but_dice_do_not(desk, battle):
    dice = desk.locator(".question [type=text]").first
    dice.fill("12")
    desk.reload()
    expect(dice).to_have_value("12")
    open_ruling(desk, "Force an outcome").get_by_label("The attackers").check()
    desk.get_by_label("Reason", exact=True).fill("The garrison was bribed.")
    dice.fill("")
    roll(desk, "12", "13")
    expect(desk.get_by_label("Reason", exact=True)).to_have_value("The garrison was bribed.")
    expect(dice).to_have_value("")
    expect(dice).to_be_focused()
    with one_step(desk):
        press(desk, "Record it")
    shown(desk).to_contain_text("The garrison was bribed.")
    assert "bribed" not in kept(desk)


def add_a_note(page):
    open_ruling(page, "note").locator("[name=reason]").fill("It begins to rain.")
    with one_step(page):
        press(page, "Record it")


def test_dice_outlast_a_note_until_they_are_sent(desk, battle):
    dice = desk.locator(".question [type=text]")
    dice.first.fill("12")
    add_a_note(desk)
    expect(dice.first).to_have_value("12")
    dice.last.focus()
    roll(desk, "13")
    asked(desk).to_contain_text("Round 2")
    expect(dice.first).to_have_value("")
    with one_step(desk):
        press(desk, "Undo")
    expect(dice.first).to_have_value("")


def test_dice_outlast_a_stale_answer_to_the_same_question(desk, battle):
    dice = desk.locator(".question [type=text]").first
    dice.fill("12")
    other = desk.context.new_page()
    other.goto(desk.url)
    add_a_note(other)
    with desk.expect_navigation():
        dice.press("Enter")
    shown(desk).to_contain_text("The battle had moved on")
    expect(dice).to_have_value("12")


def test_dice_outlast_moving_the_party(desk, server, campaign):
    typed = {"system": "attrition", "layout": "river crossing", "party": 0}
    battle = table.begin(campaign, "300 footmen", "300 footmen", **typed)
    while not rules.ask(Record(battle).state).throws:
        table.answer(battle, {c.key: c.usual for c in rules.ask(Record(battle).state).choices})
    desk.goto(server.url + battle.get_absolute_url())
    dice = desk.locator(".question [type=text]").first
    dice.fill("2")
    desk.get_by_label("Overrule what is in the way").check()
    with one_step(desk):
        desk.locator(".moves [name=zone]").first.click()
    expect(dice).to_have_value("2")


def test_an_aftermath_belongs_to_its_revision(desk, server, battle):
    table.resolve(battle)
    desk.goto(server.url + battle.url("aftermath"))
    fled = desk.locator("[name^=fled-]").first
    fled.fill("7")
    desk.reload()
    expect(fled).to_have_value("7")
    desk.goto(server.url + battle.get_absolute_url())
    for button in ("Undo", "Play to the end"):
        with one_step(desk):
            press(desk, button)
    send(desk, "Go to the aftermath")
    expect(fled).not_to_have_value("7")
    notice(desk).to_have_count(0)


def test_logging_out_forgets_in_every_tab(desk, army):
    other = desk.context.new_page()
    other.goto(desk.url)
    for tab in (other, desk):
        rename(tab, "Reavers")
    desk.get_by_text("Menu", exact=True).click()
    desk.get_by_role("button", name="Log out").click()
    desk.wait_for_url("**/login/")
    assert "Reavers" not in kept(desk) + kept(other)


def test_the_next_referee_inherits_nothing(desk, army):
    rename(desk, "Reavers")
    expire(desk)
    desk.reload()
    log_in(desk, factories.Referee())
    send(desk, "Marchwarden")
    shown(desk).to_contain_text("A new campaign")
    assert "Reavers" not in kept(desk)


def test_forms_work_without_storage(desk, army):
    desk.add_init_script(
        "Object.defineProperty(window, 'sessionStorage', {get() { throw new Error('refused') }})"
    )
    desk.reload()
    rename(desk, "Reavers")
    send(desk, "Save")
    expect(desk.locator("h1")).to_have_text("Reavers")


def test_players_pages_keep_no_drafts(client, campaign):
    link = campaign.links.create()
    page = client.get(link.get_absolute_url())
    assert page.status_code == 200
    assert b"drafts" not in page.content


def test_an_order_put_back_is_for_the_army_where_it_now_is(desk, server, campaign, army):
    war.settle(campaign, day=100)
    war.send(army, "Ash")
    desk.goto(server.url + war.address("march", army))
    desk.locator("[name=to]").fill("Oak")
    desk.locator("[name=days]").fill("2")
    war.send(army, "Elm", 3)
    desk.reload()
    notice(desk).to_be_visible()
    shown(desk).to_contain_text("Elm, 3 days: arrives on")
    send(desk, "March")
    assert war.where(army) == ("Ash", "Oak", 102)
