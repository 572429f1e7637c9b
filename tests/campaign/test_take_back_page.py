"""What the page for taking back and redoing says, and where it is offered."""

import pytest
from django.urls import reverse

from campaign import ledger
from campaign.roster import changes
from tests import factories, table
from tests.table import heads, parsed, submit, text_of


@pytest.fixture
def army(campaign):
    return factories.army_of(campaign, {"Levy": 40}, name="Host")


def links(page, label):
    return [a.get("href") for a in parsed(page).iter("a") if (a.text or "").strip() == label]


def page_of(posting):
    return reverse("take_back_posting", args=[posting.campaign_id, posting.pk])


def test_the_grids_link_leads_back_to_the_grid_which_offers_redo(owner, army):
    (address,) = links(table.in_grid(owner, army.units.get(), heads="+20"), "Take it back")
    landed = submit(owner, address, follow=True)
    assert landed.redirect_chain == [(army.get_absolute_url(), 302)]
    assert "Taken back: “Recruited: +20 levy”." in text_of(landed)

    (address,) = links(landed, "Redo")
    assert "Recruited +20 levy" in (asked := text_of(owner.get(address)))
    assert "−20" not in asked
    landed = submit(owner, address, follow=True)
    assert landed.redirect_chain == [(army.get_absolute_url(), 302)]
    assert ("Redone: “Recruited: +20 levy”." in text_of(landed), heads(army)) == (True, [60])


def test_the_home_page_offers_to_redo_the_time_that_it_took_back(owner, campaign):
    passed = table.wait(campaign, 3)
    landed = owner.post(reverse("take_time_back", args=[campaign.pk, passed.pk]), follow=True)
    assert "It is Day 1 again." in text_of(landed)
    (address,) = links(landed, "Redo")
    assert submit(owner, address).url == campaign.get_absolute_url()
    campaign.refresh_from_db()
    assert campaign.day == passed.day


def test_history_has_the_button_on_the_change_itself_however_often_it_turns(owner, campaign, army):
    factories.change(army.units.get(), "recruit", 5)
    history = reverse("army_history", args=[campaign.pk, army.pk])
    for label, after in (("Take back", 40), ("Redo", 45)) * 2:
        change = parsed(owner.get(history)).findall(".//ol[@class='listing']/li")[-2]
        (button,) = change.findall("div[@class='actions']/a")
        assert button.text.strip() == label
        assert [badge.text for badge in change.findall(".//span[@class='badge']")] == [
            "Taken back"
        ] * (label == "Redo")
        assert (submit(owner, button.get("href")).url, heads(army)) == (history, [after])


def test_redo_is_offered_on_a_redoing_that_was_taken_back(owner, campaign, army):
    ledger.reverse(ledger.reverse(ledger.reverse(factories.change(army.units.get(), "recruit", 5))))
    history = owner.get(reverse("army_history", args=[campaign.pk, army.pk]))
    redone = parsed(history).findall(".//ol[@class='listing']/li")[1]
    assert "Redone (recruited)" in "".join(redone.itertext())
    (button,) = redone.findall("div[@class='actions']/a")
    submit(owner, button.get("href"))
    assert (button.text.strip(), heads(army)) == ("Redo", [45])


def test_it_leads_back_only_to_this_site(owner, campaign, army):
    address = page_of(factories.change(army.units.get(), "recruit", 5))
    assert submit(owner, address + "?back=//example.invalid/").url == reverse(
        "history", args=[campaign.pk]
    )


@pytest.mark.parametrize("more", [{}, {"heads": "+1"}])
def test_it_says_what_is_left_alone(owner, campaign, army, more):
    table.in_grid(owner, army.units.get(), name="Fyrd", **more)
    first = campaign.postings.latest("pk")
    assert "left alone" not in text_of(owner.get(page_of(first)))
    table.in_grid(owner, army.units.get(), name="Ban")
    for _ in ("take back", "redo"):
        said = text_of(owner.get(page_of(first)))
        assert "The name of Ban has been set again since, and is left alone." in said
        assert ("nothing on the rosters will change" in said) == (not more)
        first = ledger.reverse(first)
    history = text_of(owner.get(reverse("history", args=[campaign.pk])))
    assert history.count("Nothing changed, because it had been set again") == (0 if more else 2)


def test_a_refusal_offers_no_button(owner, army):
    recruits = factories.change(army.units.get(), "recruit", 20)
    split = changes.split(army.units.get(), 50, "Van")
    undone = ledger.reverse(split)
    ledger.reverse(recruits)
    page = owner.get(page_of(undone))
    assert "It rests on “Recruited: +20 levy”, which is taken back." in text_of(page)
    assert parsed(page).findall(".//main//button") == []
