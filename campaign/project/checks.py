import re
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error


def check_public_url(**_: Any) -> list[CheckMessage]:
    if re.fullmatch(r"(https?://[a-z0-9.-]+(:[0-9]+)?)?", settings.PUBLIC_URL):
        return []
    return [
        Error(
            f"MARCHWARDEN_URL is not an address that players can open: {settings.PUBLIC_URL}",
            hint="Give the scheme and host, with no path: https://war.example.org",
            id="campaign.E001",
        )
    ]
