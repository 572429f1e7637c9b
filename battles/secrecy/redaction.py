"""The one way from a stored battle to what an audience is told. What is not copied here is lost."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from battles.models import Battle, Photo
from battles.replay.record import Record, records
from battles.secrecy.audience import Audience, players_domains
from battles.secrecy.events import outcome_of, visible_step
from battles.secrecy.exactness import Exactness
from battles.secrecy.forces import visible_fates, visible_forces, visible_losses
from battles.secrecy.participants import roster_statuses
from battles.values.hiding import ROAD, SITE, Hiding, RosterStatus
from battles.values.knowledge import Knowledge, kept_unnamed, labels_of
from battles.visible.battles import Stakes, VisibleBattle, VisiblePhoto
from battles.visible.estimates import one_chance_in
from campaign.display.calendar import Calendar
from campaign.display.words import folded
from campaign.models import Amendment, Column
from rules.values import SIDES


class Extent(NamedTuple):
    """How much of the battle is wanted."""

    body: bool = True
    latest_steps: int | None = None  # with the forces as they now stand
    only_forces: bool = False  # as they began
    up_to_date: bool = False  # the forces whose figures are known, as they now stand


WHOLE, HEADING = Extent(), Extent(body=False)


def redact(record: Record, audience: Audience, extent: Extent = WHOLE) -> VisibleBattle:
    return next(_redact_each([record.battle], iter([record]), audience, extent))


def redact_each(
    battles: Sequence[Battle], audience: Audience, extent: Extent = WHOLE
) -> Iterator[VisibleBattle]:
    """Any number of one campaign's battles, for the same few queries."""
    return _redact_each(battles, records(battles), audience, extent)


def _redact_each(
    battles: Sequence[Battle], replayed: Iterator[Record], audience: Audience, extent: Extent
) -> Iterator[VisibleBattle]:
    statuses = roster_statuses(battles)
    players = players_domains(battles[0].campaign_id) if battles and not audience.referee else set()
    calendar = battles[0].campaign.calendar if battles else Calendar()
    photos = _photos(battles, audience) if extent == WHOLE else {}
    for_players = cache(lambda: _columns_for_players(battles[0].campaign_id))
    for record in replayed:
        own = statuses[record.battle.pk]
        knows = _knowledge(record, audience, own, players)
        if record.setup.measure and not audience.referee:
            knows = knows._replace(sees_measure=record.setup.measure in for_players())
        seen = visible_battle(record, knows, own, calendar, extent)
        yield seen._replace(photos=photos.get(record.battle.pk, ()))


def _columns_for_players(campaign_id: int) -> set[str]:
    """Their names, present and past, since a battle keeps only the name of its strength."""
    columns = Column.objects.filter(campaign=campaign_id, part__in=("type", "unit"))
    renamings = Amendment.objects.filter(column__in=columns, field="name")
    names = [
        *columns.values_list("name", "players"),
        *renamings.values_list("was", "column__players"),
    ]
    return {name for name, shown in names if shown} - {name for name, shown in names if not shown}


def _photos(battles: Sequence[Battle], audience: Audience) -> dict[int, list[VisiblePhoto]]:
    columns = "picture__key", "caption", "moment", "picture__media_type", "picture__width"
    rows = Photo.objects.filter(battle__in=[battle.pk for battle in battles]).order_by("pk")
    photos = defaultdict(list)
    for battle, shared, *photo in rows.values_list(
        "battle", "picture__shared", *columns, "picture__height"
    ):
        if shared or audience.referee:
            photos[battle].append(VisiblePhoto._make((*photo, not shared)))
    return photos


def _knowledge(
    record: Record, audience: Audience, statuses: Mapping[str, RosterStatus], players: set[int]
) -> Knowledge:
    battle, sides = record.battle, record.state.sides
    secret = Hiding(statuses, battle.overrides, sides, audience.reader).keys()
    if audience.referee:
        return Knowledge.of_referee(secret)._replace(names=battle.names)
    estimated = Exactness(battle, sides, statuses, secret, players).estimated(audience)
    seen = [{unit.key for unit in side.units} - secret for side in sides]
    first, second = (bool(keys) and keys.isdisjoint(estimated) for keys in seen)
    hidden = secret | (kept_unnamed(record.stored_setup, secret) & battle.names.keys())
    return Knowledge(
        False,
        secret,
        hidden,
        estimated,
        (first, second),
        battle.overrides,
        battle.site_called,
        battle.names,
        close=battle.enemy_figures != "rough",
    )


