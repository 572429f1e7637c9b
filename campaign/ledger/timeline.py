"""The past of some rows, and how it would have gone with other postings standing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import Q

from campaign.display.calendar import or_first
from campaign.fields.own import is_own, shifted, value_of
from campaign.groups import grouped
from campaign.ledger.effects import EVERY_CELL, Adds, Effect, Key, Needs, Relies, Sets, today
from campaign.ledger.entries import COLUMNS
from campaign.ledger.kinds import KINDS, SUMMED, is_set, with_effects
from campaign.ledger.mergers import MERGED, linked
from campaign.models import (
    Campaign,
    Captives,
    Column,
    Domain,
    Entry,
    Merger,
    Move,
    Pact,
    Passage,
    Place,
    Posting,
    Unit,
)
from campaign.position import STRAIGHT


@dataclass
class Step:
    """A posting that is a change of its own, or with none, an edit that was made without one."""

    posting: Posting | None
    sets: dict[Key, Any] = field(default_factory=dict)
    adds: list[Adds] = field(default_factory=list)
    needs: list[tuple[Needs, Any]] = field(default_factory=list)  # each with the value then
    relies: list[Key] = field(default_factory=list)
    shifts: dict[Key, Fraction] = field(default_factory=dict)  # of what it sets, the stores

    @property
    def relied_on(self) -> list[Key]:
        """What a later correction may have taken into account."""
        return [*self.sets, *(key for key, amount in self.adds if amount < 0)]


class Failure(NamedTuple):
    posting: Posting
    key: Key


def effects_of(
    posting: Posting, records: Iterable[Any], cells: Iterable[str] | None = None
) -> Iterator[Effect]:
    """`cells` are the keys of the own columns that matter, if not all of them."""
    if posting.battle:
        fought = or_first(posting.day)
        yield Needs(today(posting), lambda now, then: min(fought, then) <= now <= then)
    if posting.part_of_id and not posting.reverses_id:
        yield Needs(today(posting))
    for record in records:
        record.posting = posting
        for effect in KINDS[type(record)].effects(record):
            if effect.key.field != EVERY_CELL:
                yield effect
                continue
            cells = _unit_columns(posting.campaign_id) if cells is None else cells
            yield from (Needs(effect.key._replace(field=key)) for key in cells)


def _unit_columns(campaign: int) -> list[str]:
    """An archived one may come back."""
    columns = Column.objects.filter(campaign=campaign, part__in=("type", "unit"))
    return list(columns.values_list("key", flat=True))


class Timeline:
    """All that has touched these keys. What only needs the day is read from the posting `since`."""

    def __init__(self, campaign: Campaign, keys: Collection[Key], since: int) -> None:
        self.keys = _with_mergers(campaign, set(keys))
        self.rows = {
            model: model.objects.in_bulk({key.pk for key in own})
            for model, own in grouped(self.keys, lambda key: key.model).items()
        }
        records = grouped(self._records(campaign, since), lambda record: record.posting_id)
        wanted = Q(pk__in=records)
        if Campaign in self.rows:
            wanted |= Q(pk__gte=since) & ~Q(battle="", part_of=None)
        cells = {key.field for key in self.keys if is_own(key.field)}
        past = [
            (
                posting,
                [
                    e
                    for e in effects_of(posting, records.get(posting.pk, ()), cells)
                    if e.key in self.keys
                ],
            )
            for posting in sorted(campaign.postings.filter(wanted), key=lambda each: each.order)
        ]
        self.steps = list(self._steps(past))
        self._setters = grouped(
            ((k, step) for step in self.steps for k in step.sets), lambda e: e[0]
        )

    def _records(self, campaign: Campaign, since: int) -> Iterator[Any]:
        for model in KINDS:
            about = Q()
            for column in model._meta.concrete_fields:
                if column.editable and column.related_model in self.rows:
                    about |= Q(**{f"{column.name}__in": list(self.rows[column.related_model])})
            if model is Entry and Domain in self.rows:
                held = Captives.objects.filter(captor__in=list(self.rows[Domain]))
                about |= Q(captives__in=held)
            if model is Pact and Domain in self.rows:
                about |= Q(posting__campaign=campaign)
            if model is Move and Place in self.rows:  # a later leg may end there
                about |= Q(posting__campaign=campaign, posting__gte=since) & ~Q(course=STRAIGHT)
            if Campaign in self.rows and model not in SUMMED:
                about |= Q(
                    posting__campaign=campaign, posting__gte=0 if model is Passage else since
                )
            if about:
                yield from with_effects(model, about)

    def present(self, key: Key) -> Any:
        return value_of(self.rows[key.model][key.pk], key.field)

    def _steps(self, past: list[tuple[Posting, list[Effect]]]) -> Iterator[Step]:
        """A value that is not what the last posting left was edited in between, and that stands."""
        present = {key: self.present(key) for key in self.keys if is_set(key)}
        sets = (
            e for _, effects in reversed(past) for e in reversed(effects) if isinstance(e, Sets)
        )
        values = present | {each.key: each.was for each in sets}
        yield Step(None, dict(values))
        for posting, effects in past:
            step = Step(posting, adds=[each for each in effects if isinstance(each, Adds)])
            own = [each for each in effects if isinstance(each, Sets)]
            # An army may move several times in one posting.
            began = {each.key: each.was for each in reversed(own)}
            if edited := {key: was for key, was in began.items() if values[key] != was}:
                values |= edited
                yield Step(None, edited)
            step.needs = [(each, values[each.key]) for each in effects if isinstance(each, Needs)]
            step.relies = [each.key for each in effects if isinstance(each, Relies)]
            step.sets = {each.key: each.now for each in own}
            step.shifts = {each.key: each.by for each in own if each.by is not None}
            values |= step.sets
            if not posting.reverses_id:
                yield step
        yield Step(None, {key: now for key, now in present.items() if values[key] != now})

    def standing(self, turned: Collection[int]) -> Iterator[Step]:
        return (step for step in self.steps if _stands(step, turned))

    def setters(self, key: Key, turned: Collection[int] = ()) -> list[Step]:
        """Those that would stand if the postings `turned` were taken back or redone."""
        return [step for _, step in self._setters[key] if _stands(step, turned)]

    def value(self, key: Key, turned: Collection[int]) -> Any:
        value: Any = None
        for step in self.since_last_set(key, turned):
            value = shifted(value, step.shifts[key]) if key in step.shifts else step.sets[key]
        return value

    def since_last_set(self, key: Key, turned: Collection[int]) -> list[Step]:
        """The last step to set it outright, and those by which it has risen or fallen since."""
        steps = self.setters(key, turned)
        last = next(n for n in reversed(range(len(steps))) if key not in steps[n].shifts)
        return steps[last:]

    def failures(self, turned: Collection[int]) -> Iterator[Failure]:
        """The postings that could then not have been made, each as if those before it were not."""
        # Earlier releases let some of these happen, and they must not be in the way for ever.
        already = set(self._run((), None))
        return self._run(turned, already)

    def _run(self, turned: Collection[int], excused: set[Failure] | None) -> Iterator[Failure]:
        values: dict[Key, Any] = {}
        sums: dict[Key, int] = defaultdict(int)
        upset: set[Key] = set()
        for step in self.steps:
            if step.posting and step.posting.pk in turned:
                upset.update(step.relied_on)
            if not _stands(step, turned):
                continue
            more: dict[Key, int] = defaultdict(int)
            for key, amount in step.adds:
                while into := values.get(key._replace(field=MERGED)):
                    key = key._replace(pk=into)
                more[key] += amount
            unmet = [
                need.key for need, then in step.needs if not need.holds(values[need.key], then)
            ]
            unmet += [key for key, amount in more.items() if amount < 0 and sums[key] + amount < 0]
            unmet += upset.intersection(step.relies)
            failed = [Failure(step.posting, key) for key in unmet if step.posting]
            failed = [each for each in failed if each not in (excused or ())]
            yield from failed
            if failed and excused is not None:
                upset.update(step.relied_on)
                continue
            for key, amount in more.items():
                sums[key] += amount
            values |= step.sets
            for key, into in step.sets.items():
                for column in COLUMNS if key.field == MERGED and into else ():
                    sums[Key(Unit, into, column)] += sums.pop(key._replace(field=column), 0)


def _stands(step: Step, turned: Collection[int]) -> bool:
    return step.posting is None or step.posting.stands != (step.posting.pk in turned)


def _with_mergers(campaign: Campaign, keys: set[Key]) -> set[Key]:
    """A unit's numbers are bound up with those of all that it was ever merged with."""
    fields = (*COLUMNS, MERGED)
    if not (units := {key.pk for key in keys if key.model is Unit and key.field in fields}):
        return keys
    mergers = Merger.objects.filter(posting__campaign=campaign).exclude(into=None)
    pairs = [set(pair) for pair in mergers.values_list("unit", "into")]
    units = linked(units, pairs)
    return keys | {Key(Unit, pk, field) for pk in units for field in fields}
