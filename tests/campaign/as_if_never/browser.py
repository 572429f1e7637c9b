"""Filling in the pages' forms. Only what a page offers can be typed or chosen."""

import re
from collections import defaultdict
from html.parser import HTMLParser

from django.contrib.messages import ERROR, get_messages
from django.urls import reverse

from tests.table import HTMX


class Refused(Exception):
    """A page would not take it."""


class Form(HTMLParser):
    """The main form on a page that posts. Thousands are read, and html5lib is too slow for that."""

    def __init__(self, page):
        super().__init__()
        if page.status_code != 200:
            raise Refused(f"{page.request['PATH_INFO']} does not open: {page.status_code}")
        self.address = page.wsgi_request.get_full_path()
        self.data, self.offered, self.boxes = {}, defaultdict(list), set()
        self.list = self.area = None
        main = page.text.rpartition("<main")[2]
        forms = re.findall(r'<form[^>]*method="post".*?</form>', main, re.DOTALL)
        self.feed(max(forms, key=len, default=""))

    def handle_starttag(self, tag, attributes):
        box = dict(attributes)
        name, value = box.get("name"), box.get("value") or ""
        if tag == "option" and self.list:
            self.offered[self.list].append(value)
            if "selected" in box or self.list not in self.data:
                self.data[self.list] = value
        if not name:
            return
        self.boxes.add(name)
        if tag == "select":
            self.list = name
        elif tag == "textarea":
            self.area, self.data[name] = name, ""
        elif tag == "button" or box.get("type") in ("checkbox", "radio"):
            self.offered[name].append(value if tag == "button" else value or "on")
            if "checked" in box:
                self.data[name] = value or "on"
        elif box.get("type") != "file":
            self.data[name] = value

    def handle_data(self, text):
        if self.area:
            self.data[self.area] += text.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.list = self.area = None

    def filled(self, typed):
        """True ticks a box, False clears it, None empties one, and a row stands for its id."""
        data = dict(self.data)
        for name, value in typed.items():
            if name == "hidden":  # whom it is known to
                value = value[0] if isinstance(value, tuple) else not value and "everyone"
            if value is False:
                data.pop(name, None)
                continue
            text = "on" if value is True else "" if value is None else getattr(value, "pk", value)
            data[name] = str(text)
            if name not in self.boxes or data[name] not in self.offered.get(name, [data[name]]):
                raise Refused(f"{self.address} does not offer {name} = {value}")
        return data


class Browser:
    def __init__(self, client, campaign):
        self.client, self.campaign = client, campaign

    def address(self, page, *parts):
        return reverse(page, args=[self.campaign.pk, *(getattr(p, "pk", p) for p in parts)])

    def open(self, page, *parts, **query):
        return Form(self.client.get(self.address(page, *parts), query, headers=HTMX))

    def save(self, form, typed=None, **unlisted):
        """`unlisted` are boxes that the page would add as the form is filled in."""
        self.post(form.address, form.filled(typed or {}) | unlisted)

    def send(self, page, *parts, **typed):
        self.save(self.open(page, *parts), typed)

    def post(self, address, data=None):
        answer = self.client.post(address, data)
        errors = [str(each) for each in get_messages(answer.wsgi_request) if each.level == ERROR]
        self.client.cookies.pop("messages", None)
        if warned := re.findall(r'name="confirmed"\s+value="(\w+)"(?!\s+checked)', answer.text):
            return self.post(address, data | {"confirmed": warned})
        if answer.status_code != 302 or errors:
            main = answer.text.partition('id="trouble"')[2].partition("</p>")[2]
            errors += re.findall(r"(?:error|wrong)[^<>]*>(?:\s*<li>)?\s*([^<\s][^<]*)", main)
            raise Refused(f"{address}: {' '.join(errors) or answer.status_code}")
        return None
