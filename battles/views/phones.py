"""The share page's Let phones in."""

from django.contrib import messages

from campaign.access import Request, is_first_referee
from campaign.project import phones


def _may_turn(request: Request) -> bool:
    return bool(phones.switch and phones.at_the_computer(request) and is_first_referee(request))


def shown(request: Request) -> dict[str, bool] | None:
    if not phones.switch:
        return None
    phones.switch.refresh()
    return {"on": phones.switch.on, "yours": _may_turn(request)}


def turn(request: Request) -> None:
    if not (phones.switch and _may_turn(request)):
        words = "Only the first referee can turn that, at the computer that runs Marchwarden."
        messages.error(request, words)
        return
    if (wanted := request.POST["phones"]) not in ("on", "off"):
        messages.error(request, "Nothing was changed. Press On or Off.")
        return
    try:
        phones.switch.turn(wanted == "on")
    except OSError as error:
        messages.error(request, f"The switch was not turned. {phones.in_words(error)}")
    else:
        done = "Phones are let in." if wanted == "on" else "Only this computer is let in now."
        messages.success(request, done)
