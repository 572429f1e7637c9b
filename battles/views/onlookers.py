"""What the referee's battle page says of the players: what they see, and who is asked to roll."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Q

from battles.models import Battle
from battles.replay.record import Record
from battles.secrecy.questions import throws_by_domain
from battles.secrecy.sharing import all_but_its_own
from battles.visible.battles import SideLabels
from campaign import known
from campaign.hiding import told
from campaign.models import Domain
from campaign.readers import run_by_players
from rules import battle as rules
from rules.values import SIDES


class Onlookers(NamedTuple):
    following: bool = False  # their Table pages and the TV show this battle
    instead: Battle | None = None  # or else this other one
    asked: tuple[str, ...] = ()  # the domains whose links have dice to roll
    unasked: tuple[str, ...] = ()  # sides with player characters, for which no link rolls
    told: tuple[str, ...] = ()  # the domains that know of it, unless everyone does
    untold: tuple[str, ...] = ()  # those that fight in it, and have not been told


def onlookers(record: Record, labels: SideLabels) -> Onlookers:
    battle, looking = record.battle, _looking(record, labels)
    if not (battle.shared and battle.hidden and battle.status == "open"):
        return looking
    players = list(run_by_players(battle.campaign_id).values_list("pk", "key", "name"))
    knowing = told(battle.hidden)
    others = [pk for pk, key, _ in players if key not in knowing]
    there = battle.participants.filter(Q(domain__in=others) | Q(home_domain__in=others))
    # Few battles have any, so only those are looked into.
    fought = told(all_but_its_own(record)) if there.exists() else ()
    return looking._replace(
        told=tuple(name for _, key, name in players if key in knowing),
        untold=tuple(name for pk, key, name in players if pk in others and key in fought),
    )


def _looking(record: Record, labels: SideLabels) -> Onlookers:
    battle, question = record.battle, rules.ask(record.state)
    if not (question and battle.secret is not True) or battle.rehearsal or battle.archived:
        return Onlookers()
    # Any other that is on the Table page of one of those who know of this.
    readers = reduce(or_, map(known.itself, told(battle.hidden)), Q()) & ~Q(hidden=True)
    shared = battle.campaign.battles.real().filter(readers, shared=True).last_shown_first()
    instead = battle.campaign.battles.filter(pk__in=shared[:1]).exclude(pk=battle.pk).first()
    if not (battle.dice_of_players and question.throws):
        return Onlookers(not instead, instead)
    linked = Domain.objects.filter(links__campaign=battle.campaign_id).order_by("name__natural")
    domains = list(linked.only("name", "key"))
    names, asked = {each.pk: each.name for each in domains}, throws_by_domain(record, domains)
    left = {throw.side for throw in question.throws}
    left -= {throw.side for own in asked.values() for throw in own.throws}
    unasked = (labels.within(i) for i in SIDES if i in left and record.state.sides[i].players)
    return Onlookers(not instead, instead, tuple(names[pk] for pk in asked), tuple(unasked))
