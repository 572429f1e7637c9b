from io import BytesIO

import factory
from django.contrib.auth.hashers import make_password
from factory.django import DjangoModelFactory
from PIL import Image

from campaign import ledger, models
from campaign.ledger.strength import unit_count
from campaign.referees import found_campaign
from campaign.roster.revising import UnitChange, UnitRow, unit_records

BACKEND = "django.contrib.auth.backends.ModelBackend"
PASSWORD = "salt-marsh-road"


def _lettered(noun):
    """In order, with no digit that a search for a leaked figure could find."""
    letters = str.maketrans("0123456789", "bcdfghjklm")
    return factory.Sequence(lambda n: f"{noun} {n:05}".translate(letters))


class Referee(DjangoModelFactory):
    class Meta:
        model = models.Referee

    username = factory.Sequence("referee{}".format)
    password = factory.LazyFunction(lambda: make_password(PASSWORD))


class Domain(DjangoModelFactory):
    class Meta:
        model = models.Domain

    name = _lettered("Domain")
    colour = "forest"


class Army(DjangoModelFactory):
    class Meta:
        model = models.Army

    name = _lettered("Army")
    domain = factory.SubFactory(Domain, campaign=factory.SelfAttribute("..campaign"))


class Character(DjangoModelFactory):
    class Meta:
        model = models.Character

    name = _lettered("Captain")
    campaign = factory.SelfAttribute("army.campaign")


def campaign_of(referee, name="The Marches", pk=None):
    return found_campaign(referee, models.Campaign(pk=pk, name=name))


def change(unit, kind, count, reason=""):
    """One unit's numbers, under any of the kinds of posting that a database may hold."""
    fit, wounded = {"recover": (1, -1), "succumb": (0, -1), "desert": (-1, 0)}.get(kind, (1, 0))
    entry = models.Entry(unit=unit, heads=fit * count, wounded=wounded * count)
    return ledger.post(unit.campaign, kind, [entry], reason=reason)


def correct(unit, heads, wounded, reason="", due=None, kind="correct"):
    now = unit_count(unit)
    entry = models.Entry(unit=unit, heads=heads - now.heads, wounded=wounded - now.wounded, due=due)
    return ledger.post(unit.campaign, kind, [entry], reason=reason)


def disband(unit, count=None, reason=""):
    now = unit_count(unit)
    left = (0, 0) if count is None else (now.heads - count, now.wounded)
    return correct(unit, *left, reason, kind="disband")


def unit_of(army, heads, kind="Medium infantry", **values):
    kind = models.UnitType.objects.get(campaign=army.campaign, name=kind)
    unit = models.Unit.objects.create(campaign=army.campaign, army=army, type=kind, **values)
    change(unit, "muster", heads)
    return unit


def muster(campaign, units):
    """Many units at once, each given as its army, type, name and heads."""
    rows = [
        UnitRow(army.pk, kind.pk, heads=heads).having(name=name)
        for army, kind, name, heads in units
    ]
    records = unit_records(campaign, [UnitChange(None, row) for row in rows])
    return ledger.post(campaign, "muster", records)


def army_of(campaign, units, **values):
    """An army with a unit of each type, as in {"Archers": 12}."""
    army = Army(campaign=campaign, **values)
    for kind, heads in units.items():
        unit_of(army, heads, kind)
    return army


def picture(kind="PNG", image=None, **options):
    """The bytes of a picture's file."""
    file = BytesIO()
    (image or Image.new("RGB", (60, 40), "tan")).save(file, kind, **options)
    return file.getvalue()


def column(campaign, name, part="unit", **settings):
    added = models.Column.objects.create(campaign=campaign, name=name, part=part, **settings)
    ledger.post(campaign, "revise", ledger.arrivals(added))
    return added
