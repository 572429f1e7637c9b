"""A small war, redacted without drawing any page."""

from fractions import Fraction

from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from battles.models import Battle
from battles.play import steps
from battles.replay.record import Record
from battles.secrecy.audience import players_of
from battles.secrecy.redaction import redact
from battles.secrecy.sharing import Sharing, share
from battles.setup.plan import ChosenForce, ChosenUnit
from campaign.models import Campaign, Character
from rules.state import Decided
from tests import factories, table

SECRET = "Nightjar"


def armies(campaign):
    """The players' 137 and the referee's 171."""
    ours = factories.army_of(campaign, {"Levy": 137}, domain__players=True)
    return ours, factories.army_of(campaign, {"Levy": 171})


def seen(battle, domain=None, passed_on=False):
    record = Record(Battle.objects.get(pk=battle.pk))
    return redact(record, players_of(domain, passed_on))


def exact_heads(battle, domain=None, passed_on=False):
    forces = seen(battle, domain, passed_on).forces
    return [each.heads for force in forces for each in force.troops if each.exact]


def facts(battle, kind):
    return [fact for step in seen(battle).steps for fact in step.facts if isinstance(fact, kind)]


def put(part, **values):
    type(part).objects.filter(pk=part.pk).update(**values)


def hide(battle, *keys):
    share(battle, Sharing(hide=dict.fromkeys(keys, True)))


def side(battle, index):
    return Record(battle).state.sides[index]


def reinforce(battle, index, heads, hidden, character=""):
    characters = [Character(name=character, dodge=5)] if character else []
    force = ChosenForce([ChosenUnit("Monster", heads, Fraction(1))], [], characters)
    steps.reinforce(battle, battle.revision, index, force, hidden)


def decide(battle, victor=0, ending="retreat"):
    table.rule(battle, Decided(victor, ending))
    if battle.status == "open":
        table.resolve(battle)


def read(whose, page, *args):
    """A page of the link of an army's or a domain's players, or of a campaign's own link."""
    domain = None if isinstance(whose, Campaign) else getattr(whose, "domain", whose)
    link = (domain.links if domain else whose.links.filter(domain=None)).get()
    cache.clear()
    return table.text_of(Client().get(reverse(f"player_{page}", args=[link.token, *args])))
