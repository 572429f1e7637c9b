"""What corrected losses do to the fit and the wounded of each unit, as they now stand."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from battles.replay.decisions import recovery_day
from battles.replay.posted import standing_postings
from battles.replay.record import Record
from battles.values.storage import Aftermath, Loss
from campaign.display.calendar import or_first
from campaign.ledger import mergers
from campaign.ledger.wounded import batches
from campaign.models import Entry, Reliance
from campaign.models.ledger import LedgerRecord

ByDay = Counter[int | None]  # wounded, by the day that they recover


class Headcounts:
    def __init__(self, record: Record) -> None:
        self.record, self.battle, self.was = record, record.battle, record.final()
        self.postings = standing_postings(self.battle)
        self.entries = Entry.objects.filter(unit__isnull=False, derived=False, posting__stands=True)

    @cached_property
    def units(self) -> dict[str, int]:
        """By key, those whose losses are on the rosters: the typed only if they were saved."""
        own = self.entries.filter(posting__in=self.postings)
        saved, ids = set(own.values_list("unit", flat=True)), self.record.ids["unit"]
        fought = (unit for side in self.record.state.sides for unit in side.units)
        return {u.key: ids[u.key] for u in fought if u.army or ids.get(u.key) in saved}

    @cached_property
    def _went(self) -> dict[int, int]:
        return mergers.went(self.battle.campaign_id)

    def onward(self, unit: int) -> list[int]:
        return mergers.onward(unit, self._went)

    def present(self, unit: int) -> int:
        return self.onward(unit)[-1]

    def by_unit(self, aftermath: Aftermath) -> dict[int, Loss]:
        """Part of a unit may have come later, under a key of its own."""
        sums: dict[int, Loss] = defaultdict(Loss)
        for key, pk in self.units.items():
            own, more = sums[pk], aftermath.losses[key]
            sums[pk] = Loss(own.lost + more.gone, own.wounded + more.wounded)
        return sums

    def differences(self, now: Aftermath) -> list[LedgerRecord]:
        before, after = self.by_unit(self.was), self.by_unit(now)
        other_days = now.recovery_days != self.was.recovery_days
        changed = [
            pk for pk in after if after[pk] != before[pk] or (other_days and after[pk].wounded)
        ]
        if not changed:
            return []
        wounds, due = _Wounds(self, changed), recovery_day(self.battle, now)
        return [
            entry for pk in changed for entry in wounds.corrected(pk, before[pk], after[pk], due)
        ]


class _Wounds:
    """What has become of some units' wounded since the battle."""

    def __init__(self, counts: Headcounts, units: list[int]) -> None:
        battle, campaign, self.present = counts.battle, counts.battle.campaign, counts.present
        self.onward, days = counts.onward, campaign.recovery_days
        self.usual = None if days is None else or_first(battle.day) + days
        self.posted: dict[int, ByDay] = defaultdict(Counter)
        own = counts.entries.filter(posting__in=counts.postings)
        for unit, due, wounded in own.values_list("unit", "due", "wounded"):
            self.posted[unit][due] += wounded
        # Version 2 posted losses on the unit that theirs had been merged into.
        for unit, loss in counts.by_unit(counts.was).items():
            if (missing := loss.wounded - self.posted[unit].total()) > 0:
                self.posted[unit][recovery_day(battle, counts.was)] += missing
        self.waiting: dict[int, ByDay] = defaultdict(Counter)
        for unit, each in batches(campaign, pk__in=set(map(self.present, units))).items():
            self.waiting[unit].update(dict(each))
        self.recovered = Counter[int]()
        healed = counts.entries.filter(
            posting__campaign=campaign,
            posting__gt=counts.postings.earliest("pk").pk,
            posting__battle="",
            heads__gt=0,
            wounded__lt=0,
        )
        for unit, heads, wounded in healed.values_list("unit", "heads", "wounded"):
            self.recovered[self.present(unit)] += min(heads, -wounded)

    def corrected(self, unit: int, was: Loss, now: Loss, due: int | None) -> Iterator[LedgerRecord]:
        """If more have recovered than were wounded after all, the rest come off the fit."""
        posted, waiting = self.posted[unit], self._still_wounded(unit)
        left = posted.total() - waiting.total()
        recovered = min(left, self.recovered[self.present(unit)])
        too_many = max(0, recovered - now.wounded)
        off_already = max(0, posted.total() - (left - recovered) - was.wounded)
        heads = was.gone - now.gone + off_already - too_many
        more = max(0, now.wounded - left) - waiting.pop(due, 0)
        # More wounded, due on the same day, are so whatever became of the others.
        if now.wounded < was.wounded or left > was.wounded or (+posted).keys() - {due}:
            yield from (Reliance(unit_id=pk) for pk in self.onward(unit))
        for day, count in (+waiting).items():
            yield Entry(unit_id=unit, wounded=-count, due=day)
        if heads or more:
            yield Entry(unit_id=unit, heads=heads, wounded=more, due=due)

    def _still_wounded(self, unit: int) -> ByDay:
        """Units that have merged since share their wounded, so each is counted only once."""
        waiting, own = self.waiting[self.present(unit)], Counter[int | None]()
        for due, count in (+self.posted[unit]).items():
            day = self.usual if due is None else due
            own[due] = min(count, waiting[day])
            waiting[day] -= own[due]
        return own
