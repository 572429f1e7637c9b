"""Sending any route's form with something new in it."""

from urllib.parse import urljoin

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.table import form_data, parsed

# Boxes that start empty, with something that gets a form past them.
FILLED = {"name": "New", "heads": "1", "percent": "5", "reason": "Why", "text": "5 archers"}
FILLED |= {"side": "0", "result": "fled", "note": "A note", "more": "mud 2", "description": "Words"}
FILLED |= {"a-troops": "5 levy", "b-troops": "6 levy", "title": "A title"}
FILLED |= {"to": "Elsewhere", "days": "2", "amount": "5"}


def form_of(client, route):
    """The address that the route's last posting form goes to, and what it sends when filled in."""
    page = client.get(route.address)
    if route.method != "get" or not page["Content-Type"].startswith("text/html"):
        return None, None
    forms = [(n, f) for n, f in enumerate(parsed(page).iter("form")) if f.get("method") == "post"]
    if not forms or forms[-1][1].get("action") == "/logout/":
        return None, None
    nth, form = forms[-1]
    data, action = form_data(page, nth), form.get("action", "#")
    for box in form.iter():
        name = box.get("name")
        if name and not any(data.getlist(name)) and box.get("type") != "hidden":
            options = [each.get("value") for each in box.iter("option") if each.get("value")]
            if name in FILLED:
                data[name] = FILLED[name]
            elif options and (
                box.get("required") is not None or route.name in ("add", "free_captives")
            ):
                data[name] = options[-1]
            elif name == "units":
                data[name] = box.get("value")
    action = urljoin(route.address, action.partition("#")[0])
    if route.name == "import":
        data = form_data(client.post(action, dict(data.lists())))
        data["confirm"] = ""
    return action, data


def send(client, action, data, file=b""):
    upload = {"file": SimpleUploadedFile("c.json", file)} if action == "/restore/" else {}
    return client.post(action, dict(data.lists()) | upload)


def send_filled(client, route):
    action, data = form_of(client, route)
    return send(client, action, data) if action else client.post(route.address)
