"""Taking back, and redoing, which takes back the taking back.

Both have one rule. The result is as though the change had never been made, with all later ones
kept. A later change that could then not have been made rests on it, and must go too.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, Q

from campaign.ledger import clashes, holdings, settling, time_lines, wounded
from campaign.ledger.effects import Key, Needs, Sets, today
from campaign.ledger.history import in_a_phrase
from campaign.ledger.kinds import SUMMED, kinds_in, setting, with_effects
from campaign.ledger.posting import locked, post
from campaign.ledger.timeline import Failure, Timeline, effects_of
from campaign.models import Campaign, Merger, Posting


class Dependent(NamedTuple):
    """Something outside the ledger, such as a battle, that rests on a change."""

    words: str  # what it is, and what would become of it
    take_back: Callable[[], object]
    postings: Sequence[Posting] = ()  # its own, which go with it
    goes: bool = True  # or else only its postings do


# Battles live a layer above, and add theirs.
FINDERS: list[Callable[["Reversal"], Iterable[Dependent]]] = []


class RestsOnIt(ValidationError):
    """Later changes rest on it, and the referee has not agreed to take back just those."""


class Reversal:
    """What it would mean to take a posting back.

    Making one may set lines of time apart, so one that is only to be looked at is `previewed`.
    """

    def __init__(self, posting: Posting) -> None:
        if Posting.objects.filter(reverses=posting).exists():
            raise ValidationError("That has been done already.")
        self.campaign = posting.campaign
        self.change = Posting.objects.get(pk=posting.original.pk)
        self.turned: dict[int, Posting] = {}  # the changes that are taken back or redone
        self.records: dict[int, list[Any]] = {}
        self.dependents: list[Dependent] = []
        self._keys: set[Key] = set()
        self._work_out([self.change])

    def _work_out(self, certain: list[Posting]) -> None:
        """Whatever goes too has rows of its own, on which yet more may rest."""
        going = certain
        while True:
            if self._read(going):
                since = min(each.order for each in going)[0]
                self.timeline = Timeline(self.campaign, self._keys, since)
            failures = list(self.timeline.failures({each.pk for each in certain}))
            for failure in failures:
                if failure.posting == self.change:
                    raise ValidationError(self._why_not_again(failure))
            going = [*certain, *(failure.posting for failure in failures)]
            if time := self._first_of_time(certain, failures):
                going = certain = [*certain, time]
            if time or any(each.pk not in self.records for each in going):
                continue
            self.turned = {each.pk: each for each in going}
            self.values = {
                key: self.timeline.value(key, self.turned) for key in self._set_by(going)
            }
            self.dependents = [each for find in FINDERS for each in find(self)]
            more = [
                *clashes.in_the_way(self.change, self.values, self.turned),
                *(p for each in self.dependents for p in each.postings),
            ]
            more = [each for each in more if each.pk not in self.turned]
            more = more or holdings.holding_otherwise(self.change, self.values, self.turned)
            if not more:
                return
            going = certain = [*certain, *more]

    def _first_of_time(self, certain: list[Posting], failures: list[Failure]) -> Posting | None:
        """The first lines of time that could not have been. Whole spans go only for their days."""
        day = today(self.change)
        whole = {each.posting for each in failures if each.key == day}
        spans = {each.posting for each in failures if each.posting.kind == "time"} - whole
        going = {*certain, *(each.posting for each in failures)} - spans
        early = self._healed_too_soon({each.pk for each in going})
        spans |= set(Posting.objects.filter(pk__in={pk for pk, _ in early}))
        if not spans:
            return None
        first = min(spans, key=lambda each: each.order)
        if first == self.change:
            raise ValidationError(
                "Some of its wounded would not yet have recovered. Let the time pass anew instead."
            )
        return time_lines.set_apart(
            first,
            _records_of({first.pk: first})[first.pk],
            [each.key for each in failures if each.posting == first],
            {unit: heads for (pk, unit), heads in early.items() if pk == first.pk},
        )

    def _healed_too_soon(self, turned: set[int]) -> wounded.Early:
        records = (record for pk in turned for record in self.records.get(pk, ()))
        if not any(isinstance(each, Merger) or getattr(each, "wounded", 0) for each in records):
            return wounded.Early()
        units = {key.pk for key in self.timeline.keys if key.field == "wounded"}
        return wounded.too_soon(self.campaign, units, turned)

    def _read(self, postings: list[Posting]) -> bool:
        """Whether any were new."""
        if not (new := {each.pk: each for each in postings if each.pk not in self.records}):
            return False
        self.records |= _records_of(new)
        for pk, posting in new.items():
            # What it needs matters only if it is to be made again.
            effects = effects_of(posting, self.records[pk])
            self._keys |= {e.key for e in effects if not (posting.stands and isinstance(e, Needs))}
        return True

    def _set_by(self, postings: Iterable[Posting]) -> dict[Key, Posting]:
        return {
            effect.key: posting
            for posting in postings
            for effect in effects_of(posting, self.records[posting.pk])
            if isinstance(effect, Sets)
        }

    def _why_not_again(self, failure: Failure) -> str:
        """Something earlier has been taken back or redone since."""
        for step in reversed(self.timeline.steps):
            earlier, keys = step.posting, [*step.sets, *(each.key for each in step.adds)]
            if earlier and earlier.order < self.change.order and failure.key in keys:
                if earlier.battle and not earlier.stands:  # losses have no Redo
                    return (
                        f"It rests on {in_a_phrase(earlier)}, which was taken back. "
                        "Make the change anew instead."
                    )
                if not earlier.stands:
                    return (
                        f"It rests on {in_a_phrase(earlier)}, which is taken back. Redo that first."
                    )
                if Posting.objects.filter(reverses=earlier).exists():
                    return f"Since then {in_a_phrase(earlier)} was redone. Take that back first."
        return "The rosters no longer allow it. Make the change anew instead."

    def changing(self, model: type[Model], field: str) -> dict[int, Any]:
        """By row, the new value of an attribute, wherever it would differ."""
        return {
            key.pk: value
            for key, value in self.values.items()
            if key[::2] == (model, field) and value != self.timeline.present(key)
        }

    def causes(self) -> dict[Key, Posting]:
        """For each attribute that may change, the earliest posting that it changes by."""
        return self._set_by(self._latest_first())

    @cached_property
    def resting(self) -> list[Posting]:
        """The later postings that would be taken back too, earliest first."""
        change = self.change
        return [
            each
            for each in reversed(self._latest_first())
            if change.pk not in each.order and not (change.battle and each.battle == change.battle)
        ]

    def _latest_first(self) -> list[Posting]:
        return sorted(self.turned.values(), key=lambda each: each.order, reverse=True)

    @property
    def also(self) -> list[str]:
        return [each.words for each in self.dependents if each.words]

    @property
    def later(self) -> int:
        """How many things would go too."""
        return len(self.resting) + sum(each.goes for each in self.dependents)

    @property
    def token(self) -> str:
        """Stands for all that would go too, so that agreeing to one list is not to a longer one."""
        everything = [each.key for each in self.resting], self.also
        return sha256(repr(everything).encode()).hexdigest()[:16] if any(everything) else ""

    def carry_out(self, reason: str) -> Posting:
        """Latest first, so that each finds things as it left them."""
        done: dict[int, Posting] = {}
        values = {key: self.timeline.present(key) for key in self.values}
        for change in self._latest_first():
            pk = change.pk
            now = {key: self.timeline.value(key, {*done, pk}) for key in self._set_by([change])}
            records = [
                setting(key, values[key], new) for key, new in now.items() if new != values[key]
            ]
            values |= now
            done[pk] = self._turn(change, [*records, *self._sums(change)], reason)
        settling.check(list(done.values()))
        for each in self.dependents:
            each.take_back()
        main = done.pop(self.change.pk)
        Posting.objects.filter(pk__in=[each.pk for each in done.values()]).update(part_of=main)
        return main

    def _sums(self, change: Posting) -> Iterator[Any]:
        summed = (record for record in self.records[change.pk] if type(record) in SUMMED)
        return filter(None, (SUMMED[type(r)](r, -1 if change.stands else 1) for r in summed))

    def _turn(self, change: Posting, records: list[Any], reason: str) -> Posting:
        last = change
        while later := Posting.objects.filter(reverses=last).first():
            last = later
        change.refresh_from_db(fields=["day"])
        Posting.objects.filter(pk=change.pk).update(stands=not change.stands)
        return post(
            self.campaign,
            "reversal" if change.stands else change.kind,
            records,
            reason=reason or change.reason or (str(change) if change.stands else ""),
            battle=change.battle,
            session=change.session_id if change.battle else "current",
            day=change.day,  # so that the two cancel out in a chart
            reverses=last,
        )


def reverse(posting: Posting, reason: str = "", agreed: str = "") -> Posting:
    """`agreed` is the token of a reversal that the referee has seen."""
    with locked(posting.campaign):
        reversal = Reversal(posting)
        if reversal.token not in ("", agreed):
            first = in_a_phrase(reversal.resting[0]) if reversal.resting else reversal.also[0]
            raise RestsOnIt(f"Something later rests on this: {first.rstrip('.')}.")
        done = reversal.carry_out(reason)
        redone = [reversal.change] if posting.kind == "reversal" else []
        for each in went_with(posting):
            redone += _redo_if_clear(each, reason)
        for each in _lines_left_behind(redone):
            _redo_if_clear(each, reason)
        return done


def went_with(taking_back: Posting) -> list[Posting]:
    """The takings back that were made in one act with this one and still hold, earliest first.

    A battle's losses are left out: they are posted again from its aftermath.
    """
    if taking_back.kind != "reversal":
        return []
    return list(taking_back.parts.filter(battle="", reversal=None).order_by("-pk"))


def _lines_left_behind(redone: list[Posting]) -> list[Posting]:
    """Lines of these spans that went with a change which was redone before their days were."""
    if not (spans := {each.pk for each in redone if each.kind == "time"}):
        return []
    waiting = Posting.objects.filter(
        campaign=redone[0].campaign_id,
        kind="reversal",
        reversal=None,
        part_of__reversal__isnull=False,
    )
    return [each for each in waiting.order_by("-pk") if each.original.part_of_id in spans]


def _redo_if_clear(taking_back: Posting, reason: str) -> list[Posting]:
    """The change, unless it cannot be made or something later is in its way."""
    try:
        with transaction.atomic():
            reversal = Reversal(taking_back)
            if reversal.token:
                raise RestsOnIt("Something later is in its way.")
            reversal.carry_out(reason)
    except ValidationError:
        return []
    return [reversal.change]


@contextmanager
def previewed(campaign: Campaign) -> Iterator[None]:
    """Whatever is written in here is thrown away."""
    with transaction.atomic():
        with locked(campaign):
            yield
        transaction.set_rollback(True)


def _records_of(postings: dict[int, Posting]) -> dict[int, list[Any]]:
    held = (with_effects(model, Q(posting__in=postings)) for model in kinds_in(list(postings)))
    found: dict[int, list[Any]] = {pk: [] for pk in postings}
    for record in chain.from_iterable(held):
        record.posting = postings[record.posting_id]
        found[record.posting_id].append(record)
    return found
