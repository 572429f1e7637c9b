"""The fighting as a story, with the referee's notes and photos where they belong."""

from collections.abc import Sequence

from battles.reports.forces import troop_list
from battles.reports.narration import ruling
from battles.systems.table import SYSTEMS
from battles.visible.battles import Arrived, Fact, Outcome, VisibleBattle, VisibleStep
from battles.visible.report_parts import Passage
from campaign.display.words import listed

_ROOM = 280  # letters, after which a paragraph takes no more
_WAYS_OUT = {"none": "There was no way out.", "chokepoint": "The way out led through a chokepoint."}


def story(steps: Sequence[VisibleStep], battle: VisibleBattle) -> list[Passage]:
    teller = SYSTEMS[battle.system].STORYTELLER(steps, battle.labels)
    passages, paragraphs = [], list[str]()
    # A round's photos follow its last step, so a round that has any is never folded into the next.
    ends = {step.moment: place for place, step in enumerate(steps) if not step.afterwards}
    pictured = {ends.get(photo.moment) for photo in battle.photos}
    for place, step in enumerate(steps):
        for fact in step.facts:
            if said := _said(fact, battle):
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
    """Of the facts that all systems share. Who won is for the lead to say."""
    if type(fact) is Arrived:
        arrivals = listed(troop_list(fact.troops) + fact.characters)
        return f"Reinforcements reached {battle.labels.within(fact.side)}: {arrivals}."
    if type(fact) is not Outcome:
        return ruling(fact, battle)
    overruled = "The referee overruled that result." if fact.overrules else ""
    return f"{overruled} {_WAYS_OUT.get(fact.way_out, '')}".strip()


def _append(paragraphs: list[str], more: list[str]) -> None:
    for text in filter(None, more):
        if paragraphs and len(paragraphs[-1]) + len(text) <= _ROOM:
            paragraphs[-1] += f" {text}"
        else:
            paragraphs.append(text)
