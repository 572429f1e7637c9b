"""The aftermath on one screen: what each unit loses, and each character's fate."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, cast

from django import forms
from django.http import QueryDict

from battles.forms.plunder import beyond_the_purse
from battles.forms.rulings import armies_to_name
from battles.play.ground import Ground
from battles.replay.decisions import Decisions, Destination, share_of_wounded, usual_captor
from battles.replay.posted import last_captors, last_taker, present_units
from battles.replay.record import Record
from battles.systems.forms import RevisionForm
from battles.values.storage import Aftermath, Loss
from campaign.display.words import counted, number
from campaign.forms import fields
from campaign.forms.confirming import ConfirmingForm
from campaign.forms.percentages import LossBox, Percentage
from campaign.ledger.strength import unit_counts
from campaign.models import Army, Domain, Place
from campaign.places.finding import PlaceFinder
from campaign.places.marches import MAX_MARCH
from rules.forces import Unit
from rules.values import SIDES, RuleError, SideIndex

FATES = {"unharmed": "Unharmed", "escaped": "Escaped", "captured": "Captured", "dead": "Dead"}
_BOXES = ("lost", "wounded", "captured", "fled")
_COUNT = LossBox(required=False)  # for the boxes that hold anything, of thousands


@dataclass
class UnitRow:
    unit: Unit
    whose: str  # its army, where the side's own name does not say
    came_later: bool
    roster: int | None  # its id there, unless it was typed
    has_now: int
    rolled: Loss
    chosen: Loss
    shrunk: bool = False
    will_have: int = 0
    wounded: int = 0

    def __str__(self) -> str:
        name = self.unit.name or self.unit.type
        return f"{name} ({self.whose})" if self.whose else name


class AftermathForm(ConfirmingForm, RevisionForm):
    """Always bound: to what was posted, or else to what the dice gave."""

    correcting = False
    no_end = "Empty: as it is."

    def __init__(
        self, data: QueryDict | None, record: Record, ground: Ground | None = None
    ) -> None:
        battle = self.battle = record.battle
        self.record, self.final = record, record.final()
        self.rows = self._rows()
        self.ground = ground or Ground(record)
        self.placed = [] if battle.rehearsal else list(filter(self.ground.asks_where, SIDES))
        # By side, each army that is asked where it goes, under the ending of its boxes' names.
        self.marching = {
            side: {self.ground.box(side, army): army for army in self.ground.armies[side]}
            for side in self.placed
        }
        self.finder = PlaceFinder(battle.campaign) if self.placed else None
        self.domains = record.ids["domain"]
        super().__init__(self._filled(data))
        self.shrunk = [row for rows in self.rows for row in rows if row.shrunk]
        # Agreeing to one shortfall is not agreeing to a later one.
        self.shortfall = str(sum(row.unit.heads - row.has_now for row in self.shrunk))
        self._add_fields()

    def _on_rosters(self) -> dict[str, int]:
        """By key, the units that the losses come off."""
        fought = (unit for side in self.record.state.sides for unit in side.units if unit.army)
        return {unit.key: self.record.ids["unit"][unit.key] for unit in fought}

    def _rows(self) -> list[list[UnitRow]]:
        record, rolled, both = self.record, self.record.rolled(), []
        ids = {} if self.battle.rehearsal else present_units(self.battle, self._on_rosters())
        now = {unit.pk: unit.heads for unit in unit_counts(pk__in=ids.values())} if ids else {}
        for index, side in zip(SIDES, record.state.sides, strict=True):
            armies, first = armies_to_name(side), {u.key for u in record.setup.sides[index].units}
            rows = [
                UnitRow(
                    unit,
                    armies.get(unit.army, ""),
                    unit.key not in first,
                    ids.get(unit.key),
                    now.get(ids.get(unit.key, 0), unit.heads),
                    rolled.losses[unit.key],
                    self.final.losses[unit.key],
                )
                for unit in side.units
            ]
            for row in rows:
                row.shrunk = row.has_now < row.unit.heads and not self.correcting
            both.append(rows)
        return both

    @cached_property
    def offered(self) -> Decisions:
        """What was posted, for as long as the result is the same, and otherwise what is usual."""
        record, ground, again = self.record, self.ground, self.record.ends_as_posted()
        held = last_captors(record) if again else {}
        first, second = (held.get(i, usual_captor(record.state, i, self.domains)) for i in SIDES)
        ends = {}
        for side, armies in self.marching.items():
            for army in armies.values():
                place, days = (ground.last_end if again else ground.usual_end)(side, army)
                if place:
                    ends[army.pk] = Destination(Place(pk=place), days or 0)
        taker, holder = last_taker(self.battle) if again else ground.usual_taker(), ground.holder()
        taker = None if holder and holder.pk == taker else taker
        return Decisions(self.final, (first, second), taker, ends)

    def _marchers(self) -> dict[str, Army]:
        return {box: army for armies in self.marching.values() for box, army in armies.items()}

    def _filled(self, typed: QueryDict | None) -> QueryDict:
        return self._prefilled() if typed is None else typed

    def _prefilled(self) -> QueryDict:
        record, data, offered = self.record, QueryDict(mutable=True), self.offered
        data["revision"] = str(record.battle.revision)
        data["taker"] = str(offered.taker or "")
        data["recovery_days"] = str(self.final.recovery_days or "")
        data["plunder"] = number(self.final.plunder) if self.final.plunder else ""
        for box, army in self._marchers().items():
            end = offered.ends.get(army.pk)
            data[f"ends-{box}"] = self.finder.names[end.place.pk] if end and self.finder else ""
            data[f"days-{box}"] = str(end.days or "") if end else ""
        again = bool(record.battle.aftermath)
        shares = self.final.shares if again else (record.battle.campaign.wounded_share,) * 2
        for index, share in zip(SIDES, shares, strict=True):
            data[f"captor-{index}"] = str(offered.captors[index] or "")
            data[f"share-{index}"] = "" if share is None else str(share)
            for row in self.rows[index]:
                for box in _BOXES:
                    count = getattr(row.chosen, box)
                    data[f"{box}-{row.unit.key}"] = str(count) if count or box == "lost" else ""
                if share is not None:
                    own = row.unit.key in self.final.own_wounded
                    data[f"wounded-{row.unit.key}"] = str(row.chosen.wounded) if own else ""
        data.update({f"fate-{key}": fate for key, fate in self.final.fates.items()})
        return data

    def _add_fields(self) -> None:
        battle = self.record.battle
        chosen = (self.data.get(name, "") for name in ("captor-0", "captor-1", "taker"))
        archived_too = [
            *self.domains.values(),
            *(int(pk) for pk in chosen if pk.isdecimal() and len(pk) < 18),
        ]
        offered = fields.in_campaign(Domain, battle.campaign, *archived_too)
        domains = list(offered.values_list("pk", "name"))
        for index in SIDES:
            self.fields[f"share-{index}"] = fields.WholeNumber(
                0, 100, required=False, label="Wounded, % of the lost"
            )
            self.fields[f"captor-{index}"] = _domain_choice(
                "Its captives are held by", "No domain", domains
            )
            for row in self.rows[index]:
                names = (f"{box}-{row.unit.key}" for box in _BOXES)
                self.fields |= {name: _COUNT for name in names if self.data.get(name)}
                if self.correcting:  # emptying it may be refused
                    self.fields[f"captured-{row.unit.key}"] = _COUNT
            armies = armies_to_name(self.record.state.sides[index])
            for each in self.record.state.sides[index].characters:
                label = f"{each.name} ({armies[each.army]})" if each.army in armies else each.name
                self.fields[f"fate-{each.key}"] = forms.ChoiceField(label=label, choices=FATES)
        for marching in self.marching.values():
            for box, army in marching.items():
                self.fields[f"ends-{box}"] = fields.PlaceField(
                    cast(PlaceFinder, self.finder),
                    label=f"{army} ends up at" if len(marching) > 1 else "Ends up at",
                    required=False,
                    help_text=self.no_end,
                )
                self.fields[f"days-{box}"] = fields.WholeNumber(
                    0, MAX_MARCH, label="After days", required=False
                )
        if self.shrunk:
            self.fields["shortfall"] = forms.CharField(required=False)
        campaign = battle.campaign
        if campaign.day is not None and not battle.rehearsal:
            days = fields.WholeNumber(
                1, MAX_MARCH, label="Days that these wounds take", required=False
            )
            days.widget.attrs["placeholder"] = campaign.recovery_days or ""
            self.fields["recovery_days"] = days
        if not battle.rehearsal and (self.ground.has_purses() or self.final.plunder):
            self.fields["plunder"] = fields.money(
                campaign, "Plunder", help_text="From the beaten side’s purse to the victor’s."
            )
        if battle.site and not battle.rehearsal:
            holder = self.ground.holder()
            others = [domain for domain in domains if not holder or domain[0] != holder.pk]
            stays = f"Stays with {holder or 'nobody'}"
            self.fields["taker"] = _domain_choice(f"Who holds {battle.site}", stays, others)

    def clean(self) -> dict[str, Any]:
        data, every = self.cleaned_data, [*self.rows[0], *self.rows[1]]
        self._count_percentages(every)
        self._check_plunder()
        for row, wounded in zip(every, self._wounded(0) + self._wounded(1), strict=True):
            lost, _, captured, fled = (data.get(f"{box}-{row.unit.key}") or 0 for box in _BOXES)
            row.chosen = Loss(lost, wounded, captured, fled)
        self._count_what_is_left(every)
        for row in every:
            if problem := _problem(row):
                # An empty box has no field to take it.
                boxes = (f"{box}-{row.unit.key}" for box in problem.boxes)
                self.add_error(next((b for b in boxes if b in self.fields), None), problem.words)
        return data

    def _count_percentages(self, rows: list[UnitRow]) -> None:
        """The wounded are a share of the lost, and the rest of those who fought."""
        data = self.cleaned_data
        for row, box in product(rows, _BOXES):
            if isinstance(typed := data.get(name := f"{box}-{row.unit.key}"), Percentage):
                lost = data.get(f"lost-{row.unit.key}") or 0
                data[name] = typed.of(lost if box == "wounded" else row.unit.heads)

    def _check_plunder(self) -> None:
        taken = self.final.plunder if self.correcting else None
        more = Fraction((self.cleaned_data.get("plunder") or 0) - (taken or 0))
        if warning := beyond_the_purse(self.ground, more):
            self.confirm("plunder", warning, "Take it all the same")

    def _count_what_is_left(self, rows: list[UnitRow]) -> None:
        leaving: Counter[int | str] = Counter()
        for row in rows:
            leaving[row.roster or row.unit.key] += row.chosen.gone
        for row in rows:
            row.will_have = row.has_now - leaving[row.roster or row.unit.key]
            row.wounded = row.chosen.wounded

    def _wounded(self, index: SideIndex) -> list[int]:
        """A unit's own box, or else its part of the side's share."""
        data, keys = self.cleaned_data, [row.unit.key for row in self.rows[index]]
        lost = [data.get(f"lost-{key}") or 0 for key in keys]
        typed = (data.get(f"wounded-{key}") for key in keys)
        return [
            share if own is None else own
            for own, share in zip(
                typed, share_of_wounded(lost, data.get(f"share-{index}") or 0), strict=True
            )
        ]

    def problems(self) -> list[str]:
        """All that is wrong in the tables."""
        return [
            f"{row}: {message}" for rows in self.rows for row in rows for message in self.wrong(row)
        ]

    def wrong(self, row: UnitRow) -> list[str]:
        return [
            str(each) for box in _BOXES for each in self.errors.get(f"{box}-{row.unit.key}", ())
        ]

    def fates_unrolled(self, index: SideIndex) -> bool:
        record = self.record
        saves = record.system.HAS_DODGE_SAVES and not record.setup.paper
        beaten = record.state.on_the_field(index) and record.state.lost_by(index)
        return bool(beaten) and not saves

    def say_fates(self, whose: str) -> str:
        say = "No saves were rolled, so say" if self.record.system.DECIDES else "Say"
        return f"{say} what became of {whose}."

    def decisions(self) -> Decisions:
        data = self.cleaned_data
        if self.shrunk and self.data.get("shortfall") != self.shortfall:
            raise RuleError("Check the roster, and tick the box.", "shortfall")
        chosen = Aftermath(
            {row.unit.key: row.chosen for rows in self.rows for row in rows},
            {key: data[f"fate-{key}"] for key in self.final.fates},
            (data["share-0"], data["share-1"]),
            tuple(key for key in self.final.losses if data.get(f"wounded-{key}") is not None),
            data.get("recovery_days"),
            data.get("plunder"),
        )
        ends = {
            army.pk: Destination(place, data[f"days-{box}"] or 0)
            for box, army in self._marchers().items()
            if (place := data.get(f"ends-{box}"))
        }
        return Decisions(chosen, (data["captor-0"], data["captor-1"]), data.get("taker"), ends)


def _domain_choice(label: str, none: str, domains: list[Any]) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, choices=[("", none), *domains], coerce=int, empty_value=None, required=False
    )


class _Problem(NamedTuple):
    words: str
    boxes: tuple[str, ...]  # likeliest first


def _problem(row: UnitRow) -> _Problem | None:
    loss = row.chosen
    if loss.gone + loss.fled > row.unit.heads:
        words = f"Only {row.unit.heads:,} fought, so fewer must be lost, captured or fled."
        over = "lost" if loss.lost > row.unit.heads else "fled" if loss.fled else "captured"
        return _Problem(words, (over, "lost"))
    if loss.wounded > loss.lost:
        words = "The wounded are counted among the lost, so they cannot be more."
        return _Problem(words, ("wounded", "lost"))
    if row.will_have < 0:
        left = f"only {counted(row.has_now, 'head')}" if row.has_now else "no heads"
        words = f"The roster has {left} now. Choose smaller losses, or take back what moved them."
        return _Problem(words, ("lost", "captured", "wounded"))
    return None
