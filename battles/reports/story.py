"""The fighting as a story, with the referee's notes and photos where they belong."""

from collections.abc import Sequence

from battles.reports.forces import troop_list
from battles.reports.narration import ruling
from battles.systems.table import SYSTEMS
from battles.visible.battles import Arrived, Fact, Outcome, SideLabels, VisibleBattle, VisibleStep
from battles.visible.report_parts import Passage
from campaign.display.words import listed
from rules.values import other

_ROOM = 280  # letters, after which a paragraph takes no more
_ENDINGS = {
    "retreat": "{loser} retreated",
    "rout": "{loser} fled in rout",
    "slaughter": "{victor} slaughtered {loser}",
    "capture": "{victor} took captives and scattered the rest",
    "destroyed": "{victor} destroyed {loser}",
    "surrender": "{loser} surrendered",
    "defeat": "{victor} won",
}
_UNDECIDED = {
    "draw": "the battle was drawn",
    "retreat": "both sides retreated",
    "destroyed": "both sides were destroyed",
}
_WAYS_OUT = {"none": "There was no way out.", "chokepoint": "The way out led through a chokepoint."}


def story(steps: Sequence[VisibleStep], battle: VisibleBattle) -> list[Passage]:
    teller = SYSTEMS[battle.system].STORYTELLER(steps, battle)
    passages, paragraphs = list[Passage](), list[str]()
    # A round's photos follow its last step, so a round that has any is never folded into the next.
    ends = {step.moment: place for place, step in enumerate(steps) if not step.afterwards}
    pictured = {ends.get(photo.moment) for photo in battle.photos}
    earlier: Outcome | None = None
    for place, step in enumerate(steps):
        for fact in step.facts:
            if type(fact) is Outcome:
                _append(paragraphs, teller.tell())
                # With no story before it, the lead has said it all.
                ruled = step.ruling and bool(paragraphs or passages)
                _append(paragraphs, [_ending(fact, earlier, ruled, battle.labels)])
                earlier = fact
            elif said := _said(fact, battle):
                _append(paragraphs, [*teller.tell(), said])
            else:
                teller.hear(fact, step)
        if step.note or place in pictured:
            _append(paragraphs, teller.tell())
            photos = [photo for photo in battle.photos if ends.get(photo.moment) == place]
            passages.append(Passage(paragraphs, step.note, step.private, photos))
            paragraphs = []
    _append(paragraphs, teller.tell())
    rest = [photo for photo in battle.photos if photo.moment not in ends]
    return [*passages, Passage(paragraphs, photos=rest)] if paragraphs or rest else passages


def _said(fact: Fact, battle: VisibleBattle) -> str:
    """Of the rulings that all systems share."""
    if type(fact) is Arrived:
        arrivals = listed(troop_list(fact.troops) + fact.characters)
        return f"Reinforcements reached {battle.labels.within(fact.side)}: {arrivals}."
    return ruling(fact, battle)


def _ending(outcome: Outcome, earlier: Outcome | None, ruled: bool, labels: SideLabels) -> str:
    """What the dice decided is in the system's own story, and who won is for the lead to say."""
    if outcome.victor is None:
        what = _UNDECIDED.get(outcome.ending, "the battle was called off")
    else:
        victor, loser = labels.within(outcome.victor), labels.within(other(outcome.victor))
        what = _ENDINGS[outcome.ending].format(victor=victor, loser=loser)
    if earlier is None:
        said = f"Then {what}." if ruled else ""
    elif earlier.victor == outcome.victor:
        said = f"The referee ruled that {what}."
    else:
        whose = "neither side" if earlier.victor is None else labels.within(earlier.victor)
        beaten = outcome.victor is not None and _ENDINGS[outcome.ending].startswith("{loser}")
        ruled_so = f"gave it to {victor}, and" if beaten else "ruled that"
        said = f"The day would have gone to {whose}, but the referee {ruled_so} {what}."
    return f"{said} {_WAYS_OUT.get(outcome.way_out, '')}".strip()


def _append(paragraphs: list[str], more: list[str]) -> None:
    for text in filter(None, more):
        if paragraphs and len(paragraphs[-1]) + len(text) <= _ROOM:
            paragraphs[-1] += f" {text}"
        else:
            paragraphs.append(text)
