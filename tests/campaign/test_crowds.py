"""Many connections to the real server, and answers that are repeated to them."""

import os
import re
import socket
from html import unescape
from time import sleep

import pytest
from django.urls import reverse

from campaign import links
from campaign.project import web
from campaign.project.repeats import MOMENT
from tests.servers import Server, Visitor, session_of
from tests.table import HTMX

LOOP = "from campaign.project import loop, repeats\n"
WINDOWS = LOOP + "loop.Selector, loop.InGroups.size = loop.InGroups, 50"


def poll_of(visitor, link):
    page = visitor.get(reverse("player_table", args=[link.token]))
    return unescape(re.search(r'hx-get="([^"]+)"', page.text)[1])


@pytest.mark.skipif(os.name != "posix", reason="it raises its own limit on open files")
@pytest.mark.parametrize("first", ["", WINDOWS], ids=["as it comes", "as on Windows"])
def test_six_hundred_players_stay_connected(transactional_db, sample, first):
    web._room()
    with Server(first=first) as server:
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


def test_a_repeated_answer_ends_with_a_change_made_here(transactional_db, sample, referee):
    link, other = sample.links.all()[:2]
    with Server(first=LOOP + "repeats.MOMENT = 600") as server:
        player = Visitor(server)
        poll, others_poll = poll_of(player, link), poll_of(player, other)
        assert player.get(poll, HTMX).text == player.get(others_poll, HTMX).text == ""
        assert "<html" in player.get(poll).text
        assert player.get(poll, HTMX | {"Host": "evil.example"}).status == 400

        for _ in range(2):
            once = Visitor(server).get(poll + "0", HTMX | {"Connection": "close"})
            assert once.will_close
            assert 'id="live"' in once.text

        other.delete()
        assert player.get(others_poll, HTMX).status == 200  # so it was repeated
        revoke = reverse("change_link", args=[sample.pk, link.pk])
        desk = Visitor(server, session_of(referee))
        assert desk.post(revoke, {"revoke": ""}).status == 302
        assert player.get(poll, HTMX).status == 286

        assert desk.get(share := reverse("share", args=[sample.pk])).status == 200
        assert player.get(share).status == 302  # no other page is repeated


def test_a_change_made_by_another_process_gets_through(transactional_db, sample):
    link = sample.links.first()
    with Server() as server:
        player = Visitor(server)
        poll = poll_of(player, link)
        assert player.get(poll, HTMX).status == 200
        links.revoke(link)
        sleep(MOMENT)
        assert player.get(poll, HTMX).status == 286
