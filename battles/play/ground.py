"""Where a battle leaves its armies, its place and its plunder."""

from functools import cached_property

from battles.replay.decisions import Decisions
from battles.replay.posted import last_losses
from battles.replay.record import Record
from battles.setup.freezing import had_walls
from campaign.groups import grouped
from campaign.models import Army, Domain, Handover, Move, Place
from campaign.models.ledger import LedgerRecord
from campaign.places import sieges
from campaign.places.marches import march_to, on_a_road, today
from campaign.places.roads import Roads
from campaign.places.sides import Allies, sides_of, standing_at
from campaign.position import Position
from campaign.roster.purses import between_purses
from rules.values import SideIndex, other


class Ground:
    def __init__(self, record: Record) -> None:
        self.record, self.battle, self.site = record, record.battle, record.battle.site
        self.victor = record.state.outcome.victor if record.state.outcome else None

    @cached_property
    def armies(self) -> list[list[Army]]:
        """Each side's, as they now stand."""
        sides = self.record.state.sides
        ids = self.record.ids["army"] if any(side.armies for side in sides) else {}
        live = Army.objects.filter(archived=False).select_related("domain").in_bulk(ids.values())
        for army in live.values():
            army.campaign = self.battle.campaign
        return [[live[ids[a.key]] for a in side.armies if ids[a.key] in live] for side in sides]

    def asks_where(self, side: SideIndex) -> bool:
        """A campaign that places no armies is not asked to begin."""
        return bool(self.armies[side]) and any(
            any(a.position[:2]) for each in self.armies for a in each
        )

    def has_purses(self) -> bool:
        return self.victor is not None and any(
            a.domain.purse for each in self.armies for a in each[:1]
        )

    def holder(self) -> Domain | None:
        """Of the place, until the aftermath says otherwise."""
        return self.site.domain if self.site else None

    def usual_taker(self) -> int | None:
        """The victor's domain, if the place was held against it."""
        site, victor = self.site, self.victor
        if not site or not site.domain_id or victor is None or not self.armies[victor]:
            return None
        beaten = other(victor)
        held = any(army.domain_id == site.domain_id for army in self.armies[beaten])
        held |= had_walls(self.record.setup.sides[beaten], [self.battle.site_called])
        allies = Allies(self.battle.campaign_id)
        ours = any(allies.friendly(army.domain_id, site.domain_id) for army in self.armies[victor])
        if ours or not held or self._only_beat_a_relief(site, beaten, allies):
            return None
        return self.armies[victor][0].domain_id

    def _only_beat_a_relief(self, site: Place, beaten: SideIndex, allies: Allies) -> bool:
        there = sides_of(standing_at(self.battle.campaign, [site.pk]).get(site.pk, []), allies)
        fought = {army.pk for army in self.armies[beaten]}
        return bool(fought and there.inside()) and fought <= set(there.outside())

    def box(self, side: SideIndex, army: Army) -> str:
        """Ends the names of its boxes in the aftermath."""
        ids = self.record.ids["army"]
        number = [ids[each.key] for each in self.record.state.sides[side].armies].index(army.pk)
        return f"{side}-{number}" if number else str(side)

    def usual_end(self, side: SideIndex, army: Army) -> tuple[int | None, int | None]:
        """A place and its days: the victor stays, and the beaten go back the way they came."""
        site, day, position = self.battle.site_id, self.set_out(army), army.position
        on_the_road = on_a_road(position, day)
        if self.record.state.lost_by(side) is None:
            # One that was only passing through goes on its way.
            passing = position.destination_id and position.stands_at(day) == site
            return (site, 0) if site and not (on_the_road or passing) else (None, None)
        if on_the_road:
            return army.place_id, position.days_back(day)
        came_from = army.place_id
        if came_from == site:
            arrivals = army.moves.filter(place=site, posting__stands=True, posting__battle="")
            others = arrivals.exclude(was_place=site).order_by("pk")
            came_from = others.values_list("was_place", flat=True).last()
        if site is None or came_from in (None, site):  # with no field, each stays where it is
            return None, None
        return came_from, Roads(army).between(site, came_from) or 0

    @cached_property
    def last_moves(self) -> dict[int, list[Move]]:
        """By army, those of the losses that were last posted and of their corrections."""
        moves = Move.objects.filter(posting__in=last_losses(self.battle)).order_by("pk")
        return grouped(moves, lambda move: move.army_id)

    def set_out(self, army: Army) -> int:
        """The day that it left the field."""
        days = (
            move.since for move in self.last_moves.get(army.pk, ())[:1] if move.since is not None
        )
        day = self.battle.day
        return next(days, self.battle.campaign.today if day is None else day)

    def by_now(self, army: Army, goal: Position) -> Move:
        """The days since the battle may have brought it to the end of its march."""
        if goal.arrives is not None and goal.arrives <= today(self.battle.campaign):
            return Move.between(army.pk, army.position, goal.arrived(goal.arrives), goal.arrives)
        return Move.between(army.pk, army.position, goal)

    def last_end(self, side: SideIndex, army: Army) -> tuple[int | None, int | None]:
        """As it stands posted, or as it was before it was taken back if the army is still there."""
        moves = self.last_moves.get(army.pk)
        if not moves or moves[-1].position == moves[0].was:
            return None, None
        if self.battle.status != "posted" and army.position != moves[0].was:
            return None, None
        last = moves[-1]
        if last.day is not None:  # it had arrived by the time that it was posted
            return last.place_id, max(0, last.day - self.set_out(army))
        return last.destination_id or last.place_id, last.length - last.covered

    def records(self, decisions: Decisions) -> list[LedgerRecord]:
        site, records = self.site, list[LedgerRecord]()
        moves: dict[int, Move] = {}
        if site and decisions.taker and decisions.taker != site.domain_id:
            records.append(Handover(place=site, giver_id=site.domain_id, taker_id=decisions.taker))
            moves = {move.army_id: move for move in sieges.endings(place=site)}
        for army in (army for side in self.armies for army in side):
            if end := decisions.ends.get(army.pk):
                march = march_to(army, end.place, end.days, site, self.set_out(army))
                if (move := self.by_now(army, march.position)).position != move.was:
                    moves[army.pk] = move
        records += moves.values()
        if self.victor is not None and decisions.aftermath.plunder:
            records += between_purses(*self.purses(self.victor), decisions.aftermath.plunder)
        return records

    def purses(self, victor: SideIndex) -> tuple[Domain | None, Domain | None]:
        """Who is plundered, and by whom."""
        payer, payee = (
            next((a.domain for a in self.armies[s]), None) for s in (other(victor), victor)
        )
        return payer, payee
