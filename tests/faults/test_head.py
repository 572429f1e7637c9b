"""A reply to HEAD ends with its headers, so the next reply on that connection is right."""

import io
import socket
from http.client import parse_headers

from django.conf import settings

from tests.servers import Server

# Nothing in the product streams or crashes today, so the server is given views that do.
MORE_VIEWS = """
import io, django
django.setup()
from django.contrib.auth.decorators import login_not_required as public
from django.http import FileResponse, StreamingHttpResponse
from django.urls import path
from campaign.project.urls import urlpatterns
urlpatterns += [
    path("streamed", public(lambda _: StreamingHttpResponse(iter([b"one", b"two"])))),
    path("file", public(lambda _: FileResponse(io.BytesIO(b"a file")))),
    path("crash", public(lambda _: 1 / 0)),
]
"""


def test_each_kind_of_reply(session, campaign):
    def ask(method, address, host="localhost", more=""):
        cookie = f"Cookie: {settings.SESSION_COOKIE_NAME}={session}\r\n"
        return f"{method} {address} HTTP/1.1\r\nHost: {host}\r\n{cookie}{more}\r\n"

    def heard(address, host):
        """The status and length, and how what follows the headers begins."""
        last = ask("GET", "/healthz", more="Connection: close\r\n")
        with socket.create_connection(("127.0.0.1", server.port), 60) as link:
            link.sendall((ask("HEAD", address, host) + last).encode())
            said = io.BytesIO(b"".join(iter(lambda: link.recv(65536), b"")))
        status = int(said.readline().split()[1])
        return status, int(parse_headers(said)["Content-Length"] or 0) > 0, said.read(15)

    statuses = {
        ("/rules/", "localhost"): 200,
        (f"/c/{campaign.pk}/campaign.json", "localhost"): 200,
        ("/static/styles/theme.css", "localhost"): 200,
        ("/streamed", "localhost"): 200,
        ("/file", "localhost"): 200,
        ("/rules/", "unknown.example"): 400,
        ("/nowhere/", "localhost"): 404,
        ("/static/nowhere.css", "localhost"): 404,
        ("/crash", "localhost"): 500,
    }
    with Server(first=MORE_VIEWS) as server:
        assert {asked: heard(*asked) for asked in statuses} == {
            asked: (status, True, b"HTTP/1.1 200 OK") for asked, status in statuses.items()
        }
