from contextlib import contextmanager

from playwright.sync_api import expect


def press(page, name):
    wanted = {"name": name, "exact": True}
    page.get_by_role("button", **wanted).or_(page.get_by_role("link", **wanted)).first.click()


def send(page, button):
    with page.expect_navigation():
        press(page, button)


@contextmanager
def one_step(page):
    """Waits until the battle has moved on."""
    revision = page.locator("#table .heading [name=revision]")
    before = int(revision.input_value())
    yield
    expect(revision).to_have_value(str(before + 1))
    page.wait_for_load_state()


def roll(page, *typed):
    """By keyboard alone: focus is already on the question."""
    with one_step(page):
        for box in typed[:-1]:
            page.keyboard.type(box)
            page.keyboard.press("Tab")
        page.keyboard.type(typed[-1])
        page.keyboard.press("Enter")


def choose(page, label):
    with one_step(page):
        page.get_by_label(label).check()
        page.keyboard.press("Enter")


def open_ruling(page, title, nth=0):
    page.get_by_text("Rulings", exact=True).click()
    page.get_by_role("link", name=title).nth(nth).click()
    return page.locator(".panel")


def asked(page):
    return expect(page.locator("#asked"))


def shown(page):
    return expect(page.locator("main"))
