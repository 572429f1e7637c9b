"""A battle's report, for one audience. Pages, exports, pictures and feeds all start here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from battles.models import Battle, Participant
from battles.play.played import Played
from battles.play.record import Record, records
from battles.reports import losses, narration
from battles.reports.forces import forces
from battles.reports.parts import Report
from battles.secrecy.sight import PLAYERS, Audience, Sight, estimate
from campaign.display.words import day
from campaign.models import Domain
from rules.state import Decided, Noted


class Headline(NamedTuple):
    slug: str
    title: str
    dateline: str
    standing: str
    colours: tuple[str, str]
    finished: bool


def as_seen_by(
    battles: Sequence[Battle], domain: Domain | None, passed_on: bool = False
) -> Iterator[tuple[Record, Audience]]:
    """Each battle with the audience of a player link: a domain's, or else the campaign's."""
    if domain is None:
        return ((record, PLAYERS) for record in records(battles))
    own = defaultdict(set)
    links = Participant.objects.filter(battle__in=[battle.pk for battle in battles], domain=domain)
    for battle_id, key in links.values_list("battle", "key"):
        own[battle_id].add(key)
    return (
        (record, Audience(False, own[record.battle.pk], passed_on)) for record in records(battles)
    )


def sight_of(record: Record, audience: Audience) -> Sight:
    battle = record.battle
    return Sight(record.state, audience, battle.hidden, battle.revealed, battle.players_side)


def headline(record: Record, sight: Sight) -> Headline:
    battle, outcome = record.battle, record.state.outcome
    when = battle.world_date or day(battle.date)
    standing = f"In progress: {record.system.moment(record.state).lower()}."
    return Headline(
        battle.slug,
        battle.title or sight.matchup,
        f"{when}, {battle.place}" if battle.place else when,
        narration.result(outcome, sight) if outcome else standing,
        sight.colours,
        battle.status == "posted",
    )


def report(record: Record, audience: Audience) -> Report:
    battle, sight, final = record.battle, sight_of(record, audience), record.final()
    head, steps = headline(record, sight), _story_steps(record)
    abridged = record.system.abridge(steps, sight)
    entries = [narration.entry(step, sight) for step in abridged or steps]
    return Report(
        slug=battle.slug,
        title=head.title,
        dateline=head.dateline,
        date=min(battle.date, date.today()),
        system=record.system.LABEL,
        for_referees=sight.referee,
        finished=head.finished,
        introduction=battle.description,
        forces=forces(record.opening, sight),
        entries=[entry for entry in entries if entry],
        abridged=abridged is not None,
        pictures=record.system.pictures(record.steps, sight),
        result=head.standing if record.state.outcome else "",
        standing=head.standing,
        upset=_upset(record, sight),
        losses=losses.of_both_sides(record, final, sight),
        fates=losses.fates(record, final, sight),
        closing=battle.closing,
        note=battle.note if sight.referee else "",
        credit=record.system.CREDIT,
    )


def _story_steps(record: Record) -> list[Played]:
    """The fighting. Casualty dice and saves are told with the losses, as they finally stood."""
    return [
        step
        for step in record.steps
        if step.note or not step.before.outcome or isinstance(step.events[0], Decided | Noted)
    ]


def _upset(record: Record, sight: Sight) -> str:
    outcome, chances = record.state.outcome, record.battle.chances
    if not chances or not outcome or outcome.victor is None:
        return ""
    # Coarse on purpose: an exact chance could be worked back to the enemy's strength.
    chance, victor = chances[outcome.victor], sight.name_within(outcome.victor)
    if chance > 2 / 3:
        return f"The odds had favoured {victor} from the start."
    if chance < 0.001:
        return f"At the outset, {victor} had less than one chance in 1,000."
    one_in = round(1 / chance)
    one_in = one_in if one_in < 6 else estimate(one_in)
    return f"At the outset, {victor} had about one chance in {one_in:,}."
