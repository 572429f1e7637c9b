"""A redacted battle's report. Pages, exports, pictures and feeds all start here."""

from typing import NamedTuple

from django.utils import timezone

from battles.reports import losses, narration
from battles.reports.forces import forces
from battles.reports.parts import Report
from battles.secrecy.estimates import LONGEST_ODDS
from battles.secrecy.visible import Outcome, VisibleBattle, VisibleStep
from battles.systems.table import SYSTEMS
from campaign.display.words import day


class Headline(NamedTuple):
    slug: str
    title: str
    dateline: str
    standing: str
    colours: tuple[str, str]


def headline(battle: VisibleBattle) -> Headline:
    when, outcome = battle.world_date or day(battle.date), battle.outcome
    return Headline(
        battle.slug,
        battle.title or battle.labels.matchup,
        f"{when}, {battle.place}" if battle.place else when,
        narration.result(outcome, battle.labels)
        if outcome
        else f"In progress: {battle.moment.lower()}.",
        battle.labels.colours,
    )


def report(battle: VisibleBattle) -> Report:
    system, head = SYSTEMS[battle.system], headline(battle)
    steps = list(filter(_is_story, battle.steps))
    abridged = system.abridge(steps)
    entries = (narration.entry(step, battle) for step in abridged or steps)
    return Report(
        slug=battle.slug,
        title=head.title,
        dateline=head.dateline,
        date=min(battle.date, timezone.localdate()),
        system=system.LABEL,
        for_referees=battle.for_referees,
        finished=battle.finished,
        introduction=battle.introduction,
        forces=forces(battle.system, battle.labels, battle.forces),
        entries=[entry for entry in entries if entry],
        abridged=abridged is not None,
        pictures=system.pictures(battle),
        photos=battle.photos,
        result=head.standing if battle.outcome else "",
        standing=head.standing,
        upset=_upset(battle),
        losses=losses.of_both_sides(battle),
        fates=losses.fates(battle),
        closing=battle.closing,
        note=battle.note,
        credit=system.CREDIT,
    )


def _is_story(step: VisibleStep) -> bool:
    """The fighting. Casualty dice and saves are told with the losses, as they finally stood."""
    return bool(step.note) or not step.afterwards or any(type(f) is Outcome for f in step.facts)


def _upset(battle: VisibleBattle) -> str:
    if not battle.odds or not battle.outcome or battle.outcome.victor is None:
        return ""
    victor = battle.labels.within(battle.outcome.victor)
    if battle.odds == 1:
        return f"The odds had favoured {victor} from the start."
    if battle.odds > LONGEST_ODDS:
        return f"At the outset, {victor} had less than one chance in {LONGEST_ODDS:,}."
    return f"At the outset, {victor} had about one chance in {battle.odds:,}."
