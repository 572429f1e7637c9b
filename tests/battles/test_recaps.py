"""A game session's recap, and a domain's changes in words."""

import pytest
from django.test import Client
from django.urls import reverse

from campaign.models import Campaign, Place
from campaign.places import marches
from campaign.roster import changes
from tests import factories, table
from tests.table import submit, text_of


@pytest.fixture
def night(owner, campaign):
    """Session 1 has a shared battle, an unshared one, a march and a week."""
    Campaign.objects.update(day=1, recovery_days=3)
    campaign.refresh_from_db()
    home = factories.Domain(campaign=campaign, name="Home", players=True)
    ours = factories.army_of(campaign, {"Levy": 100, "Archers": 20}, name="The host", domain=home)
    theirs = factories.army_of(campaign, {"Levy": 100}, name="Raiders")
    campaign.sessions.create(number=1, note="Zz plot")
    for title, shared in (("The Ford", True), ("Zz ambush", False)):
        battle = table.begin(campaign, "30 levy", theirs, title=title)
        table.resolve(battle)
        table.post_losses(battle).update(shared=shared)
    factories.correct(ours.units.first(), 90, 6, "Zz plague")
    marches.march(ours, Place(campaign=campaign, name="Oxford"), 2)
    marches.march(theirs, Place(campaign=campaign, name="Zz lair"), 2)
    table.wait(campaign, 7)
    for domain in (None, home):
        campaign.links.create(domain=domain)
    typed = {"title": "Wet feet", "words": "It *rained*.", "shared": "on"}
    submit(owner, reverse("edit_recap", args=[campaign.pk, 1]), typed)
    return ours


def page(campaign, name, *args, domain=None):
    return Client().get(reverse(name, args=[campaign.links.get(domain=domain).token, *args]))


def test_a_recap_gathers_the_night_wherever_it_is_read(owner, campaign, night):
    export = owner.get(reverse("export_recap", args=[campaign.pk, 1]) + "?download").text
    readings = [
        page(campaign, "player_recap", 1),
        owner.get(reverse("recap", args=[campaign.pk, 1])),
    ]
    for text in (export, page(campaign, "player_feed").text, *map(text_of, readings)):
        for words in ("Session 1: Wet feet", "rained", "The Ford", "7 days passed"):
            assert words in text
        assert "The host reached Oxford." in text
        assert "Also: 4 levy left the ranks of the host;" in text
        assert "6 wounded came back to the ranks of the host." in text
    assert "Zz" not in export + page(campaign, "player_feed").text + readings[0].text
    assert page(campaign, "player_recap_card", 1)["Content-Type"] == "image/png"


def test_a_recap_is_private_until_shared(owner, campaign, night):
    submit(owner, reverse("edit_recap", args=[campaign.pk, 1]), {"shared": None})
    assert {page(campaign, n, 1).status_code for n in ("player_recap", "player_recap_card")} == {
        404
    }
    assert (
        "Wet feet"
        not in page(campaign, "player_chronicle").text + page(campaign, "player_feed").text
    )


def test_a_feed_is_written_again_only_after_a_change(campaign, night, django_assert_num_queries):
    address = reverse("player_feed", args=[campaign.links.get(domain=None).token])
    first = Client().get(address).text
    with django_assert_num_queries(1):
        assert Client().get(address).text == first
    table.titled(campaign, "The Ford").update(shared=False)
    assert "The Ford" in first
    assert "The Ford" not in Client().get(address).text


def test_rival_players_get_only_their_own_changes(campaign, night):
    rival = factories.Domain(campaign=campaign, players=True)
    campaign.links.create(domain=rival)
    told = [page(campaign, "player_recap", 1, domain=d).text for d in (night.domain, rival, None)]
    assert ["Oxford" in text for text in told] == [True, False, False]
    assert "Oxford" not in page(campaign, "player_feed", domain=night.domain).text


def test_every_shared_recap_is_in_the_chronicle_once(campaign):
    link = campaign.links.create()
    for number in range(1, 9):
        campaign.sessions.create(number=number, shared=True)
        for _ in range(12 * (number in (2, 5))):
            table.begin(campaign, "5 levy", "5 levy").update(shared=True)
    pages = [text_of(Client().get(link.get_absolute_url(), {"page": n})) for n in (1, 2)]
    listed = [[n for n in range(1, 9) if f"recap of Session {n}" in text] for text in pages]
    assert listed == [[5, 6, 7, 8], [1, 2, 3, 4]]


@pytest.mark.parametrize("hidden", [False, True])
def test_a_domains_own_transfer_is_told_unless_it_has_a_secret_half(campaign, night, hidden):
    ally = factories.Army(campaign=campaign, name="Zz", domain=night.domain, hidden=hidden)
    changes.transfer(night.units.last(), ally, 12)
    text = text_of(page(campaign, "player_history", domain=night.domain))
    assert ("Transferred Zz: 12 archers came from the host" in text) != hidden
    assert ("Numbers changed The host: −12 archers" in text) == hidden
    assert "The host reached Oxford on Day 3" in text


def test_a_recap_with_nothing_in_it_still_has_a_card(owner, campaign):
    campaign.sessions.create(number=1)
    assert owner.get(reverse("recap_picture", args=[campaign.pk, 1, "card"])).content.startswith(
        b"\x89PNG"
    )
