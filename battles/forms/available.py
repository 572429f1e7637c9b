"""What a battle can draw on, read once for the whole form."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from django.db.models import BooleanField, ExpressionWrapper, Q

from battles.models import Battle, Participant
from battles.setup.keys import roster_ids
from campaign import known
from campaign.hiding import TABLE
from campaign.ledger.strength import UnitCount, unit_counts
from campaign.models import Army, Campaign, Character
from campaign.roster.unit_types import KnownTypes, stem, usual_types
from rules.forces import Unit
from rules.state import State
from rules.values import SideIndex, other

MAX_ARMIES = 1000


class Available:
    """The chosen armies' units and characters. With no campaign, only the usual unit types."""

    def __init__(
        self,
        campaign: Campaign | None,
        chosen: Iterable[str] = (),
        battle: Battle | None = None,
        state: State | None = None,
        side: SideIndex = 0,
    ) -> None:
        self.campaign, self.battle = campaign, battle
        self.fighting = state.sides if state else ()
        self.enemies: set[int] = set()  # armies that cannot reinforce this side
        if battle and state and (against := state.sides[other(side)].armies):
            ids = roster_ids(battle, "army")
            self.enemies = {ids[army.key] for army in against if army.key in ids}
        self.armies: dict[int, Army] = {}
        self.units: dict[int, list[UnitCount]] = defaultdict(list)
        self.whole: dict[int, UnitCount] = {}  # with those who are in the battle already
        pks = [int(pk) for pk in chosen if pk.isdecimal() and len(pk) < 18][:MAX_ARMIES]
        if campaign and pks:
            armies = Army.objects.filter(campaign=campaign, archived=False, pk__in=pks)
            self.armies = {army.pk: army for army in armies.select_related("domain").order_by("pk")}
            committed = self._committed()
            for unit in unit_counts(army__in=list(self.armies), archived=False):
                if (heads := unit.heads - committed[unit.pk]) > 0:
                    self.units[unit.army].append(unit._replace(heads=heads))
                    self.whole[unit.pk] = unit

    def _committed(self) -> dict[int, int]:
        """Heads that are in this battle already, so that none comes as a reinforcement twice."""
        heads: dict[int, int] = defaultdict(int)
        if self.battle:
            ids = roster_ids(self.battle, "unit")
            for side in self.fighting:
                for unit in side.units:
                    heads[ids.get(unit.key, 0)] += unit.heads
        return heads

    @cached_property
    def types(self) -> KnownTypes:
        return KnownTypes.of(self.campaign) if self.campaign else KnownTypes(usual_types())

    @cached_property
    def typed_before(self) -> dict[str, Unit]:
        """By the stem of its type, a unit that was typed, and so valued, earlier in this battle."""
        return {stem(u.type): u for side in self.fighting for u in side.units if not u.army}

    @cached_property
    def present(self) -> set[int]:
        if not self.battle:
            return set()
        ids = roster_ids(self.battle, "character")
        return {ids.get(c.key, 0) for side in self.fighting for c in side.characters}

    @cached_property
    def characters(self) -> list[Character]:
        """The free characters of the chosen armies, and those of no army."""
        if not self.campaign:
            return []
        free = Character.objects.filter(campaign=self.campaign, archived=False, status="free")
        near = free.filter(Q(army__in=self.armies) | Q(army=None)).order_by("name__natural", "pk")
        return [each for each in near if each.pk not in self.present]

    def named(self, names: list[str]) -> dict[str, Character]:
        if not self.campaign or not names:
            return {}
        everyone = Character.objects.filter(campaign=self.campaign, archived=False)
        wanted = {name.casefold() for name in names}
        pks = [pk for pk, name in everyone.values_list("pk", "name") if name.casefold() in wanted]
        found = everyone.filter(pk__in=pks).select_related("army__domain")
        return {each.name.casefold(): each for each in found}

    @cached_property
    def busy(self) -> dict[int, str]:
        """Units whose losses in another battle are still to come, with that battle's name."""
        if not self.armies:
            return {}
        engaged = Participant.objects.unposted().filter(unit__army__in=self.armies)
        elsewhere = engaged.exclude(battle=self.battle) if self.battle else engaged
        rows = elsewhere.values_list("unit", "battle__title", "battle__matchup")
        return {unit: title or matchup for unit, title, matchup in rows}

    @cached_property
    def army_choices(self) -> list[tuple[int, str, str, str, bool]]:
        if not self.campaign:
            return []
        secret = ExpressionWrapper(~known.conditions(TABLE)[Army], BooleanField())
        return list(
            Army.objects.filter(campaign=self.campaign, archived=False)
            .exclude(pk__in=self.enemies)
            .order_by("-domain__players", "domain__name__natural", "domain", "name__natural", "pk")
            .values_list("pk", "name", "domain__name", "domain__colour", secret)
        )
