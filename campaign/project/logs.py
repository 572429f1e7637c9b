import logging
import re

_TOKEN = re.compile(r"(/|%2F)(p|join|welcome)(/|%2F)[\w-]+")


class Tokenless(logging.Formatter):
    """Blanks link tokens, in tracebacks too, so that a log can be shown to anyone."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub(r"/\2/[token]", super().format(record))
