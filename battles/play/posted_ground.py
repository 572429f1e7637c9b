"""Correcting where a battle left its armies, its place and its plunder."""

from collections.abc import Iterator
from copy import copy
from fractions import Fraction
from functools import cached_property

from battles.play.ground import Ground
from battles.replay.decisions import Decisions, Destination
from battles.replay.posted import standing_postings
from campaign.models import Army, Domain, Handover, Move, Payment
from campaign.models.ledger import LedgerRecord
from campaign.places.marches import march_to
from campaign.roster.purses import between_purses
from rules.values import SIDES, RuleError, SideIndex


class PostedGround(Ground):
    @cached_property
    def _since(self) -> dict[str, object]:
        """Picks the records that stand, from the losses on."""
        return {
            "posting__stands": True,
            "posting__gte": standing_postings(self.battle).earliest("pk"),
        }

    @cached_property
    def _handovers(self) -> list[Handover]:
        handovers = Handover.objects.filter(place=self.battle.site_id, **self._since)
        return list(handovers.select_related("posting", "giver").order_by("pk"))

    def holder(self) -> Domain | None:
        return self._handovers[0].giver if self._handovers else super().holder()

    def differences(self, was: Decisions, now: Decisions) -> Iterator[LedgerRecord]:
        if was.taker != now.taker:
            yield from self._hand_over(now.taker)
        for side in SIDES:
            for army in self.armies[side]:
                if was.ends.get(army.pk) != (end := now.ends.get(army.pk)):
                    move = self._move(army, side, end)
                    yield from [move] if move.position != move.was else []
        more = Fraction((now.aftermath.plunder or 0) - (was.aftermath.plunder or 0))
        if more and self.victor is not None:
            yield from between_purses(*self.purses(self.victor), more)

    def _hand_over(self, taker: int | None) -> Iterator[Handover]:
        site, holder = self.site, self.holder()
        if any(each.posting.battle != self.battle.slug for each in self._handovers):
            raise RuleError(f"{site} has changed hands since. Take that back first.", "taker")
        taker = taker or (holder.pk if holder else None)
        if site and taker != site.domain_id:
            yield Handover(place=site, giver_id=site.domain_id, taker_id=taker)

    def _move(self, army: Army, side: SideIndex, end: Destination | None) -> Move:
        """To where it would be by now."""
        moves = list(army.moves.filter(**self._since).select_related("posting").order_by("pk"))
        if any(m.posting.battle != self.battle.slug and m.posting.kind != "time" for m in moves):
            raise RuleError(
                f"{army} has had other orders since. Take those back first, or march it from "
                "where it is.",
                f"ends-{self.box(side, army)}",
            )
        goal = moves[0].was if moves else army.position
        if end:
            then = copy(army)
            for name, value in goal._asdict().items():
                setattr(then, name, value)
            goal = march_to(then, end.place, end.days, self.site, self.set_out(army)).position
        return self.by_now(army, goal)

    def purses(self, victor: SideIndex) -> tuple[Domain | None, Domain | None]:
        """The same as before, though an army may have changed domain."""
        paid = Payment.objects.filter(posting__in=standing_postings(self.battle))
        plunder = paid.filter(posting=paid.order_by("pk").values("posting")[:1])
        gains = {each.amount > 0: each.domain for each in plunder.select_related("domain")}
        return (gains.get(False), gains.get(True)) if gains else super().purses(victor)
