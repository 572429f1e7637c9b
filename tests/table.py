"""What a referee does at the table, through the same forms and steps as the pages."""

import re
from contextlib import contextmanager
from copy import copy
from functools import lru_cache

import html5lib
from django.db import transaction
from django.http import QueryDict
from django.urls import reverse
from msgspec import json

from battles.backup.format import CampaignFile
from battles.backup.soundness import check_stored_battles
from battles.backup.write import write
from battles.forms.aftermath import AftermathForm
from battles.forms.prefill import blank
from battles.forms.setup import SetupForm
from battles.models import Battle
from battles.play import aftermath, steps
from battles.replay.posted import standing_postings
from battles.replay.record import Record
from battles.setup import beginning
from battles.values.storage import read_amount
from campaign.ledger.reversing import Reversal
from campaign.ledger.strength import unit_counts
from campaign.models import Place
from campaign.time import passing
from campaign.time.due import falls_due

HTMX = {"HX-Request": "true"}


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def setup_data(campaign, first, second, **typed):
    """Each side is an army, a list of armies, or a typed list. `a_fort` stands for a-fort."""
    data = blank(campaign)
    for prefix, side in (("a", first), ("b", second)):
        if isinstance(side, str):
            data[f"{prefix}-troops"] = side
        else:
            armies = side if isinstance(side, list) else [side]
            data.setlist(f"{prefix}-armies", [str(army.pk) for army in armies])
    if "site" in typed:
        typed["place"] = Place.objects.get(pk=typed.pop("site")).name
    for name, value in typed.items():
        data[re.sub(r"^([ab])_", r"\1-", name)] = str(value)
    return data


def begin(campaign, first, second, **typed):
    form = SetupForm(setup_data(campaign, first, second, **typed), campaign)
    assert form.is_valid(), form.problems()
    battle = beginning.begin(campaign, form.plan())
    if "slug" in typed:
        battle.update(slug=typed["slug"])
    return battle


def begin_other(campaign, first, second, **typed):
    """Under other rules, whether or not the campaign has put them away since."""
    using = copy(campaign)
    using.systems = ["other"]
    return begin(using, first, second, system="other", **typed)


def play(battle, words="", **typed):
    """A round under other rules. `heads_0` stands for heads-0."""
    return answer(battle, {key.replace("_", "-"): each for key, each in typed.items()}, note=words)


def answer(battle, typed=None, **more):
    typed = {key: str(value) for key, value in (typed or {}).items()}
    return steps.answer(battle, battle.revision, typed, **more)


def fight(battle, first, second):
    return answer(battle, {"d20-0": first, "d20-1": second})


def turn(battle, *dice):
    return answer(battle, dict(zip(("d100-0", "d20-0", "d100-1", "d20-1"), dice, strict=True)))


def rule(battle, ruling, **more):
    return steps.rule(battle, battle.revision, ruling, steps.Reason(**more))


def resolve(battle):
    return answer(battle, pace="resolve")


def aftermath_data(battle, typed=None):
    data = QueryDict(AftermathForm(None, Record(battle)).data.urlencode(), mutable=True)
    for name, value in (typed or {}).items():
        data[name] = str(value)
    return data


def post_losses(battle, typed=None):
    """Plunder is taken even from a purse that has too little."""
    form = AftermathForm(aftermath_data(battle, typed), Record(battle))
    if not form.is_valid() and (asked := form.confirmations.get("plunder")):
        agreed = typed | {"confirmed": asked.token}
        form = AftermathForm(aftermath_data(battle, agreed), Record(battle))
    assert form.is_valid(), form.errors
    aftermath.post(form.record, battle.revision, form.decisions())
    return battle


def take_back_losses(battle):
    """With whatever rests on them."""
    agreed = Reversal(standing_postings(battle).earliest("pk")).token
    aftermath.take_back(battle, battle.revision, agreed)


def archive(client, kind, part, button="archive"):
    """Press Archive or Restore in its Edit panel, or for a unit on its army's page."""
    if kind == "units" and button == "archive":
        return text_of(in_grid(client, part, {"do": "archive"}, tick="on"))
    if kind == "units":
        address = reverse("restore_unit", args=[part.campaign_id, part.pk])
        return text_of(client.post(address, follow=True))
    address = reverse("edit", args=[part.campaign_id, kind, part.pk])
    return text_of(submit(client, address, {button: ""}, follow=True))


def grid_of(page):
    """What a browser would send from an army's grid, untouched."""
    return form_data(page, [f.get("id") for f in parsed(page).iter("form")].index("grid")).dict()


def in_grid(client, unit, more=None, **cells):
    """Type in some of a unit's cells, and save. None clears a tick."""
    address = unit.army.get_absolute_url()
    typed = {f"{cell}-{unit.pk}": value for cell, value in cells.items()} | (more or {})
    data = grid_of(client.get(address)) | typed
    return client.post(address, {k: v for k, v in data.items() if v is not None}, follow=True)


def wait(campaign, days):
    campaign.refresh_from_db()
    lines = falls_due(campaign, days)
    return passing.let_time_pass(campaign, campaign.today, campaign.today + days, lines)


def titled(campaign, words):
    return Battle.objects.get(campaign=campaign, title__contains=words)


def heads(army):
    return [unit.heads for unit in unit_counts(army=army, archived=False)]


def parsed(html):
    html = getattr(html, "content", html)
    return _tree(html.decode() if isinstance(html, bytes) else html)


@lru_cache(maxsize=4)
def _tree(text):
    """Parsing is slow, and a page is read once for each of its forms. Do not change the tree."""
    return html5lib.parse(text, "etree", False)


def text_of(html):
    """A page's words, as a browser would read them."""
    return " ".join("".join(parsed(html).itertext()).split())


def form_data(page, nth=-1):
    """What a browser would send from one of the page's forms, untouched."""
    form, data = list(parsed(page).iter("form"))[nth], QueryDict(mutable=True)
    for box in form.iter():
        name, kind = box.get("name"), box.get("type")
        if not name or box.tag == "button" or kind == "file":
            continue
        if box.tag == "select":
            options = list(box.iter("option"))
            chosen = [each for each in options if each.get("selected") is not None] or options[:1]
            data.setlist(name, [each.get("value") for each in chosen])
        elif box.tag == "textarea":
            data[name] = box.text or ""
        elif kind not in ("checkbox", "radio"):
            data.appendlist(name, box.get("value", ""))
        elif box.get("checked") is not None:
            data.appendlist(name, box.get("value", "on"))
    return data


def submit(client, address, typed=None, nth=-1, **options):
    """Open a page, change some boxes of its form, and send it. None clears a box."""
    data = dict(form_data(client.get(address), nth).lists()) | (typed or {})
    return client.post(address, {k: v for k, v in data.items() if v is not None}, **options)


def confirm(client, address, asked):
    """Tick what a refused form asks to have confirmed, and send it again."""
    ticks = [box.get("value") for box in parsed(asked).iterfind(".//*[@name='confirmed']")]
    assert ticks, text_of(asked)
    return client.post(address, dict(form_data(asked).lists()) | {"confirmed": ticks})


def check_battles(campaign):
    """A campaign's battles, as a restore would find them."""
    check_stored_battles(json.decode(write(campaign), type=CampaignFile, dec_hook=read_amount))
