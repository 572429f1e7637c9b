"""Sending a download that may hold more pictures than memory does."""

from collections.abc import Iterator
from threading import BoundedSemaphore
from weakref import finalize

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.template.loader import render_to_string

from campaign.pages import download
from campaign.pictures.streams import Stream

# Each holds one of the server's four threads for as long as its reader takes, and play needs some.
MOST_LARGE = 2
_turns = BoundedSemaphore(MOST_LARGE)


class _Turn:
    """Django closes it with the response. A generator that was never begun would not notice."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks = chunks
        self.close = finalize(chunks, _turns.release)  # once, even if the response is only dropped

    def __iter__(self) -> Iterator[bytes]:
        return self.chunks


def send(file: Stream, content_type: str, name: str, extension: str) -> HttpResponseBase:
    response = _response(file, content_type, name, extension)
    # A page cannot see a download begin, so progress.js waits for its cookie to go.
    response.delete_cookie("marchwarden_waiting", samesite="Lax")
    return response


def _response(file: Stream, content_type: str, name: str, extension: str) -> HttpResponseBase:
    if not file.is_large:
        return download(b"".join(file.chunks), content_type, name, extension)
    headers = dict(download(b"", content_type, name, extension).headers)
    headers["Content-Length"] = str(file.size)  # so that one which is cut short cannot look whole
    if not _turns.acquire(blocking=False):
        return HttpResponse(render_to_string("errors/busy.html"), status=503)
    return StreamingHttpResponse(_Turn(file.chunks), headers=headers)
