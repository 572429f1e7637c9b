"""A stored battle, replayed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property

from battles.models import Battle, Step
from battles.replay.corrections import corrected_events, corrected_setup
from battles.replay.decisions import carried_over, without_the_result
from battles.systems.table import system_of
from battles.values import storage
from battles.values.played import Played
from battles.values.storage import Aftermath, Loss
from rules import battle as rules
from rules.state import Event, Fate, State
from rules.values import SIDES

_COLUMNS = ("pk", "revision", "events", "note", "private", "resolved")
_KINDS = ("unit", "army", "domain", "character")


class Record:
    def __init__(self, battle: Battle, rows: Iterable[Sequence] | None = None) -> None:
        self.battle = battle
        self.stored_setup = storage.read_setup(battle.setup)
        self.setup = corrected_setup(self.stored_setup, battle)
        self.state = rules.replay(self.setup)
        self.system = system_of(self.state)
        self.steps: list[Played] = []
        if rows is None:
            rows = battle.steps.filter(struck=False).order_by("pk").values_list(*_COLUMNS)
        for pk, revision, events, note, private, resolved in rows:
            self.add(pk, revision, storage.read_events(events), note, private, resolved)

    def add(
        self, pk: int, revision: int, events: list[Event], note: str, private: bool, resolved: bool
    ) -> None:
        events = corrected_events(events, self.battle)
        before, self.state = self.state, rules.apply(self.state, events)
        self.steps.append(Played(pk, revision, events, note, private, resolved, before, self.state))

    @cached_property
    def ids(self) -> dict[str, dict[str, int]]:
        """By kind, the roster's id for each key, as they were when first asked for."""
        rows = list(self.battle.participants.values_list("key", *_KINDS))
        return {kind: {r[0]: r[n] for r in rows if r[n]} for n, kind in enumerate(_KINDS, 1)}

    @property
    def opening(self) -> State:
        return self.steps[0].after

    def rolled(self) -> Aftermath:
        """The aftermath as the dice have it."""
        state, losses, fates = self.state, {}, dict[str, Fate]()
        for index in SIDES:
            if counted := state.tolls[index]:
                for key in (unit.key for unit in state.sides[index].units):
                    losses[key] = Loss(
                        counted.lost.get(key, 0),
                        0,
                        counted.captured.get(key, 0),
                        counted.fled.get(key, 0),
                    )
            fates |= {c.key: state.fate(index, c) for c in state.sides[index].characters}
        return Aftermath(losses, fates)

    def final(self) -> Aftermath:
        """The aftermath that the referee last confirmed, as far as it still fits."""
        if not self.battle.aftermath:
            return self.rolled()
        chosen = storage.read_aftermath(self.battle.aftermath)
        if not chosen.rolled:
            return chosen
        kept = chosen if self.ends_as_posted() else without_the_result(chosen, chosen.rolled)
        return carried_over(kept, chosen.rolled, self.rolled(), self.state)

    def ends_as_posted(self) -> bool:
        """Whether its losses have been posted, and for the result that it has now."""
        if not self.battle.aftermath:
            return False
        chosen, now = storage.read_aftermath(self.battle.aftermath), self.state.outcome
        if chosen.outcome and now:
            return (chosen.outcome.victor, chosen.outcome.ending) == (now.victor, now.ending)
        # Version 2 kept only the dice.
        return not chosen.rolled or chosen.rolled == self.rolled()


def as_stored(battle: Battle) -> Record:
    """With the names that it had before any was corrected."""
    plain = copy(battle)
    plain.names = {}
    return Record(plain)


def records(battles: Sequence[Battle]) -> Iterator[Record]:
    """Many battles for one query."""
    rows = defaultdict(list)
    live = Step.objects.filter(battle__in=[battle.pk for battle in battles], struck=False)
    for battle_id, *row in live.order_by("pk").values_list("battle", *_COLUMNS):
        rows[battle_id].append(row)
    return (Record(battle, rows.pop(battle.pk)) for battle in battles)
