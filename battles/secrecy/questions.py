"""The part of a battle's question that is for one domain's players, with nothing else of it."""

from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

from battles.replay.record import Record
from battles.replay.waiting import waiting_rolls
from battles.secrecy.participants import roster_statuses
from battles.values.hiding import Hiding
from battles.values.knowledge import labels_of
from battles.visible.battles import SideLabels, VisibleQuestion, VisibleThrow
from battles.visible.hands import THE_PLAYERS
from campaign.hiding import knows
from campaign.models import Domain
from rules import battle as rules
from rules.dice import Throw
from rules.state import State


class OwnThrows(NamedTuple):
    domain: str  # its key in the battle, or `THE_PLAYERS` if it has none
    throws: list[Throw]
    seen: VisibleQuestion


def own_throws(record: Record, domain: Domain | None) -> OwnThrows | None:
    """Their side's dice, and those of their own units and characters that are not hidden."""
    return throws_by_domain(record, [domain]).get(domain.pk) if domain else None


def throws_by_domain(record: Record, domains: Iterable[Domain]) -> dict[int, OwnThrows]:
    """For those of them that are asked for any."""
    battle, state = record.battle, record.state
    question = rules.ask(state) if battle.dice_of_players else None
    if not question or not question.throws:
        return {}
    statuses = roster_statuses([battle])[battle.pk]
    homes = {key: status.home for key, status in statuses.items()}
    everyone = {each.key for side in state.sides for each in side.units}
    everyone |= {each.key for side in state.sides for each in side.characters}
    asked = {}
    for reader in (each for each in domains if knows(each.key, battle.secret)):
        domain, hidden = (
            reader.pk,
            Hiding(statuses, battle.overrides, state.sides, reader.key).keys(),
        )
        key = next((k for k, s in statuses.items() if (s.kind, s.pk) == ("domain", domain)), "")
        own_sides, own = _theirs(state, domain, key, homes, hidden)
        throws = [
            throw
            for throw in question.throws
            if throw.key in own or (throw.key not in everyone and throw.side in own_sides)
        ]
        if throws and key not in hidden:
            seen = _visible(record, question.topic, throws, labels_of(state, hidden))
            asked[domain] = OwnThrows(key or THE_PLAYERS, throws, seen)
    return asked


def _theirs(
    state: State,
    domain: int,
    key: str,
    homes: Mapping[str, int | None],
    hidden: Collection[str],
) -> tuple[set[int], set[str]]:
    """The sides that a domain rolls for, and the keys of its units and characters."""
    own_sides, anyones, own = set(), set(), set()
    for index, side in enumerate(state.sides):
        armies = {army.key for army in side.armies if army.domain.key == key}
        units = {u.key for u in side.fighting if u.army in armies and u.key not in hidden}
        cast = [each for each in side.characters if each.key not in hidden]
        own |= units | {c.key for c in cast if c.army in armies or homes.get(c.key) == domain}
        if units:
            own_sides.add(index)
        elif all(army.key in hidden for army in side.armies):  # to all appearances, a typed side
            heroes = {homes.get(each.key) for each in cast if each.player}
            began = state.setup.sides[index]  # since later arrivals may be hidden
            ticked = began.players and not any(each.player for each in began.characters)
            if domain in heroes:
                own_sides.add(index)
            elif ticked or heroes == {None}:
                anyones.add(index)
    # Player characters of no domain are any players', but for those who fight against them.
    in_sight = {a.domain.key for side in state.sides for a in side.armies if a.key not in hidden}
    return own_sides if own_sides or key in in_sight else anyones, own


def _visible(
    record: Record, topic: str, throws: list[Throw], labels: SideLabels
) -> VisibleQuestion:
    battle, state, system = record.battle, record.state, record.system
    rolled = waiting_rolls(battle, rules.ask(state))
    seen = [
        VisibleThrow(system.throw_label(state, t, labels), t.side, t.keep, rolled.get(t.key))
        for t in throws
    ]
    # Of what they can see, since the battle's revision rises with secret steps too.
    asked = battle.slug, topic, system.progress(state), [each.label for each in seen]
    token = sha256(repr(asked).encode()).hexdigest()[:12]
    may_type = battle.dice_of_players == "type"
    again = any(t.key in battle.waiting and t.key not in rolled for t in throws)
    return VisibleQuestion(token, system.PLAYERS_ROLLS[topic], may_type, labels, seen, again)
