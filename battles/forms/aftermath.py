"""The aftermath on one screen: what each unit loses, and each character's fate."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from battles.play.ground import Ground
from battles.replay.decisions import Decisions, Destination, share_of_wounded, usual_captor
from battles.replay.posted import last_captors, last_taker, present_units
from battles.replay.record import Record
from battles.systems.forms import RevisionForm
from battles.values.storage import Aftermath, Loss
from campaign.display.words import MAX_NAME, counted, number, unused_name
from campaign.forms import fields
from campaign.ledger.strength import unit_counts
from campaign.models import Campaign, Domain
from campaign.places.finding import PlaceFinder
from campaign.places.marches import MAX_MARCH
from campaign.roster.finding import ArmyFinder
from rules.forces import Unit
from rules.values import SIDES, SideIndex

FATES = {"unharmed": "Unharmed", "escaped": "Escaped", "captured": "Captured", "dead": "Dead"}
_BOXES = ("lost", "wounded", "captured", "fled")
_COUNT = fields.WholeNumber(required=False)  # for the boxes that hold anything, of thousands


@dataclass
class UnitRow:
    unit: Unit
    roster: int | None  # its id there, unless it was typed
    has_now: int
    rolled: Loss
    chosen: Loss
    will_have: int = 0

    @property
    def shrunk(self) -> bool:
        return self.has_now < self.unit.heads


class AftermathForm(RevisionForm):
    """Always bound: to what was posted, or else to what the dice gave."""

    def __init__(self, data: QueryDict | None, record: Record) -> None:
        battle = self.battle = record.battle
        self.record = record
        rolled, self.final = record.rolled(), record.final()
        ids = {} if battle.rehearsal else present_units(battle, record.ids["unit"])
        typed = {unit.key for side in record.state.sides for unit in side.units if not unit.army}
        ids = {key: pk for key, pk in ids.items() if key not in typed}
        now = {unit.pk: unit.heads for unit in unit_counts(pk__in=ids.values())} if ids else {}
        self.rows = [
            [
                UnitRow(
                    unit,
                    ids.get(unit.key),
                    now.get(ids.get(unit.key, 0), unit.heads),
                    rolled.losses[unit.key],
                    self.final.losses[unit.key],
                )
                for unit in side.units
            ]
            for side in record.state.sides
        ]
        self.ground = Ground(record)
        self.placed = [] if battle.rehearsal else list(filter(self.ground.asks_where, SIDES))
        self.finder = PlaceFinder(battle.campaign) if self.placed else None
        self.domains = record.ids["domain"]
        super().__init__(self._prefilled() if data is None else data)
        self.shrunk = [row for rows in self.rows for row in rows if row.shrunk]
        # Agreeing to one shortfall is not agreeing to a later one.
        self.shortfall = str(sum(row.unit.heads - row.has_now for row in self.shrunk))
        self._add_fields()

    def _prefilled(self) -> QueryDict:
        record, data = self.record, QueryDict(mutable=True)
        data["revision"] = str(record.battle.revision)
        # After a taking back, everything is as it was posted.
        again = bool(record.battle.aftermath)
        captors = last_captors(record) if again else {}
        data["taker"] = str(
            (last_taker(record.battle) if again else self.ground.usual_taker()) or ""
        )
        data["recovery_days"] = str(self.final.recovery_days or "")
        data["plunder"] = number(self.final.plunder) if self.final.plunder else ""
        for index in self.placed:
            place, days = (self.ground.last_end if again else self.ground.usual_end)(index)
            if place and self.finder:
                data.update(
                    {f"ends-{index}": self.finder.names[place], f"days-{index}": str(days or "")}
                )
        shares = self.final.shares if again else (record.battle.campaign.wounded_share,) * 2
        for index, share in zip(SIDES, shares, strict=True):
            usual = usual_captor(record.state, index, self.domains)
            data[f"captor-{index}"] = str(captors.get(index, usual) or "")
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
            for each in self.record.state.sides[index].characters:
                self.fields[f"fate-{each.key}"] = forms.ChoiceField(label=each.name, choices=FATES)
        for index in self.placed:
            self.fields[f"ends-{index}"] = fields.PlaceField(
                cast(PlaceFinder, self.finder),
                label="Ends up at",
                required=False,
                help_text="Empty: as it is.",
            )
            self.fields[f"days-{index}"] = fields.WholeNumber(
                0, MAX_MARCH, label="After days", required=False
            )
        campaign = battle.campaign
        if campaign.day is not None and not battle.rehearsal:
            days = fields.WholeNumber(
                1, MAX_MARCH, label="Days that these wounds take", required=False
            )
            days.widget.attrs["placeholder"] = campaign.recovery_days or ""
            self.fields["recovery_days"] = days
        if not battle.rehearsal and self.ground.has_purses():
            self.fields["plunder"] = fields.money(
                campaign, "Plunder", help_text="From the beaten side’s purse to the victor’s."
            )
        if battle.site and not battle.rehearsal:
            others = [domain for domain in domains if domain[0] != battle.site.domain_id]
            stays = f"Stays with {battle.site.domain or 'nobody'}"
            self.fields["taker"] = _domain_choice(f"Who holds {battle.site}", stays, others)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        leaving: Counter[int | str] = Counter()
        for index in SIDES:
            rows = self.rows[index]
            for row, wounded in zip(rows, self._wounded(index), strict=True):
                lost, _, captured, fled = (data.get(f"{box}-{row.unit.key}") or 0 for box in _BOXES)
                row.chosen = Loss(lost, wounded, captured, fled)
                leaving[row.roster or row.unit.key] += row.chosen.gone
        for row in (*self.rows[0], *self.rows[1]):
            row.will_have = row.has_now - leaving[row.roster or row.unit.key]
            if problem := _problem(row):
                self.add_error(f"lost-{row.unit.key}", problem)
        return data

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
        """What is wrong in the tables, whose boxes have no room for a message."""
        return [
            f"{row.unit.name or row.unit.type}: {message}"
            for rows in self.rows
            for row in rows
            for box in _BOXES
            for message in self.errors.get(f"{box}-{row.unit.key}", ())
        ]

    def fates_unrolled(self, index: SideIndex) -> bool:
        record = self.record
        saves = record.system.HAS_DODGE_SAVES and not record.setup.paper
        beaten = record.state.sides[index].characters and record.state.lost_by(index)
        return bool(beaten) and not saves

    def decisions(self) -> Decisions:
        data = self.cleaned_data
        if self.shrunk and self.data.get("shortfall") != self.shortfall:
            raise ValidationError(
                "A roster has shrunk since the battle began. Check it, and tick the box."
            )
        chosen = Aftermath(
            {row.unit.key: row.chosen for rows in self.rows for row in rows},
            {key: data[f"fate-{key}"] for key in self.final.fates},
            (data["share-0"], data["share-1"]),
            tuple(key for key in self.final.losses if data.get(f"wounded-{key}") is not None),
            data.get("recovery_days"),
            data.get("plunder"),
        )
        first, second = (
            Destination(place, data[f"days-{index}"] or 0)
            if (place := data.get(f"ends-{index}"))
            else None
            for index in SIDES
        )
        return Decisions(
            chosen, (data["captor-0"], data["captor-1"]), data.get("taker"), (first, second)
        )


def _domain_choice(label: str, none: str, domains: list[Any]) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, choices=[("", none), *domains], coerce=int, empty_value=None, required=False
    )


def _problem(row: UnitRow) -> str:
    loss = row.chosen
    if loss.gone + loss.fled > row.unit.heads:
        return f"Only {row.unit.heads:,} fought, so fewer must be lost, captured or fled."
    if loss.wounded > loss.lost:
        return "The wounded are counted among the lost, so they cannot be more."
    if row.will_have < 0:
        left = f"only {counted(row.has_now, 'head')}" if row.has_now else "no heads"
        return f"The roster has {left} now. Choose smaller losses, or take back what moved them."
    return ""


class SurvivorsForm(forms.Form):
    name = forms.CharField(label="A new army, called", max_length=MAX_NAME, required=False)
    domain = forms.CharField(label="Its domain", max_length=MAX_NAME, required=False)
    army = fields.ArmyChoice(
        None, label="Or add them to", required=False, empty_label="No other army"
    )

    def __init__(self, data: QueryDict | None, campaign: Campaign, name: str) -> None:
        self.finder = ArmyFinder(campaign)
        super().__init__(data, initial={"name": unused_name(name[:MAX_NAME], self.finder.armies)})
        self.fields["army"].offer(campaign)  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("army") or self.errors:
            return data
        if not data["name"]:
            self.add_error("name", "Name the new army, or choose one that you have.")
        elif self.finder.find(data["name"], data["domain"]):
            self.add_error("name", "Another army has that name. To join it, choose it below.")
        return data
