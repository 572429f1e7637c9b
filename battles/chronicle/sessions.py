"""A campaign's battles, by game session."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from battles.reports.build import Headline, headline, report
from battles.reports.parts import Report
from battles.secrecy.visible import VisibleBattle


def headlines(battles: Iterable[VisibleBattle]) -> list[tuple[str, list[Headline]]]:
    return [
        (session or "Before the first session", list(map(headline, its_battles)))
        for session, its_battles in groupby(battles, lambda battle: battle.session)
    ]


def reports(battles: Iterable[VisibleBattle]) -> Iterator[tuple[str, Report]]:
    return ((battle.session, report(battle)) for battle in battles)
