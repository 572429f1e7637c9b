from io import BytesIO

import factory
from django.contrib.auth.hashers import make_password
from factory.django import DjangoModelFactory
from PIL import Image

from campaign import models
from campaign.referees import found_campaign
from campaign.roster import changes

BACKEND = "django.contrib.auth.backends.ModelBackend"
PASSWORD = "salt-marsh-road"


class Referee(DjangoModelFactory):
    class Meta:
        model = models.Referee

    username = factory.Sequence("referee{}".format)
    password = factory.LazyFunction(lambda: make_password(PASSWORD))


class Domain(DjangoModelFactory):
    class Meta:
        model = models.Domain

    name = factory.Sequence("Domain {}".format)
    colour = "forest"


class Army(DjangoModelFactory):
    class Meta:
        model = models.Army

    name = factory.Sequence("Army {}".format)
    domain = factory.SubFactory(Domain, campaign=factory.SelfAttribute("..campaign"))


class Character(DjangoModelFactory):
    class Meta:
        model = models.Character

    name = factory.Sequence("Captain {}".format)
    campaign = factory.SelfAttribute("army.campaign")


def campaign_of(referee, name="The Marches"):
    return found_campaign(referee, models.Campaign(name=name))


def unit_of(army, heads, kind="Medium infantry", **values):
    kind = models.UnitType.objects.get(campaign=army.campaign, name=kind)
    unit = models.Unit.objects.create(campaign=army.campaign, army=army, type=kind, **values)
    changes.change(unit, "muster", heads)
    return unit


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
