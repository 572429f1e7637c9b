from django.urls import reverse
from playwright.sync_api import expect

from campaign import ledger
from campaign.messages import dealing
from campaign.models import Place
from tests import factories


def test_unsent_words_survive_a_poll_a_reload_and_a_server_that_is_off(page, server, furnished):
    link = furnished.links.get(domain__name="Home")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(server.url + reverse("player_orders", args=[link.token]))
    words, send = page.get_by_label("Your words"), page.get_by_role("button", name="Send")
    page.get_by_label("For", exact=True).select_option(index=1)
    page.locator(".pin[data-name=Camp]").click()
    words.fill("Light no fires.")

    with ledger.locked(furnished):
        factories.Domain(campaign=furnished, name="Newcomers")
        Place.objects.create(campaign=furnished, name="Weir", x=0.9, y=0.1)
        dealing.write_letter(link.domain, "The abbot", "Come soon.", 0)
    page.evaluate("htmx.trigger(document.body, 'wake')")
    expect(page.locator(".received", has_text="Come soon.")).to_be_visible()
    expect(page.locator("[name=to]")).to_contain_text("Newcomers")
    expect(words).to_be_focused()
    page.locator(".pin[data-name=Weir]").click()

    page.context.set_offline(True)
    send.click()
    expect(page.get_by_text("Not sent: the referee’s table did not answer")).to_be_visible()
    page.context.set_offline(False)
    page.reload()
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    send.click()
    expect(page.locator(".own").first).to_contain_text("March to Camp, then Weir Light no fires.")
    expect(words).to_be_empty()
    assert (
        page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('unsent'))") == []
    )


def test_a_table_that_takes_no_orders_is_not_out_of_touch(page, server, furnished):
    link = furnished.links.get(domain__name="Home")
    page.route("**/*seen=*", lambda poll: None)  # an answer to one would clear the notice anyway
    page.goto(server.url + reverse("player_orders", args=[link.token]))
    page.get_by_label("Your words").fill("Light no fires.")
    dealing.take_orders(furnished, False)
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_text("Not sent: the referee is not taking orders")).to_be_visible()
    assert page.locator("#trouble").is_hidden()
