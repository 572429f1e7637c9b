"""The part of a battle's question that is for one domain's players, with nothing else of it."""

from hashlib import sha256
from typing import NamedTuple

from battles.replay.record import Record
from battles.replay.waiting import waiting_rolls
from battles.secrecy.participants import roster_statuses
from battles.values.hiding import Hiding
from battles.values.knowledge import labels_of
from battles.visible.battles import SideLabels, VisibleQuestion, VisibleThrow
from rules import battle as rules
from rules.dice import Throw


class OwnThrows(NamedTuple):
    domain: str  # its key in the battle
    throws: list[Throw]
    seen: VisibleQuestion


def own_throws(record: Record, domain: int | None) -> OwnThrows | None:
    """Their side's dice, and those of their own units and characters that are not hidden."""
    battle, state = record.battle, record.state
    question = rules.ask(state) if domain and battle.dice_of_players else None
    if not question or not question.throws:
        return None
    statuses = roster_statuses([battle])[battle.pk]
    hidden = Hiding(statuses, battle.overrides, state.sides).keys()
    key = next((k for k, s in statuses.items() if (s.kind, s.pk) == ("domain", domain)), "")
    own_sides, own, everyone = set(), set(), set()
    for index, side in enumerate(state.sides):
        armies = {army.key for army in side.armies if army.domain.key == key}
        units = {u.key for u in side.fighting if u.army in armies and u.key not in hidden}
        own |= units | {c.key for c in side.characters if c.army in armies and c.key not in hidden}
        everyone |= {unit.key for unit in side.units} | {each.key for each in side.characters}
        if units:
            own_sides.add(index)
    throws = [
        throw
        for throw in question.throws
        if throw.key in own or (throw.key not in everyone and throw.side in own_sides)
    ]
    if key in hidden or not throws:
        return None
    labels = labels_of(state, hidden)
    return OwnThrows(key, throws, _visible(record, question.topic, throws, labels))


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
    return VisibleQuestion(token, system.PLAYERS_ROLLS[topic], may_type, labels, seen)
