"""The first campaign, in which changes are made, taken back and redone."""

from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from django.db.models import Count, Q

from battles.models import Battle, Sighting
from campaign.ledger.reversing import went_with
from campaign.models import (
    Amendment,
    Army,
    Assignment,
    Domain,
    Entry,
    Move,
    Notice,
    Payment,
    Place,
    Posting,
    Unit,
)
from tests.campaign.as_if_never.browser import Browser, Refused
from tests.campaign.as_if_never.changes import CHANGES
from tests.campaign.as_if_never.referee import FirstTime, NothingToChange
from tests.campaign.as_if_never.war import Row, in_order, war

_WITH_LOSSES = "save survivors", "correct the"  # these go with them, as their page says


class Fault(Exception):
    """The property does not hold after this step."""

    def __init__(self, step, what):
        super().__init__(f"After step {step.number}: {what}")
        self.step = step


@dataclass(eq=False)
class Made:
    """A change that was accepted."""

    name: str
    choices: list
    posting: int | None = None
    rows: list = field(default_factory=list)  # that it brought in
    number: int = 0
    marks: set = field(default_factory=set)  # what it covers that its records do not show
    hides: dict = field(default_factory=dict)  # by row, if hiding them is all that it did
    left_out: tuple = ()  # of time: each line that was taken back, as its kind, row and more


class Moment(NamedTuple):
    """After a take-back or a redo."""

    step: object
    standing: list
    war: dict
    order: list


