"""What a tunnel does, on loopback: end TLS, say who is asking, and pass the request on."""

import ssl
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme

from tests.servers import Server

NAME = "war.example.org"
# A laptop on a home network. Tests name that address in `Host`, and connect only to loopback.
LAN = "192.168.1.20"
ON_A_NETWORK = f"""
import ifaddr
ifaddr.get_adapters = lambda: [ifaddr.Adapter("en0", "en0", [ifaddr.IP("{LAN}", 24, "en0")])]
"""


class _Forward(BaseHTTPRequestHandler):
    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hops = [*self.headers.get_all("X-Forwarded-For", []), self.server.visitor]
        added = {"X-Forwarded-For": ", ".join(hops), "X-Forwarded-Proto": "https"}
        with closing(HTTPConnection("127.0.0.1", self.server.app.port)) as link:
            link.request(self.command, self.path, body, dict(self.headers) | added)
            response = link.getresponse()
            self.send_response_only(response.status)
            for header in response.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(response.read())

    do_GET = do_POST = forward


@contextmanager
def tunnelled(**variables):
    """The tunnel: its `url`, the `app` behind it, and the `visitor` that it says is asking."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(NAME, "127.0.0.1").configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Forward) as tunnel:
        tunnel.socket = context.wrap_socket(
            tunnel.socket, server_side=True, do_handshake_on_connect=False
        )
        tunnel.url, tunnel.visitor = f"https://{NAME}:{tunnel.server_port}", "203.0.113.9"
        tunnel.trust = ssl.create_default_context()
        authority.configure_trust(tunnel.trust)
        with Server(
            "--lan", first=ON_A_NETWORK, MARCHWARDEN_URL=tunnel.url, **variables
        ) as tunnel.app:
            threading.Thread(target=tunnel.serve_forever, daemon=True).start()
            try:
                yield tunnel
            finally:
                tunnel.shutdown()
