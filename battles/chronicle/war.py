"""The whole war as one audience may know it, and as posts or one long document."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from battles.chronicle.posts import battle_post, recap_post
from battles.chronicle.recaps import night_outline, note_outline, recap, title_of
from battles.exports.outline import REFEREES_COPY, Block, Heading, Paragraph, Prose, battle_outline
from battles.exports.post import Post
from battles.reports.build import report
from battles.visible.battles import VisibleBattle, VisibleRecap


class War(NamedTuple):
    name: str
    description: str
    for_referees: bool
    battles: Sequence[VisibleBattle]  # earliest first
    recaps: Sequence[VisibleRecap]


def posts(war: War, dice: bool) -> list[Post]:
    """Earliest first, with a night's recap after its battles."""
    told = [*(battle_post(each, dice) for each in war.battles), *map(recap_post, war.recaps)]
    return sorted(told, key=attrgetter("date"))


def outline(war: War, dice: bool) -> Iterator[Block]:
    yield Heading(1, war.name)
    if war.for_referees:
        yield Paragraph("", lead=REFEREES_COPY)
    yield Prose(war.description, 2)
    recaps = {each.number: recap(each) for each in war.recaps}
    nights: dict[int | None, list[VisibleBattle]] = {number: [] for number in recaps}
    for battle in war.battles:
        nights.setdefault(battle.session_number, []).append(battle)
    for number in sorted(nights, key=lambda number: -1 if number is None else number):
        if number in recaps:
            yield Heading(2, recaps[number].title)
            yield from night_outline(recaps[number], 3)
            yield from note_outline(recaps[number], 3)
        elif number is not None:
            yield Heading(2, title_of(number, ""))
        for battle in nights[number]:  # the night's map has them all
            yield from battle_outline(
                report(battle._replace(map=None)), dice, 2 if number is None else 3
            )
