import pytest
from django.urls import reverse

from campaign.fields.own import MAX_COLUMNS
from campaign.ledger.amendments import PARTS
from campaign.models.columns import OWNERS
from tests import factories
from tests.browser.steps import press, shown
from tests.browser.test_every_page import faults_of
from tests.campaign.time import war
from tests.campaign.time.test_stores import Host


def test_a_resupply_is_a_click_and_a_sum(desk, server, campaign):
    host = Host(campaign)
    desk.goto(server.url + campaign.get_absolute_url())
    desk.get_by_role("link", name="change Food of Host").click()
    desk.locator("input.store:focus").press_sequentially("+200")
    press(desk, "Save")
    shown(desk).to_contain_text("8 days left")
    assert host.left() == "1,200"


@pytest.mark.parametrize("width", [1280, 390])
def test_the_most_columns_with_long_names_fit(desk, server, campaign, width):
    army = Host(campaign).army
    war.place(campaign, "Keep", domain=army.domain)
    for n in range(MAX_COLUMNS - 2):
        part = list(OWNERS)[n % len(OWNERS)]
        column = factories.column(campaign, f"{n}{'W' * 40}", part, numeric=n % 2, players=True)
        for row in PARTS[part].objects.all():
            row.own[column.key] = "1,000,000" if column.numeric else "W" * 100
            row.save()
    names = "home", "columns", "armies", "domains", "types", "places", "muster"
    addresses = [reverse(name, args=[campaign.pk]) for name in names]
    addresses += [army.get_absolute_url(), army.domain.get_absolute_url()]
    link = campaign.links.create(domain=army.domain)
    desk.set_viewport_size({"width": width, "height": 800})
    found = {}
    for address in (*addresses, reverse("player_domain", args=[link.token])):
        desk.goto(server.url + address)
        found[address] = faults_of(desk)
    assert {address: faults for address, faults in found.items() if faults} == {}
