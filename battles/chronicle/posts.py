"""Redacted battles and game sessions as posts."""

from functools import partial

from battles.chronicle.recaps import recap, recap_outline
from battles.exports import png
from battles.exports.outline import battle_outline
from battles.exports.post import Post
from battles.reports.build import report
from battles.visible.battles import VisibleBattle, VisibleRecap


def battle_post(battle: VisibleBattle, dice: bool = True) -> Post:
    told = report(battle)
    return Post(
        f"battle-{told.slug}",
        told.title,
        told.lead,
        told.date,
        battle.changed,
        told.for_referees,
        list(battle_outline(told, dice)),
        partial(png.card_svg, told),
        [*filter(None, [told.map]), *told.pictures],
    )


def recap_post(session: VisibleRecap) -> Post:
    told = recap(session)
    lines = told.highlights or [told.passed]
    return Post(
        f"session-{told.number}",
        told.title,
        told.summary,
        told.date,
        max(filter(None, [session.changed, *(b.changed for b in session.battles)]), default=None),
        told.for_referees,
        list(recap_outline(told)),
        partial(png.plain_card_svg, told.title, told.dateline, lines, told.for_referees),
        [told.map] if told.map else [],
    )
