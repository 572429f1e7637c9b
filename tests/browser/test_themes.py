"""Colours follow the system until the switch is pressed; maps and paper stay light."""

import pytest
from playwright.sync_api import expect

PAPER = {"light": "rgb(247, 241, 227)", "dark": "rgb(25, 22, 19)"}
INK = "rgb(42, 33, 24)"


@pytest.mark.parametrize(("system", "other"), [("light", "dark"), ("dark", "light")])
def test_the_switch_overrules_the_system(desk, page, server, sample, system, other):
    page.emulate_media(color_scheme=system)
    page.goto(f"{server.url}/c/{sample.pk}/map/")
    for theme in (system, other, system):
        expect(page.locator("body")).to_have_css("background-color", PAPER[theme])
        expect(page.locator("html")).to_have_css("color-scheme", theme)
        expect(page.locator(".pin-name text").first).to_have_css("fill", INK)
        page.locator("[data-theme-switch]").click()


def test_a_dark_page_prints_in_dark_ink(page, server, sample):
    page.emulate_media(color_scheme="dark", media="print")
    page.goto(server.url + sample.links.first().get_absolute_url())
    expect(page.locator("body")).to_have_css("color", INK)
