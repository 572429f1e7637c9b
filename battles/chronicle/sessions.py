"""A campaign's battles, by game session."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from battles.models import Battle
from battles.play.record import records
from battles.reports.build import Headline, as_seen_by, headline, report, sight_of
from battles.reports.parts import Report
from battles.secrecy.sight import PLAYERS, REFEREE
from campaign.models import Campaign, Domain


def headlines(battles: Sequence[Battle], domain: Domain | None) -> list[tuple[str, list[Headline]]]:
    seen = as_seen_by(battles, domain)
    return [
        (
            str(session or "Before the first session"),
            [headline(record, sight_of(record, audience)) for record, audience in its_battles],
        )
        for session, its_battles in groupby(seen, lambda each: each[0].battle.session)
    ]


def every_report(campaign: Campaign, for_referees: bool) -> Iterator[tuple[str, Report]]:
    battles = Battle.objects.filter(campaign=campaign).select_related("session")
    chosen = battles.real() if for_referees else battles.for_players()
    for record in records(list(chosen.latest_first())[::-1]):
        yield str(record.battle.session or ""), report(record, REFEREE if for_referees else PLAYERS)
