"""Who is let in, which going back to a backup leaves as it is now.

It is read from the database in use, and written to the copy before that takes its place.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from battles.models import DiscordChannel, DiscordMessage
from campaign.models import (
    Campaign,
    Domain,
    Invitation,
    Membership,
    PlayerLink,
    Referee,
    RetiredLink,
)

_OF_THE_SITE: tuple[Any, ...] = Referee, Session, AccessAttempt
_OF_CAMPAIGNS: tuple[Any, ...] = Membership, Invitation, PlayerLink, RetiredLink, DiscordChannel
Marks = dict[int, set[str]]


def _marks(*tables: QuerySet[Any, Any]) -> Marks:
    marks = defaultdict(set)
    for pk, *words in (row for table in tables for row in table):
        marks[pk].update(words)
    return marks


def _campaigns() -> Marks:
    return _marks(
        Campaign.objects.values_list("pk", "name"),
        PlayerLink.objects.values_list("campaign", "token"),
        RetiredLink.objects.values_list("campaign", "token"),
        Campaign.objects.filter(battles__isnull=False).values_list("pk", "battles__slug"),
    )


def _domains() -> Marks:
    return _marks(
        Domain.objects.values_list("pk", "key", "name"),
        PlayerLink.objects.exclude(domain=None).values_list("domain", "token"),
        RetiredLink.objects.exclude(domain=None).values_list("domain", "token"),
    )


def _same(now: Marks, then: Marks) -> set[int]:
    """An id is not proof: once a backup has been put back by hand, ids are given out again."""
    return {pk for pk in now.keys() & then.keys() if now[pk] & then[pk]}


class Admissions:
    def __init__(self) -> None:
        models = (*_OF_THE_SITE, *_OF_CAMPAIGNS, DiscordMessage)
        self.rows: dict[Any, list[Any]] = {model: list(model.objects.all()) for model in models}
        self.campaigns, self.domains = _campaigns(), _domains()

    def write(self) -> int:
        """Returns how many of the copy's links were put aside only for want of a present one."""
        campaigns = _same(self.campaigns, _campaigns())
        domains = _same(self.domains, _domains())
        homes = {(pk, None) for pk in campaigns} | {
            (campaign, pk)
            for campaign, pk in Domain.objects.values_list("campaign", "pk")
            if campaign in campaigns and pk in domains
        }
        owners = dict(
            Membership.objects.filter(owner=True).values_list("campaign", "referee__username")
        )
        links, retired = list(PlayerLink.objects.all()), list(RetiredLink.objects.all())

        for model in (*_OF_CAMPAIGNS, *_OF_THE_SITE):
            model.objects.all().delete()
        for model in _OF_THE_SITE:
            model.objects.bulk_create(self.rows[model])
        for model in _OF_CAMPAIGNS:
            model.objects.bulk_create(
                row
                for row in self.rows[model]
                if (row.campaign_id, getattr(row, "domain_id", None)) in homes
            )
        channels = set(DiscordChannel.objects.values_list("pk", flat=True))
        DiscordMessage.objects.bulk_create(
            row for row in self.rows[DiscordMessage] if row.channel_id in channels
        )
        # As with any link, its domain is the players' from then on.
        Domain.objects.filter(links__isnull=False).update(linked=True)
        self._give_owners({pk: name for pk, name in owners.items() if pk not in campaigns})
        # Those that had stopped keep their dates, which tell them from those that were in use.
        _retire(_stopped(old, old.retired) for old in retired)
        return _retire(_stopped(link, timezone.now()) for link in links)

    def _give_owners(self, owners: dict[int, str]) -> None:
        """To campaigns that come back. Nothing says whether their co-referees were removed."""
        accounts = {referee.username: referee.pk for referee in self.rows[Referee]}
        first = min(accounts.values())
        Membership.objects.bulk_create(
            Membership(campaign_id=pk, referee_id=accounts.get(name, first), owner=True)
            for pk, name in owners.items()
        )


def _stopped(link: PlayerLink | RetiredLink, when: datetime) -> RetiredLink:
    return RetiredLink(
        campaign_id=link.campaign_id, domain_id=link.domain_id, token=link.token, retired=when
    )


def _retire(links: Iterable[RetiredLink]) -> int:
    """Those that the present knows nothing of. Share can bring them back."""
    known = {
        *PlayerLink.objects.values_list("token", flat=True),
        *RetiredLink.objects.values_list("token", flat=True),
    }
    unknown = [link for link in links if link.token not in known]
    return len(RetiredLink.objects.bulk_create(unknown))
