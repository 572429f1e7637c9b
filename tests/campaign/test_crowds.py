"""Many connections to the real server."""

import os
import re
import socket
from html import unescape

import pytest
from django.urls import reverse

from campaign import links
from campaign.project import web
from tests.servers import Server, Visitor, session_of
from tests.table import HTMX


def poll_of(visitor, link):
    page = visitor.get(reverse("player_table", args=[link.token]))
    return unescape(re.search(r'hx-get="([^"]+)"', page.text)[1])


@pytest.mark.skipif(os.name != "posix", reason="it raises its own limit on open files")
def test_six_hundred_players_stay_connected(transactional_db, sample):
    web.make_room()
    with Server() as server:
        crowd = [Visitor(server) for _ in range(600)]
        poll = poll_of(crowd[0], sample.links.first())
        for visitor in crowd:
            visitor.link.request("GET", poll, headers=HTMX)
        for visitor in crowd:
            response = visitor.link.getresponse()
            assert (response.status, response.read(), response.will_close) == (200, b"", False)
        for visitor in crowd[::2]:
            visitor.link.close()
        assert all(visitor.get(poll, HTMX).status == 200 for visitor in crowd[::7])
    assert not server.errors.read_text()


def test_polls_sent_without_waiting_are_answered_in_order(transactional_db, sample):
    with Server() as server, socket.create_connection(("127.0.0.1", server.port), 60) as link:
        poll = poll_of(Visitor(server), sample.links.first())
        ask = "GET {} HTTP/1.1\r\nHost: localhost\r\nHX-Request: true\r\n{}\r\n".format
        asked = [ask(poll, ""), ask("/nowhere/", ""), ask(poll, "")] * 3
        link.sendall("".join([*asked, ask(poll, "Connection: close\r\n")]).encode())
        said = b"".join(iter(lambda: link.recv(65536), b""))
    assert re.findall(rb"HTTP/1.1 (\d+)", said) == [b"200", b"404", b"200"] * 3 + [b"200"]


def test_a_revoked_link_stops_at_its_next_poll(transactional_db, sample, referee):
    link, other = sample.links.all()[:2]
    with Server() as server:
        player = Visitor(server)
        poll, others_poll = poll_of(player, link), poll_of(player, other)
        assert player.get(poll, HTMX).text == player.get(others_poll, HTMX).text == ""
        assert "<html" in player.get(poll).text
        assert 'id="live"' in player.get(poll + "0", HTMX).text
        assert player.get(poll, HTMX | {"Host": "evil.example"}).status == 400

        revoke = reverse("change_link", args=[sample.pk, link.pk])
        assert Visitor(server, session_of(referee)).post(revoke, {"revoke": ""}).status == 302
        assert [player.get(each, HTMX).status for each in (poll, others_poll)] == [286, 200]


def test_a_change_made_by_another_process_gets_through(transactional_db, sample):
    link = sample.links.first()
    with Server() as server:
        player = Visitor(server)
        poll = poll_of(player, link)
        assert player.get(poll, HTMX).status == 200
        links.revoke(link)
        assert player.get(poll, HTMX).status == 286
