"""Every address, as the owner, a co-referee, another referee and a stranger."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from battles.backup.write import write
from tests import factories
from tests.routes import every_route, patterns
from tests.table import HTMX, rolled_back

OWNERS_ONLY = {"delete_campaign", "invite", "uninvite", "remove_referee"}


@pytest.fixture
def visit():
    client = Client()  # one for all, since each new one lists the static files again

    def visit(route, referee=None, method=None):
        with rolled_back():
            client.cookies.clear()
            if referee:
                client.force_login(referee, factories.BACKEND)
            return getattr(client, method or route.method)(route.address)

    return visit


def test_every_route_is_on_the_list(furnished):
    listed = {route.name for route in every_route(furnished)}
    assert listed == {name for name, *_ in patterns()}


@pytest.mark.parametrize("is_owner", [True, False])
def test_referees_of_the_campaign_get_in(furnished, visit, is_owner):
    referee = furnished.memberships.get(owner=is_owner).referee
    for route in every_route(furnished):
        response = visit(route, referee)
        if route.who == "nobody":
            assert response.status_code == 404
        elif route.name in OWNERS_ONLY and not is_owner:
            assert response.status_code == 403, route
        elif route.name == "player_roll":
            assert response.status_code == 409  # it names no question
        else:
            assert response.status_code in ((200,) if route.method == "get" else (200, 302)), route
            assert "?next=" not in response.get("Location", ""), route


def test_to_another_referee_the_campaign_does_not_exist(furnished, visit):
    outsider = factories.Referee()
    own = factories.campaign_of(outsider)
    for route in every_route(furnished):
        if route.who == "referees":
            assert visit(route, outsider).status_code == 404, route
            assert visit(route, outsider, "post").status_code == 404, route

        # Nor can its parts be reached by way of the outsider's own campaign.
        if re.match(r"/c/\d+/.*/(\d+|[0-9a-f]{10})/", route.address):
            borrowed = route.address.replace(f"/c/{furnished.pk}/", f"/c/{own.pk}/")
            client, before = Client(), furnished.memberships.count() + furnished.invitations.count()
            client.force_login(outsider, factories.BACKEND)
            status = getattr(client, route.method)(borrowed).status_code
            assert status == (302 if route.name in OWNERS_ONLY else 404), route
            assert furnished.memberships.count() + furnished.invitations.count() == before


def test_strangers_are_sent_to_log_in(furnished, visit):
    for route in every_route(furnished):
        response = visit(route)
        expected = {"anyone": 200, "nobody": 404}.get(route.who, 302)
        assert response.status_code == (409 if route.name == "player_roll" else expected), route
        if expected == 302:
            assert response["Location"].startswith(reverse("login")), route


def test_looking_changes_nothing(furnished, owner):
    before = write(furnished)
    for route in every_route(furnished):
        assert owner.get(route.address).status_code not in (409, 500), route
    assert write(furnished) == before


def test_players_pages_take_no_posts_but_rolls_and_orders(furnished, client):
    for route in every_route(furnished):
        if route.address.startswith("/p/") and route.name not in ("player_roll", "player_orders"):
            assert client.post(route.address).status_code == 405, route


def test_an_expired_login_redirects_the_whole_page(campaign, client):
    headers = HTMX | {"HX-Current-URL": "http://testserver/c/1/armies/"}
    response = client.get(reverse("add", args=[campaign.pk, "armies"]), headers=headers)
    assert response["HX-Redirect"] == "/login/?next=%2Fc%2F1%2Farmies%2F"


def test_pages_have_a_strict_policy_and_keep_to_it(furnished, owner):
    for route in every_route(furnished):
        response = owner.get(route.address)
        assert "default-src 'self'" in response["Content-Security-Policy"]
        assert "unsafe" not in response["Content-Security-Policy"]
        assert response["Referrer-Policy"] == "same-origin"
        assert "noindex" in response["X-Robots-Tag"]
        if response["Content-Type"].startswith("text/html"):
            assert not re.search(r'<style|<script>| style="| on[a-z]+="', response.text), route
