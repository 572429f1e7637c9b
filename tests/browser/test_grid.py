import pytest
from playwright.sync_api import expect

from tests import factories
from tests.browser.steps import press, shown
from tests.table import heads


@pytest.fixture
def army(desk, server, campaign):
    army = factories.Army(campaign=campaign)
    for n in range(1, 10):
        factories.unit_of(army, 10 * n, name=f"Company {n}")
    desk.goto(server.url + army.get_absolute_url())
    return army


def paste(cell, text):
    cell.evaluate(
        """(cell, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )


def test_nine_units_take_nine_cells_and_one_save(desk, campaign, army):
    postings = campaign.postings.count()
    desk.get_by_label("Company 1: Fit").click()
    for typed in ("+1", "-2", "33", "+4", "+5", "+6", "+7", "+8", "+9"):
        desk.keyboard.type(typed)
        desk.keyboard.press("Enter")
    press(desk, "Save")
    shown(desk).to_contain_text("Saved.")
    assert heads(army) == [11, 18, 33, 44, 55, 66, 77, 88, 99]
    assert campaign.postings.count() == postings + 1
    press(desk, "Take it back")
    press(desk, "Take it back")
    shown(desk).to_contain_text("Taken back")
    assert heads(army)[:3] == [10, 20, 30]


def test_the_arrow_keys_move_between_cells(desk, army):
    desk.get_by_label("Company 1: Fit").focus()
    for key, label in (
        ("ArrowDown", "Company 2: Fit"),
        ("ArrowRight", "Company 2: Wounded"),
        ("Tab", "Company 2: Wage"),
        ("ArrowUp", "Company 1: Wage"),
        ("ArrowLeft", "Company 1: Wounded"),
    ):
        desk.keyboard.press(key)
        expect(desk.get_by_label(label)).to_be_focused()


def test_a_pasted_block_adds_rows_and_survives_a_reload(desk, army):
    block = 'Company 9\tLevy\t1\r\n"The\nscouts"\tarchers\t12\t2\t\tyes\r\n\tLevy\t1,000\r\n'
    desk.get_by_label("Tick Company 2").check()
    press(desk, "Up")
    paste(desk.get_by_label("Company 9: Name"), block)
    desk.reload()
    shown(desk).to_contain_text("Your unsaved writing was put back.")
    expect(desk.get_by_label("New unit: Fit")).to_have_count(3)
    press(desk, "Save")
    shown(desk).to_contain_text("Saved.")
    assert heads(army) == [20, 10, 30, 40, 50, 60, 70, 80, 1, 12, 1000]
    assert army.units.get(hidden=True).name == "The scouts"
    expect(desk.locator(".put-back")).to_have_count(0)


def test_a_pasted_cell_ticks_hidden_only_if_it_says_yes(desk, army):
    desk.get_by_label("Company 3: Hidden").check()
    paste(desk.get_by_label("Company 1: Wage"), "1\tOwed beer\n1\tYes\tSpare\n1\tSulking")
    for n, ticked in enumerate((False, True, True), 1):
        expect(desk.get_by_label(f"Company {n}: Hidden")).to_be_checked(checked=ticked)
    expect(desk.get_by_text("Not pasted: “Owed beer”, “Spare”, “Sulking”.")).to_be_in_viewport()


def test_every_unit_is_healed_in_two_clicks(desk, army):
    for unit in army.units.all():
        factories.correct(unit, 5, 2)
    desk.reload()
    desk.get_by_label("Tick every unit").check()
    press(desk, "Heal")
    shown(desk).to_contain_text("Saved.")
    assert heads(army) == [7] * 9


def test_it_works_without_javascript_on_a_phone(browser, desk, army):
    phone = {"viewport": {"width": 390, "height": 800}, "java_script_enabled": False}
    with browser.new_context(storage_state=desk.context.storage_state(), **phone) as context:
        page = context.new_page()
        page.goto(desk.url)
        page.get_by_label("Company 1: Fit").fill("+5")
        page.get_by_label("New unit: Type").fill("archers")
        page.get_by_label("New unit: Fit").fill("3")
        page.keyboard.press("Enter")
        shown(page).to_contain_text("Saved.")
    assert (heads(army)[0], heads(army)[-1]) == (15, 3)
