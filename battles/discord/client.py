"""One request to Discord, and what its answer means.

httpx's errors and Discord's own words may quote the address, so neither is ever passed on.
"""

import json
import math
import re
from typing import TYPE_CHECKING, Any

from django.views.decorators.debug import sensitive_variables

from battles.exports.discord_message import Message
from battles.values.webhooks import Webhook

if TYPE_CHECKING:
    import httpx

SECONDS_TO_CONNECT, SECONDS_TO_ANSWER = 5, 20
_UNKNOWN_MESSAGE = 10008
_NO_SUCH_WEBHOOK = (10015, 50027)  # unknown, and the wrong token
_BLOCKED = "The server’s filters blocked it. Change the words or links, or its AutoMod rules."
_ADVICE = {
    10003: "It knows no such thread. Check the thread’s id, and replace the channel’s address.",
    200000: _BLOCKED,
    200001: _BLOCKED,
    240000: _BLOCKED,
    50083: "The thread is archived. Write something in it to open it again.",
    160005: "The thread is locked. Unlock it in Discord.",
    220001: "The channel is a forum, so its address needs ?thread_id= and a thread’s id after it.",
}


class NotPosted(Exception):
    """Says why, in words for the referee."""


class WebhookGone(NotPosted):
    pass


class MessageGone(NotPosted):
    pass


class OutcomeUnknown(NotPosted):
    pass


@sensitive_variables()
def send(webhook: Webhook, message: Message, message_id: str = "") -> str:
    """Posts the message, or puts it in place of the one with this id. Gives its id."""
    from importlib.metadata import version

    import httpx  # slow to import, and most referees never need it

    address = f"https://discord.com/api/v10/webhooks/{webhook.id}/{webhook.token}"
    query = {"thread_id": webhook.thread_id} if webhook.thread_id else {}
    agent = f"DiscordBot (marchwarden, {version('marchwarden')})"
    body: dict[str, Any] = {"json": message.payload}
    if message.pictures:
        files = {
            f"files[{n}]": (name, content, "image/png")
            for n, (name, content) in enumerate(message.pictures.items())
        }
        body = {"data": {"payload_json": json.dumps(message.payload)}, "files": files}
    try:
        with _client() as client:
            answer = client.request(
                "PATCH" if message_id else "POST",
                f"{address}/messages/{message_id}" if message_id else address,
                params=query if message_id else query | {"wait": "true"},
                headers={"User-Agent": agent},
                **body,
            )
    except httpx.ProxyError:
        raise NotPosted(
            "The proxy of the computer running Marchwarden refused it, so nothing was sent."
        ) from None
    except (httpx.ConnectError, httpx.ConnectTimeout):
        raise NotPosted(
            "Discord could not be reached, so nothing was sent. "
            "Check that the computer running Marchwarden is on the internet."
        ) from None
    except httpx.HTTPError:
        raise _unknown("Discord did not answer", message_id) from None
    return _read(answer, message_id)


def _client() -> "httpx.Client":
    """It reads the computer's proxy and certificate settings. A proxy's may hold a password."""
    import httpx

    timeout = httpx.Timeout(SECONDS_TO_ANSWER, connect=SECONDS_TO_CONNECT)
    try:
        return httpx.Client(timeout=timeout, follow_redirects=False)
    except OSError:
        fault = "certificates that it cannot read. Correct or remove SSL_CERT_FILE"
    except (ImportError, ValueError, httpx.InvalidURL):
        fault = (
            "a proxy that it cannot use, such as a SOCKS one. "
            "Check ALL_PROXY, HTTPS_PROXY, HTTP_PROXY and NO_PROXY"
        )
    raise NotPosted(
        f"Nothing was sent. The computer running Marchwarden names {fault}, and start it again."
    )


def _read(answer: "httpx.Response", editing: str) -> str:
    status, said = answer.status_code, _body(answer)
    code = said["code"] if isinstance(said.get("code"), int) else 0
    if answer.is_success and re.fullmatch(r"[0-9]{1,20}", str(said.get("id"))):
        return str(said["id"])
    if answer.is_success or answer.is_server_error:
        raise _unknown("Discord gave no proper answer", editing)
    if status == 429:
        wait = _wait(said.get("retry_after", answer.headers.get("Retry-After")))
        raise NotPosted(f"Discord is getting too many messages. Wait {wait}, and try again.")
    if status == 404 and editing and code == _UNKNOWN_MESSAGE:
        raise MessageGone("That message was deleted in Discord. You can post it afresh.")
    if code in _NO_SUCH_WEBHOOK:  # a bare 404 may be for a thread, or a proxy's own
        raise WebhookGone("Discord does not know that webhook, so nothing was posted.")
    if status < 400:
        raise NotPosted("The answer pointed to another address, where Marchwarden will not go.")
    advice = _ADVICE.get(code, "Check the channel’s address, or copy the text in by hand.")
    raise NotPosted(f"Discord refused it (error {code or status}). {advice}")


def _body(answer: "httpx.Response") -> dict[str, Any]:
    try:
        said = answer.json()
    except ValueError:
        return {}
    return said if isinstance(said, dict) else {}


def _unknown(why: str, editing: str) -> OutcomeUnknown:
    if editing:
        return OutcomeUnknown(
            f"{why}, so the message may or may not have been updated. It is safe to try again."
        )
    return OutcomeUnknown(f"{why}, so the message may or may not have arrived.")


def _wait(retry_after: Any) -> str:
    try:
        seconds = max(1, math.ceil(float(retry_after)))
    except (TypeError, ValueError, OverflowError):
        return "a minute"
    if seconds > 120:
        return f"{math.ceil(seconds / 60)} minutes"
    return "a second" if seconds == 1 else f"{seconds} seconds"
