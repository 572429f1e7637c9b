"""The bar that holds Start the battle, on a phone."""

import pytest
from django.urls import reverse


@pytest.mark.parametrize("text_size", [16, 24])
def test_it_never_covers_the_box_in_use(desk, server, campaign, text_size):
    desk.set_viewport_size({"width": 390, "height": 844})
    desk.goto(server.url + reverse("set_up", args=[campaign.pk]))
    devtools = desk.context.new_cdp_session(desk)
    devtools.send("Page.setFontSizes", {"fontSizes": {"standard": text_size}})
    box = desk.get_by_label("A typed list").last
    box.evaluate("box => box.scrollIntoView({ block: 'nearest' })")
    edges = box.bounding_box()
    assert edges["y"] + edges["height"] <= desk.locator(".start").bounding_box()["y"]
