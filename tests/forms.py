"""Sending any route's form with something new in it."""

from tests.table import form_data, parsed

# Boxes that start empty, with something that gets a form past them.
FILLED = {"name": "New", "heads": "1", "percent": "5", "reason": "Why", "text": "5 archers"}
FILLED |= {"side": "0", "result": "fled", "new_domain": "Fens", "note": "A note"}
FILLED |= {"description": "Some words", "a-troops": "5 levy", "b-troops": "6 levy"}


def filled(page):
    """What a browser would send from the page's last form, with its empty boxes filled."""
    data, form = form_data(page), list(parsed(page).iter("form"))[-1]
    for box in form.iter():
        name = box.get("name")
        if name and not any(data.getlist(name)):
            options = [each.get("value") for each in box.iter("option") if each.get("value")]
            if name in FILLED:
                data[name] = FILLED[name]
            elif options and box.get("required") is not None:
                data[name] = options[0]
    return data


def send_filled(client, route):
    if route.method == "post":
        return client.post(route.address)
    page = client.get(route.address)
    if not page["Content-Type"].startswith("text/html") or "<form" not in page.text:
        return page
    return client.post(route.address, dict(filled(page).lists()))