class First:
    def __init__(self, client, campaign):
        self.client, self.browser = client, Browser(client, campaign)
        self.war, self.made, self.moments, self.told = war(), [], [], []
        # Not by their ids, which depend on the tests that ran before.
        rows = sorted(self.war, key=lambda row: (row.model.__name__, row.pk))
        self.start = {row: f"start {n}" for n, row in enumerate(rows)}
        self.old = set(Posting.objects.values_list("pk", flat=True))
        self.stands, self.standing, self.trimmed = {}, [], {}

    def play(self, step):
        before, stood = self.war, self.stands
        try:
            (self._turn if step.change is None else self._make)(step)
            refusal = None
        except NothingToChange:
            return
        except Refused as error:
            refusal = error
        self.war = war()
        self.stands = dict(Posting.objects.exclude(pk__in=self.old).values_list("pk", "stands"))
        self._check_ids(step)
        if refusal:
            self.told[-1] += f" REFUSED {refusal}"
            if (self.war, self.stands) != (before, stood):
                raise Fault(step, "A refusal changed something.")
        elif step.change:
            self._note(step, before, stood)
        was, self.standing = self.standing, self._standing()
        if not (refusal or step.change):
            self._check_what_turned(step, set(was) ^ set(self.standing))
            self.moments.append(
                Moment(step, [*map(self._as_it_stands, self.standing)], self.war, self._unmoved())
            )

    def _make(self, step):
        births = self.start | {
            row: f"{made.number} {n}" for made in self.standing for n, row in enumerate(made.rows)
        }
        self.referee = FirstTime(self.client, step, births)
        try:
            CHANGES[step.change](self.referee)
        finally:
            self.told.append(f"{step.number}. {step.change} {self.referee.choices}")

    def _note(self, step, before, stood):
        known = self.start.keys() | {row for made in self.standing for row in made.rows}
        # Losses that are posted again bring back whoever they brought in before.
        rows = [
            row
            for row, now in self.war.items()
            if row not in before
            or (row not in known and before[row].get("archived") and not now["archived"])
        ]
        for name in self.referee.new_places:
            if place := Place.objects.filter(name=name).first():
                rows.remove(Row(Place, place.pk))
                self.made.append(
                    Made("name a place", [name], None, [Row(Place, place.pk)], -step.number)
                )
        (posting,) = self.stands.keys() - stood.keys() or [self.referee.part_of]
        changed = [row for row, now in self.war.items() if now != before.get(row)]
        made = Made(step.change, self.referee.choices, posting, rows, step.number)
        made.marks = self.referee.marks
        hidden = {row: self.war[row].get("hidden") for row in changed}
        if all(
            h and self.war[row] == before.get(row, {}) | {"hidden": h} for row, h in hidden.items()
        ):
            made.hides = hidden
        if posting or self.war != before:
            self.made.append(made)

    def _standing(self):
        gone = {
            Row(Battle, pk)
            for pk in Battle.objects.filter(archived=True).values_list("pk", flat=True)
        }
        gone |= {
            row for made in self.made for row in made.rows if row.model is Sighting
        } - self.war.keys()
        return [
            made
            for made in self.made
            if (self.stands[made.posting] if made.posting else gone.isdisjoint(made.rows))
        ]

    def _as_it_stands(self, made):
        gone = {"posting__part_of": made.posting or 0, "posting__stands": False}
        healed = Entry.objects.filter(**gone, wounded__lt=0)
        lines = (
            *(("arrival", Row(Army, m.army_id), 0) for m in Move.objects.filter(**gone)),
            *(("recovery", Row(Unit, e.unit_id), e.heads) for e in healed),
            *(("muster", Row(Unit, n.unit_id), 0) for n in Notice.objects.filter(**gone)),
            *(
                (p.purpose, Row(Domain, p.domain_id), p.amount)
                for p in Payment.objects.filter(**gone)
            ),
        )
        if not lines:
            return made
        return self.trimmed.setdefault((made, lines), replace(made, left_out=lines))

    def _turn(self, step):
        made = next((each for each in self.made if each.number == step.target), None)
        if not (made and made.posting) or made.name.startswith(_WITH_LOSSES):
            raise NothingToChange
        posting, draw = Posting.objects.get(pk=made.posting), Random(step.seed)
        verb = "take back" if posting.stands else "redo"
        self.told.append(f"{step.number}. {verb} {step.target}")
        self.asked, self.agreed = made, False
        while later := Posting.objects.filter(reverses=posting).first():
            posting = later
        self.with_it = {each.original.pk for each in went_with(posting)}
        if draw.random() < 0.3 and posting.kind == "time":
            return self._press(self.browser.address("take_time_back", posting))
        if draw.random() < 0.3 and posting.kind == "battle":
            battle = Battle.objects.get(slug=posting.battle)
            return self._press(battle.url("take_back"), revision=battle.revision)
        form = self.browser.open("take_back_posting", posting)
        self.agreed = "agreed" in form.boxes and draw.random() < 0.75
        return self.browser.save(form, {} if self.agreed else {"agreed": False})

    def _press(self, address, **data):
        """These buttons lead on to History's page if anything rests on the change."""
        before = Posting.objects.count()
        self.browser.post(address, data)
        if Posting.objects.count() == before:
            raise Refused("Something rests on it.")

    def _check_what_turned(self, step, turned):
        others = turned - {self.asked} - {m for m in self.standing if m.posting in self.with_it}
        self.told[-1] += "".join(f", with {made.number}" for made in self.made if made in others)
        if self.asked not in turned:
            raise Fault(step, "It was accepted, but nothing became of the change.")
        if not self.agreed and any(not made.name.startswith(_WITH_LOSSES) for made in others):
            raise Fault(step, "More was taken back than the referee agreed to.")
        if others & set(self.standing):
            raise Fault(step, "Another change was redone with it.")

    def _check_ids(self, step):
        ids = Unit.objects.filter(archived=False).values("key").annotate(units=Count("pk"))
        if ids.filter(units__gt=1).exists():
            raise Fault(step, "Two live units share an id.")

    def _unmoved(self):
        """In order, the units that have never left their army's list."""
        moved = set(Assignment.objects.values_list("unit", flat=True))
        left = Amendment.objects.filter(~Q(now=""), field="archived")
        moved |= set(left.values_list("unit", flat=True))
        return [row for row in in_order() if row.pk not in moved]
