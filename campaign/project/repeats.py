"""Hundreds of phones ask the very same thing, so the server repeats an answer for a moment.

Handing a poll to a thread and through Django costs far more than reading and answering it.
"""

from time import monotonic
from typing import Any

from django.http import HttpRequest
from waitress.task import WSGITask

# Seconds. A change made through this process ends it at once; one made elsewhere waits this long.
MOMENT = 0.25
_ALLOWED = "marchwarden.repeatable"


def allow_repeats(request: HttpRequest) -> None:
    """For a view whose answer is the same whoever asks at this address."""
    request.META[_ALLOWED] = True


def _key(request: Any) -> object:
    headers = request.headers
    return (
        (request.command, request.request_uri, request.version),
        (headers.get("HOST"), headers.get("CONNECTION")),
        ("HX_REQUEST" in headers, "X_FORWARDED_FOR" in headers),
    )


class Repeats:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        # Each as it was sent, and whether the connection was then closed.
        self._answers: dict[object, tuple[bytes, bool]] = {}
        self._until = monotonic() + MOMENT

    def answers(self) -> dict[object, tuple[bytes, bool]]:
        if monotonic() >= self._until:
            self.forget()
        return self._answers

    def answered(self, channel: Any) -> bool:
        """Answer a connection's request if that can be done from memory, and without waiting."""
        request, *more = channel.requests
        if more or request.error or channel.total_outbufs_len or not channel.connected:
            return False
        if not (answer := self.answers().get(_key(request))):
            return False
        sent, closing = answer
        channel.write_soon(sent)
        # As waitress ends a request: the next gets a new buffer, so that this one does not grow.
        channel.current_outbuf_count = channel.adj.outbuf_high_watermark
        channel.close_when_flushed = closing
        channel.requests.pop().close()
        return True


class Remembering(WSGITask):
    """A request that does go to Django."""

    channel: Any
    environ: Any
    request: Any

    def service(self) -> None:
        # Taken first, so that an answer begun before a change is forgotten with the rest.
        answers = self.channel.server.repeats.answers()
        if answer := answers.get(_key(self.request)):  # given while this one was queueing
            sent, self.close_on_finish = answer
            self.channel.write_soon(sent)
            return
        self.kept: list[bytes] = []
        super().service()
        if self.kept and self.content_bytes_written == self.content_length:
            answers[_key(self.request)] = b"".join(self.kept), self.close_on_finish

    def build_response_header(self) -> bytes:
        if self.request.command not in ("GET", "HEAD"):
            self.channel.server.repeats.forget()  # before whoever made the change hears of it
        head = super().build_response_header()
        if _ALLOWED in self.environ and b"\r\nSet-Cookie:" not in head:
            self.kept.append(head)
        return head

    def write(self, data: bytes) -> None:
        super().write(data)
        if self.kept:
            self.kept.append(data)
