"""Let phones in, on the real server. 127.0.0.2 stands for the network."""

import socket
import sys
from http.client import HTTPConnection

import psutil
import pytest
from django.urls import reverse

from campaign.project import phones
from tests import factories
from tests.servers import Server, Visitor, session_of
from tests.tunnel import LAN, ON_A_NETWORK

OUTSIDE = "127.0.0.2"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason=f"Only Linux has {OUTSIDE}.")


@pytest.fixture
def site(transactional_db, referee, campaign, settings):
    """The share page's address, and the first referee's session."""
    yield reverse("share", args=[campaign.pk]), session_of(referee)
    (settings.DATA / "let-phones-in").unlink(missing_ok=True)


def listening(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    return [tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]


def phone(server, session=""):
    visitor = Visitor(server, session)
    visitor.link = HTTPConnection(OUTSIDE, server.port, 60, source_address=(OUTSIDE, 0))
    visitor.headers["Host"] = f"{LAN}:{server.port}"
    return visitor


def test_it_takes_effect_at_once_and_is_remembered(site):
    share, session = site
    server = Server(first=ON_A_NETWORK)
    with server:
        referee, near, wide = Visitor(server, session), "127.0.0.1", "0.0.0.0"
        assert listening(server) == [(near, server.port)]
        assert "Only this computer can open these links" in referee.get(share).text
        referee.post(share, {})
        for _ in range(2):
            for _ in range(2):  # a double click
                assert referee.post(share, {"phones": "on"}).status == 302
            assert listening(server) == [(wide, server.port)]
            assert f"http://{LAN}:{server.port}/p/" in referee.get(share).text
            player = phone(server)
            assert player.get("/login/").status == 200

            referee.post(share, {"phones": "off"})
            assert listening(server) == [(near, server.port)]
            assert LAN not in referee.get(share).text
            with pytest.raises(ConnectionError):
                player.get("/login/")  # on the connection that it had
        referee.post(share, {"phones": "on"})
    with server:
        assert phone(server).get("/login/").status == 200
        Visitor(server, session).post(share, {"phones": "off"})
    with server:
        assert listening(server) == [(near, server.port)]


def test_only_the_first_referee_at_the_computer_turns_it(site, campaign):
    share, session = site
    campaign.memberships.create(referee=(second := factories.Referee()))
    with Server("--lan", first=ON_A_NETWORK) as server:
        for visitor, headers in [
            (Visitor(server, session_of(second)), {}),
            (phone(server, session), {}),
            (phone(server, session), {"Host": "localhost"}),
            (Visitor(server, session), {"Host": LAN}),
            (Visitor(server, session), {"X-Forwarded-For": "203.0.113.9"}),
            (Visitor(server, session), {"Forwarded": "for=203.0.113.9"}),
        ]:
            page = visitor.get(share, headers).text
            assert "Only the first referee can turn it off" in page
            assert 'name="phones"' not in page
            visitor.post(share, {"phones": "off"}, headers)
            assert listening(server) == [("0.0.0.0", server.port)]
        Visitor(server, session).post(share, {"phones": "sideways"})
        assert listening(server) == [("0.0.0.0", server.port)]
    assert not phones.remembered()  # --lan is for the one run


def test_it_stays_off_if_another_program_has_the_port_on_the_network(site):
    share, session = site
    with Server() as server, socket.create_server((OUTSIDE, server.port)):
        referee = Visitor(server, session)
        said = referee.post(share, {"phones": "on"}).headers["Set-Cookie"].partition(";")[0]
        referee.headers["Cookie"] += f"; {said}"
        assert "Another program has" in referee.get(share).text
        assert listening(server) == [("127.0.0.1", server.port)]
        assert Visitor(server).get("/login/").status == 200
    assert not phones.remembered()


@pytest.mark.parametrize("hosted", ["--listen", "MARCHWARDEN_URL"])
def test_a_hosted_site_has_no_switch_and_ignores_an_old_choice(site, settings, hosted):
    share, session = site
    (settings.DATA / "let-phones-in").touch()
    listen = hosted == "--listen"
    server = Server(hosted, "127.0.0.1") if listen else Server(**{hosted: "http://war.example.org"})
    with server:
        referee = Visitor(server, session)
        assert "Let phones in" not in referee.get(share).text
        referee.post(share, {"phones": "on"})
        assert listening(server) == [("127.0.0.1", server.port)]
