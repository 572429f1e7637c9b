"""Every box of every form, with everything that should not be typed there."""

import re

import pytest

from tests.routes import every_route
from tests.table import HTMX, form_data, parsed, rolled_back

JUNK = ["", "9" * 5000, "-1", "1e999 many", "a\0b", "\u202eשלום ٣²"]
# Boxes that start empty, with something that gets a form past them.
FILLED = {"name": "New", "heads": "1", "percent": "5", "reason": "Why", "text": "5 mammoths"}
FILLED |= {"side": "0", "result": "fled", "army": "1", "new_domain": "Fens"}
PREVIEWS = {"rematch": ("battles/new/preview/", "battles/new/odds/")}


def forms_on(client, route):
    page = client.get(route.address)
    if page.status_code != 200 or not page["Content-Type"].startswith("text/html"):
        return
    for nth, form in enumerate(parsed(page).iter("form")):
        data = dict(form_data(page, nth).lists())
        names = {box.get("name") for box in form.iter()} - {None, "csrfmiddlewaretoken"}
        data |= {n: [FILLED[n]] for n in names & FILLED.keys() if not any(data.get(n, ()))}
        method, action = form.get("method", "get"), form.get("action", "#")
        yield method, route.address if action[0] == "#" else action, data, names
        for preview in PREVIEWS.get(route.name, ()) if "rematch_of" in names else ():
            yield method, action.replace("battles/new/", preview), data, names


def shape(text):
    return re.sub(r"[0-9a-f]{8,}|\d+|^[ab]-", "", text)


@pytest.mark.parametrize("junk", JUNK, ids=["empty", "huge", "negative", "words", "nul", "rtl"])
def test_no_form_fails_and_a_refusal_says_why(furnished, owner, junk):
    tried = set()
    for route in every_route(furnished):
        for method, action, data, names in forms_on(owner, route):
            for name in sorted(names):
                if (box := (shape(action), shape(name))) in tried or action == "/logout/":
                    continue
                tried.add(box)
                with rolled_back():
                    response = getattr(owner, method)(action, data | {name: junk})
                refused = (409, 429) if action.startswith("/p/") else (429,)
                assert response.status_code in (200, 302, 404, *refused), box
                if (method, response.status_code) == ("post", 200) and "<main" in response.text:
                    said = re.findall(r'class="(?:wrong|notice error)"', response.text)
                    assert said[1:] or "Import 1 unit" in response.text or name == "refresh", box
    assert len(tried) > 250


@pytest.mark.parametrize("junk", JUNK[1:], ids=["huge", "negative", "words", "nul", "rtl"])
def test_no_address_fails_on_its_query(furnished, owner, junk):
    query = dict.fromkeys(
        ("q", "page", "army", "domain", "a-armies", "side", "layout", "seen"), junk
    )
    for route in every_route(furnished):
        response = owner.get(route.address.partition("?")[0], query, headers=HTMX)
        assert response.status_code not in (409, 500), route
