"""What a page or a download says, in a form that outlasts changes of markup."""

import re

import html5lib
from django.test import Client

from battles.models import Battle, Step
from campaign.models import Army, Character, Domain, Place, Referee, Unit
from tests import factories

BLOCKS = {"p", "li", "tr", "div", "h1", "h2", "h3", "h4", "blockquote", "figure", "dt", "summary"}
CONTROLS = {"nav", "button", "select", "script", "noscript"}


def _words(element):
    if element.tag in CONTROLS or element.get("id") == "trouble" or callable(element.tag):
        return ""
    if element.tag == "input" and element.get("type") == "text":
        return f" {element.get('value', '')} "
    inner = element.text or ""
    inner += "".join(_words(child) + (child.tail or "") for child in element)
    if element.tag in BLOCKS:
        return f"\0{inner}\0"
    return (
        f" {inner} " if element.tag in ("td", "th", "dd", "small") or "}" in element.tag else inner
    )


def said(response):
    """A download's lines exactly, or the words of each block of a page."""
    assert response.status_code == 200
    if "Content-Disposition" in response:
        return response.text.split("\n")
    main = html5lib.parse(response.text, "etree", False).find(".//main")
    return [line for block in _words(main).split("\0") if (line := " ".join(block.split()))]


def said_on_every_page(client, address):
    """A long list as one, so that it does not matter where its pages break.

    A recap is read with the reports that it links to.
    """
    response, number = client.get(address), 2
    lines = said(response)
    for report in re.findall(r'href="([^"]+)">Read on', response.text):
        lines += said(client.get(report))
    while re.search(rf'href="[^"]*[?;]page={number}\b', response.text):
        response = client.get(f"{address}{'&' if '?' in address else '?'}page={number}")
        lines += said(response)
        number += 1
    return lines


def own_words():
    """The campaign's names and notes."""
    models = Army, Character, Domain, Place, Unit
    names = {name for model in models for name in model.objects.values_list("name", flat=True)}
    names |= set(Battle.objects.values_list("title", flat=True))
    return names | set(Step.objects.values_list("note", flat=True))


def facts(lines, words):
    """The figures on a page, and which of these words it has. Other words may improve.

    So estimates are exempt, since version 1 spelt them out. An enemy's estimated losses, which
    could contradict its estimated strength, are now a share.
    """
    text = "\n".join(line for line in lines if "Strength over time" not in line)
    text = text.replace("&#33;", "!")  # an escape, not a figure
    # History now gives a change its session's date.
    figures = re.findall(r"\d+(?:[,./]\d+)*", re.sub(r"(?m)^(Session \d+) · .*", r"\1", text))
    folded = text.casefold()
    return {each for each in words if each.casefold() in folded} | set(figures)


def logged_in(name):
    client = Client()
    client.force_login(Referee.objects.get(username=name), factories.BACKEND)
    return client
