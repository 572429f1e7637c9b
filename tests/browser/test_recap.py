from django.urls import reverse
from playwright.sync_api import expect


def test_a_line_is_left_out_and_put_back_with_one_click_each(desk, server, sample):
    desk.goto(server.url + reverse("recap", args=[sample.pk, 2]))
    story, words = desk.locator("article"), "The Saltmere fyrd reached the north road."
    desk.get_by_role("button", name=f"Leave out : {words}").click()
    expect(story).not_to_contain_text(words)
    desk.get_by_role("button", name=f"Put back : {words}").click()
    expect(story).to_contain_text(words)
