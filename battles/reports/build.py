"""A redacted battle's report. Pages, exports, pictures and feeds all start here."""

from typing import NamedTuple

from django.utils import timezone

from battles.reports import lead, losses, narration
from battles.reports.forces import forces
from battles.reports.maps import map_picture
from battles.reports.story import story
from battles.reports.summary import MOST_TYPES, summary
from battles.systems.table import SYSTEMS
from battles.visible.battles import Outcome, VisibleBattle, VisibleStep
from battles.visible.report_parts import Report
from campaign.display.words import day

_OMISSION = "It was a long battle, so only the turns that stood out are listed here."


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
        battle.title or lead.headline(battle),
        f"{when}, {battle.place}" if battle.place else when,
        narration.result(outcome, battle.labels)
        if outcome
        else f"In progress: {battle.moment.lower()}.",
        battle.labels.colours,
    )


def report(battle: VisibleBattle) -> Report:
    system, head = SYSTEMS[battle.system], headline(battle)
    steps = list(filter(_is_story, battle.steps))
    # Until the losses are posted people may be watching, and they must miss no turn.
    abridged = system.abridge(steps) if battle.finished else None
    briefly = battle._replace(labels=narration.short_labels(battle))
    told = [(step, narration.entry(step, briefly)) for step in abridged or steps]
    sides, costs = forces(battle.system, battle.labels, battle.forces), losses.of_both_sides(battle)
    return Report(
        slug=battle.slug,
        title=head.title,
        dateline=head.dateline,
        date=min(battle.date, timezone.localdate()),
        system=system.label(battle.game),
        for_referees=battle.for_referees,
        finished=battle.finished,
        headline=lead.headline(battle),
        lead=lead.lead(battle),
        standing=head.standing,
        decided=battle.outcome is not None,
        summary=summary(battle, sides, costs),
        introduction=battle.introduction,
        story=story(steps, briefly),
        photos=battle.photos,
        pictures=system.pictures(briefly),
        closing=battle.closing,
        forces=sides,
        workings=[
            force
            for force, seen in zip(sides, battle.forces, strict=True)
            if seen.figures or len(seen.troops) > MOST_TYPES
        ],
        short_names=(briefly.labels.opening(0), briefly.labels.opening(1)),
        entries=[entry for _, entry in told if entry],
        dice=[e for step, e in told if e and (e.hands or e.figures) and not step.afterwards],
        omission=_OMISSION if abridged else "",
        losses=costs,
        note=battle.note,
        credit=system.credit(battle.game),
        map=map_picture(battle.map, "Where it was fought"),
    )


def _is_story(step: VisibleStep) -> bool:
    """The fighting. Casualty dice and saves are told with the losses, as they finally stood."""
    return bool(step.note) or not step.afterwards or any(type(f) is Outcome for f in step.facts)
