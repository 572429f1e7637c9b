"""One server, used at once on the laptop, on its network, and through a tunnel."""

import re
from http.client import HTTPConnection, HTTPSConnection

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from tests.factories import PASSWORD
from tests.servers import Visitor, session_of
from tests.tunnel import LAN, tunnelled


@pytest.fixture(scope="module")
def tunnel(django_db_setup):
    with tunnelled() as running:
        yield running


@pytest.fixture
def referee(transactional_db, referee):
    referee.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6)  # as the server hashes
    referee.save()
    return referee


def arriving(tunnel, way, session="none"):
    visitor, port = Visitor(tunnel.app, session), tunnel.app.port
    origin = {"laptop": f"http://localhost:{port}", "lan": f"http://{LAN}:{port}"}.get(
        way, tunnel.url
    )
    visitor.headers |= {"Host": origin.partition("//")[2], "Origin": origin}
    if way == "tunnel":
        visitor.link = HTTPSConnection("127.0.0.1", tunnel.server_port, context=tunnel.trust)
    if way == "lan":
        visitor.link = HTTPConnection("127.0.0.1", port, source_address=("127.0.0.2", 0))
        try:
            visitor.link.connect()
        except OSError:
            pytest.skip("This computer has no 127.0.0.2.")
    return visitor


def log_in(visitor, referee, password=PASSWORD, headers=None):
    return visitor.post("/login/", {"username": referee.username, "password": password}, headers)


def protections(response):
    kept = [each for each in response.headers.get_all("Set-Cookie") if "Max-Age=0" not in each]
    secure = {"; Secure" in cookie for cookie in kept}
    return secure | {"Strict-Transport-Security" in response.headers}


@pytest.mark.parametrize("way", ["laptop", "lan", "tunnel"])
def test_each_way_in_logs_in_and_gives_public_links(tunnel, referee, sample, way):
    visitor = arriving(tunnel, way)
    assert log_in(visitor, referee, headers={"Origin": "https://evil.example"}).status == 403
    response = log_in(visitor, referee)
    assert (response.status, protections(response)) == (302, {way == "tunnel"})
    page = arriving(tunnel, way, session_of(referee)).get(f"/c/{sample.pk}/share/")
    assert set(re.findall(r"(https?://[^/]+)/p/", page.text)) == {tunnel.url}


def test_a_code_is_the_same_by_every_way_in(tunnel, referee, sample):
    code = f"/c/{sample.pk}/share/{sample.links.first().pk}/code.svg"
    visitors = [arriving(tunnel, way, session_of(referee)) for way in ("laptop", "lan", "tunnel")]
    (drawn,) = {visitor.get(code).text for visitor in visitors}
    assert "<svg" in drawn


def test_no_header_changes_the_way_that_a_request_came(tunnel, transactional_db):
    claims = {"X-Forwarded-For": "127.0.0.1", "X-Forwarded-Proto": "https"}
    assert protections(arriving(tunnel, "lan").get("/login/", claims)) == {False}
    assert protections(arriving(tunnel, "tunnel").get("/login/", {"Host": "localhost"})) == {True}


@pytest.mark.parametrize("way", ["lan", "tunnel"])
def test_a_guesser_cannot_change_address_or_lock_the_laptop_out(tunnel, referee, way):
    for claimed in ["127.0.0.1"] * 3 + [f"198.51.100.{n}" for n in range(3)]:
        log_in(arriving(tunnel, way), referee, "guess", {"X-Forwarded-For": claimed})
    assert log_in(arriving(tunnel, way), referee).status == 429
    assert log_in(arriving(tunnel, "laptop"), referee).status == 302


def test_the_welcome_link_is_told_only_to_the_terminal(tmp_path):
    with tunnelled(MARCHWARDEN_DATA=str(tmp_path), DATABASE_URL="") as tunnel:
        path = re.search(r"/welcome/\w+/", tunnel.app.said)[0]
        assert tunnel.url + path in tunnel.app.said
        assert tunnel.app.url + path in tunnel.app.said
        for way in ("laptop", "tunnel"):
            visitor = arriving(tunnel, way)
            assert path not in visitor.get("/login/").text
            assert visitor.get(f"/welcome/{'0' * 32}/").status == 404
            assert visitor.get(path).status == 200
