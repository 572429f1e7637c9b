"""An aftermath as it is filled in, in a few lines, so that the battle page can post it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from battles.forms.aftermath import FATES, AftermathForm
from battles.replay.decisions import Decisions
from campaign.display.words import counted, listed, troops
from campaign.groups import grouped
from campaign.models import Domain, Move
from rules.values import SIDES, SideIndex

_COLUMNS = {"lost": "Loses", "wounded": "Of them wounded", "captured": "Captured", "fled": "Fled"}


def to_decide(form: AftermathForm) -> str:
    """Why the referee is needed on the aftermath page, if they are."""
    if form.battle.aftermath:
        return "These losses were taken back, so check them before they are posted again."
    if form.record.setup.paper:
        return "Enter the losses there."
    if form.shrunk:
        return "A roster has shrunk since the battle began."
    if not form.is_valid():
        return "Something there needs changing."
    decisions, state = form.decisions(), form.record.state
    for index in SIDES:
        if form.fates_unrolled(index):
            return form.say_fates("the characters")
        no_captor = not (decisions.captors[index] or form.battle.rehearsal)
        if no_captor and _has_captives(form, decisions, index):
            return "Say who holds the captives."
        driven_off = index in form.placed and form.battle.site_id and state.lost_by(index)
        stranded = any(army.pk not in decisions.ends for army in form.ground.armies[index])
        if driven_off and stranded and any(row.will_have for row in form.rows[index]):
            return "Say where the beaten side ends up."
    return ""


def _has_captives(form: AftermathForm, decisions: Decisions, index: SideIndex) -> bool:
    characters = form.record.state.sides[index].characters
    return any(row.chosen.captured for row in form.rows[index]) or any(
        decisions.aftermath.fates[each.key] == "captured" for each in characters
    )


def in_brief(form: AftermathForm) -> list[list[str]]:
    """For each side, all that posting a valid form would do."""
    decisions = form.decisions()
    moved = {each.army_id for each in form.ground.records(decisions) if isinstance(each, Move)}
    return [
        [*_losses(form, decisions, index), *_ground(form, decisions, index, moved)]
        for index in SIDES
    ]


def _losses(form: AftermathForm, decisions: Decisions, index: SideIndex) -> Iterator[str]:
    for column, label in _COLUMNS.items():
        by_army: dict[str, Counter[str]] = defaultdict(Counter)
        for row in form.rows[index]:
            if heads := getattr(row.chosen, column):
                by_army[row.whose][row.unit.type] += heads
        parts = [
            listed([troops(n, kind) for kind, n in by_type.items()]) + (army and f" ({army})")
            for army, by_type in by_army.items()
        ]
        if parts:
            yield f"{label}: {'; '.join(parts)}"
        elif column == "lost":
            yield "Loses nobody"
    for each in form.record.state.sides[index].characters:
        name = form.fields[f"fate-{each.key}"].label
        yield f"{name}: {FATES[decisions.aftermath.fates[each.key]].lower()}"
    if (captor := decisions.captors[index]) and _has_captives(form, decisions, index):
        yield f"Its captives are held by {Domain.objects.get(pk=captor)}"


def _ground(
    form: AftermathForm, decisions: Decisions, index: SideIndex, moved: set[int]
) -> Iterator[str]:
    going = [army for army in form.ground.armies[index] if army.pk in moved & decisions.ends.keys()]
    ends = grouped(going, lambda a: (decisions.ends[a.pk].place.name, decisions.ends[a.pk].days))
    for (place, days), armies in ends.items():
        after = f", after {counted(days, 'day')}" if days else ""
        yield f"{listed(army.name for army in armies)} will be at {place}{after}"
    if decisions.taker and index == form.ground.victor:
        yield f"{form.battle.site} passes to {Domain.objects.get(pk=decisions.taker)}"
