"""“View as”, for every players' page."""

from django.test import Client

from campaign.access import preview_token
from tests import factories, routes
from tests.table import HTMX, text_of


def previews(campaign):
    link = campaign.links.get(domain__name="Home")
    token = preview_token(campaign.pk, link.domain_id)
    return [(r, r.address.replace(link.token, token)) for r in routes.for_players(campaign)]


def test_it_says_what_the_link_says(owner, furnished):
    for route, address in previews(furnished):
        theirs, preview = (getattr(owner, route.method)(a) for a in (route.address, address))
        assert preview.status_code == theirs.status_code, route
        if theirs["Content-Type"].startswith("text/html") and route.method == "get":
            assert "You are viewing as the players of Home" in text_of(preview)
            assert text_of(preview).endswith(text_of(theirs).partition("Still trying.")[2]), route


def test_it_opens_only_for_the_campaigns_referees(furnished):
    outsider = Client()
    outsider.force_login(factories.Referee(), factories.BACKEND)
    for route, address in previews(furnished):
        for client in (Client(), outsider):
            ask = getattr(client, route.method)
            assert ask(address).status_code == 404, route
            assert ask(f"{address}?seen=0", headers=HTMX).status_code == 404, route


def test_it_shows_what_is_unshared_to_a_domain_with_no_link(owner, furnished):
    pairs = [(r, a) for r, a in previews(furnished) if r.method == "get"]
    furnished.sessions.update(shared=False)
    furnished.pictures.update(shared=False)
    furnished.battles.update(shared=False)
    unshared = {r.name for r, _ in pairs if owner.get(r.address).status_code == 404}
    furnished.links.all().delete()
    for route, address in pairs:
        assert (response := owner.get(address)).status_code == 200, route
        if route.name in ("player_map", "player_recap", "player_battle"):
            assert route.name in unshared
            assert "This page is not shared yet" in text_of(response)
    assert not furnished.links.exists()


def test_it_cannot_roll_or_stand_for_another_campaigns_domain(owner, furnished):
    (address,) = (a for route, a in previews(furnished) if route.name == "player_roll")
    assert "only a preview" in text_of(owner.post(address))
    other = factories.Domain(campaign=factories.campaign_of(factories.Referee()), players=True)
    assert owner.get(f"/p/{preview_token(furnished.pk, other.pk)}/domain/").status_code == 404
