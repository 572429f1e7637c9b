"""Hundreds of phones ask the very same thing, so an answer is repeated for a moment."""

from contextlib import closing
from time import monotonic
from typing import Any

from django.http import HttpRequest

# Seconds. A change made through this process ends it at once; one made elsewhere waits this long.
MOMENT = 0.25
_ALLOWED = "marchwarden.repeatable"


def allow_repeats(request: HttpRequest) -> None:
    """For a view whose answer is the same whoever asks at this address."""
    request.META[_ALLOWED] = True


class Repeating:
    """Wraps the application, since Django's middleware is most of what a poll costs."""

    def __init__(self, application: Any) -> None:
        self.application = application
        self._forget()

    def _forget(self) -> None:
        self.answers: dict[object, tuple[str, list[tuple[str, str]], bytes]] = {}
        self.until = monotonic() + MOMENT

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Any:
        if environ["REQUEST_METHOD"] != "GET":
            response = self.application(environ, start_response)
            self._forget()
            return response
        if monotonic() >= self.until:
            self._forget()
        answers = self.answers  # an answer begun before a change is forgotten with these
        key = (
            environ.get("HTTP_HOST"),
            environ["PATH_INFO"],
            environ["QUERY_STRING"],
            "HTTP_HX_REQUEST" in environ,
            "HTTP_X_FORWARDED_FOR" in environ,
        )
        if key not in answers:
            head: list[Any] = []
            response = self.application(environ, lambda *given: head.extend(given))
            status, headers = head
            if _ALLOWED not in environ or any(name == "Set-Cookie" for name, _ in headers):
                start_response(status, headers)
                return response
            with closing(response):
                answers[key] = status, headers, b"".join(response)
        status, headers, body = answers[key]
        start_response(status, headers)
        return [body]
