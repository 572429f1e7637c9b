"""Redacting game sessions: each night's battles, days and changes, as an audience may know them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from battles.secrecy.audience import Audience, players_domains
from battles.secrecy.changes import ChangesToPassOn, DomainChanges
from battles.secrecy.redaction import redact_each
from battles.visible.battles import VisibleBattle, VisibleRecap
from battles.visible.rosters import OwnChange
from campaign import known
from campaign.models import Campaign, Domain, GameSession, Passage


def redact_recaps(
    campaign: Campaign, sessions: Sequence[GameSession], audience: Audience
) -> Iterator[VisibleRecap]:
    """Any number of them, for the same few queries."""
    if not sessions:
        return
    pks = [session.pk for session in sessions]
    told = (
        campaign.battles.real() if audience.referee else campaign.battles.known_to(audience.reader)
    )
    fought = list(told.filter(session__in=pks).select_related("session").latest_first())[::-1]
    battles: dict[int | None, list[VisibleBattle]] = defaultdict(list)
    for battle, seen in zip(fought, redact_each(fought, audience), strict=True):
        battles[battle.session_id].append(seen)
    days: dict[int | None, list[int]] = defaultdict(list)
    passed = Passage.objects.filter(posting__session__in=pks, posting__kind="time")
    for pk, *both in passed.filter(posting__reversal=None).values_list(
        "posting__session", "was", "day"
    ):
        days[pk] += both
    changes: dict[int | None, list[OwnChange]] = defaultdict(list)
    for domain in _readers_domains(campaign, audience):
        if audience.referee:
            own = DomainChanges(domain, domain.key)
        else:
            own = ChangesToPassOn(domain, audience.reader)
        for change in own.redact(session__in=pks)[::-1]:
            changes[change.session].append(change)
    calendar = campaign.calendar
    for session in sessions:
        span = days[session.pk]
        yield VisibleRecap(
            for_referees=audience.referee,
            number=session.number,
            title=session.title,
            date=session.date,
            world_date=session.world_date or calendar.write(session.day),
            changed=session.changed,
            words=session.words,
            note=session.note if audience.referee else "",
            calendar=calendar,
            days=(min(span), max(span)) if span else None,
            battles=battles[session.pk],
            changes=changes[session.number],
        )


def _readers_domains(campaign: Campaign, audience: Audience) -> list[Domain]:
    """The whole table counts as one domain's players only while they run no other."""
    if audience.domain is not None and not audience.passed_on:
        theirs = {audience.domain}
    else:
        theirs = players_domains(campaign.pk)
    if len(theirs) > 1 and not audience.referee:
        return []
    return list(
        known.domains(audience.reader)
        .filter(pk__in=theirs)
        .select_related("campaign")
        .order_by("pk")
    )
