"""A webhook's address, taken apart so that nothing typed decides where a request goes."""

import re
from dataclasses import dataclass, field

_ADDRESS = re.compile(
    r"(?i:https://(?:ptb\.|canary\.)?discord(?:app)?\.com)/api(?:/v\d{1,2})?"
    r"/webhooks/(?P<id>\d{1,20})/(?P<token>[\w-]{1,200})/?"
    r"(?:\?(?:wait=\w+&)?(?:thread_id=(?P<thread_id>\d{1,20})(?:&wait=\w+)?|wait=\w+))?",
    re.ASCII,
)


@dataclass(frozen=True)
class Webhook:
    id: str
    token: str = field(repr=False)
    thread_id: str = ""


def read_address(address: str) -> Webhook | None:
    found = _ADDRESS.fullmatch(address)
    return Webhook(**found.groupdict("")) if found else None