def visible_battle(
    record: Record,
    knows: Knowledge,
    statuses: Mapping[str, RosterStatus],
    calendar: Calendar,
    extent: Extent,
) -> VisibleBattle:
    battle, state, outcome = record.battle, record.state, record.state.outcome
    redactor = record.system.REDACTOR(record.steps, knows)
    victor = outcome.victor if outcome else None
    heading = VisibleBattle(
        for_referees=knows.referee,
        slug=battle.slug,
        system=battle.system,
        game=state.setup.game,
        session_number=battle.session.number if battle.session else None,
        title=battle.title,
        place=_place(battle, knows, statuses),
        date=battle.date,
        world_date=battle.world_date or calendar.write(battle.day),
        changed=battle.changed,
        introduction=battle.description,
        closing=battle.closing,
        note=battle.note if knows.referee else "",
        finished=battle.status == "posted",
        labels=labels_of(state, knows.hidden),
        short_names=(knows.short_name(state, 0), knows.short_name(state, 1)),
        moment=redactor.moment(state),
        outcome=outcome_of(outcome) if outcome else None,
        odds=one_chance_in(battle.chances[victor])
        if battle.chances and victor is not None
        else None,
    )
    if heading.place and SITE not in knows.hidden:
        heading = heading._replace(site=battle.point)
    if extent.only_forces:
        return heading._replace(forces=visible_forces(record.opening, knows, redactor))
    latest = extent.latest_steps
    final = record.final() if all(state.tolls) and not latest else None
    if final and battle.status != "open":
        heading = heading._replace(
            stakes=_stakes(record, statuses)
            if heading.place and SITE not in knows.hidden
            else None,
            fates=visible_fates(state, final, knows, redactor),
        )
    if not extent.body:
        return heading
    steps = (
        visible_step(step, knows, redactor) for step in record.steps[-latest if latest else 0 :]
    )
    forces = visible_forces(state if latest else record.opening, knows, redactor)
    if extent.up_to_date:
        # A second estimate of the same troops would narrow the first, so those stay as they began.
        present = visible_forces(state, knows, redactor)
        forces = [present[side] if knows.exact[side] else forces[side] for side in SIDES]
    told = heading._replace(
        forces=forces,
        steps=[step for step in steps if step],
        field=redactor.field(),
    )
    return told._replace(losses=visible_losses(state, final, knows, redactor)) if final else told


def _stakes(record: Record, statuses: Mapping[str, RosterStatus]) -> Stakes | None:
    """The taker goes unnamed, since it may be a hidden domain."""
    battle, outcome = record.battle, record.state.outcome
    victor = record.state.sides[outcome.victor] if outcome and outcome.victor is not None else None
    place, taker = battle.site_called, statuses[SITE].taker if SITE in statuses else None
    beaten = (side for side in record.state.sides if side is not victor)
    defended = any(each.name == place for side in beaten for each in side.modifiers)
    # A place that nobody held or defended can be claimed, but it cannot fall.
    if taker and battle.status == "posted" and (statuses[SITE].giver or defended):
        theirs = victor and any(statuses[army.domain.key].pk == taker for army in victor.armies)
        return Stakes(place, "fell" if theirs else "changed hands")
    if victor and any(each.name == place for each in victor.modifiers):
        return Stakes(place, "held")
    return None


def _place(battle: Battle, knows: Knowledge, statuses: Mapping[str, RosterStatus]) -> str:
    if SITE not in knows.hidden or SITE not in statuses:
        return battle.place
    if statuses[SITE].kind == ROAD:
        return ""
    names = battle.site_name, battle.site_called, statuses[SITE].name
    return "" if any(folded(name) in folded(battle.place) for name in names) else battle.place
