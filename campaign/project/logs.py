import logging
import re

from django.http import HttpRequest
from django.views.debug import SafeExceptionReporterFilter

_TOKEN = re.compile(r"(/|%2F)(p|join|welcome)(/|%2F)[\w-]+")
_WEBHOOK = re.compile(r"webhooks(/|%2F)\d+(/|%2F)[\w-]+")


class Tokenless(logging.Formatter):
    """Blanks link and webhook tokens, in tracebacks too, so that a log can be shown to anyone."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        text = _WEBHOOK.sub("webhooks/[token]", super().format(record))
        return _TOKEN.sub(r"/\2/[token]", text)


class AlwaysDiscreet(SafeExceptionReporterFilter):
    """Django's own filter shows what is marked as sensitive whenever debugging is on."""

    def is_active(self, request: HttpRequest | None) -> bool:
        return True
