"""A stand-in for Discord's webhooks, which holds requests to the documented limits.

It takes the place of httpx's transport, so no request leaves the process.
"""

import json
import re
from email import message_from_bytes
from functools import partial

import httpx

TOKEN = "Secret_token-" + "x" * 55


def address(number=1):
    return f"https://discord.com/api/webhooks/{number}/{TOKEN}"


def refusal(status, code, **more):
    return httpx.Response(status, json={"code": code, "message": address(), **more})


def length(text):
    return len(text.encode("utf-16-le")) // 2


class StandIn:
    def __init__(self, monkeypatch):
        self.requests, self.messages = [], {}
        self.before = self.after = lambda: None  # either may answer in its place, or raise
        transport = httpx.MockTransport(self.answer)
        monkeypatch.setattr(httpx, "Client", partial(httpx.Client, transport=transport))

    @property
    def only(self):
        [message] = self.messages.values()
        return message

    def answer(self, request):
        self.requests.append(request)
        if early := self.before():
            return early
        usual = self.store(request)
        return self.after() or usual

    def store(self, request):
        assert (request.url.scheme, request.url.netloc) == ("https", b"discord.com")
        assert re.fullmatch(r"DiscordBot \(\S+, \S+\)", request.headers["User-Agent"])
        path = rf"/api/v10/webhooks/(\d+)/{TOKEN}(?:/messages/(\d+))?"
        webhook, edited = re.fullmatch(path, request.url.path).groups()
        assert request.method == ("PATCH" if edited else "POST")
        place = webhook, request.url.params.get("thread_id")
        if edited and self.messages.get(edited, {}).get("place") != place:
            return refusal(404, 10008)

        payload, files = read(request)
        check(payload, files)

        key = edited or str(1000 + len(self.requests))
        self.messages[key] = payload | {"files": files, "place": place}
        if edited or request.url.params.get("wait") == "true":
            return httpx.Response(200, json={"id": key})
        return httpx.Response(204)


def read(request):
    if request.headers["Content-Type"] == "application/json":
        return json.loads(request.content), {}
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    parts = {
        part.get_param("name", header="Content-Disposition"): part
        for part in message_from_bytes(head + request.content).get_payload()
    }
    payload = json.loads(parts.pop("payload_json").get_payload(decode=True))
    files = {}
    for listed in payload["attachments"]:
        part = parts.pop(f"files[{listed['id']}]")
        files[part.get_filename()] = part.get_payload(decode=True)
    assert not parts
    return payload, files


def check(payload, files):
    assert payload["allowed_mentions"] == {"parse": []}
    assert length(payload.get("content", "")) <= 2000
    assert all(len(content) <= 10 * 2**20 for content in files.values())
    assert all(length(each["description"]) <= 1024 for each in payload.get("attachments", ()))
    embeds = payload.get("embeds", ())
    assert len(embeds) <= 10
    assert embeds or payload["content"].strip()
    texts = []
    for embed in embeds:
        assert embed["image"]["url"].removeprefix("attachment://") in files
        fields = embed.get("fields", [])
        assert len(fields) <= 25
        texts += [(embed.get("title", ""), 256), (embed.get("description", ""), 4096)]
        texts += [(embed.get("footer", {}).get("text", ""), 2048)]
        texts += [
            (f[part], most) for f in fields for part, most in (("name", 256), ("value", 1024))
        ]
    assert all(length(text) <= most for text, most in texts)
    assert sum(length(text) for text, _ in texts) <= 6000
