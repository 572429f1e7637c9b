"""Whatever a panel posts can be taken back from the message that follows."""

import pytest
from django.urls import reverse

from tests import factories
from tests.campaign.time import war
from tests.table import HTMX, parsed, submit, text_of


@pytest.fixture
def army(campaign):
    army = war.host(campaign, "Red", "Ash")
    factories.unit_of(army, 5, "Levy")
    return army


def offers(page):
    return [link.get("href") for link in parsed(page).iter("a") if link.text == "Take it back"]


@pytest.mark.parametrize("panel", ["edit", "add", "split", "merge", "march", "pay"])
def test_a_panel_offers_to_take_its_change_back(owner, campaign, army, panel):
    first, second = army.units.order_by("pk")
    page, parts, typed = {
        "edit": ("edit", ["armies", army.pk], {"name": "Crimson"}),
        "add": ("add", ["armies"], {"name": "Green", "domain": army.domain_id}),
        "split": ("change_unit", [first.pk, "split"], {"heads": 3}),
        "merge": ("change_unit", [second.pk, "merge"], {"into": first.pk}),
        "march": ("march", [army.pk], {"to": "Elm", "days": 3}),
        "pay": ("pay", [army.domain_id], {"amount": 20}),
    }[panel]
    landed = submit(owner, reverse(page, args=[campaign.pk, *parts]), typed, follow=True)
    posting, (address,) = campaign.postings.latest("pk"), offers(landed)
    assert "Taken back" in text_of(submit(owner, address, follow=True))
    assert campaign.postings.latest("pk").reverses == posting


def test_it_leads_back_to_the_page_that_the_panel_was_opened_on(owner, campaign, army):
    here = army.domain.get_absolute_url()
    headers = HTMX | {"HX-Current-URL": f"http://testserver{here}"}
    submit(owner, war.address("march", army), {"to": "Elm", "days": 3}, headers=headers)
    (address,) = offers(owner.get(here))
    assert submit(owner, address).url == here


def test_prose_has_nothing_to_take_back(owner, campaign, army):
    address = reverse("edit", args=[campaign.pk, "armies", army.pk])
    assert offers(submit(owner, address, {"note": "Weary"}, follow=True)) == []
