"""Redacting game sessions: each night's battles, days and happenings, as an audience may know."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from battles.models import Battle
from battles.secrecy.audience import WHOLE_TABLE, Audience
from battles.secrecy.happenings import Found, Reader
from battles.secrecy.redaction import HEADING, WHOLE, Extent, redact_each
from battles.secrecy.session_records import Posted, SessionRecords
from battles.visible.battles import VisibleBattle, VisibleRecap
from battles.visible.happenings import Happening
from campaign import recap_lines
from campaign.groups import grouped
from campaign.hiding import TABLE
from campaign.models import Campaign, GameSession


class Spare(NamedTuple):
    """A line that the whole table does not get, for the referee to choose what becomes of it."""

    told: Happening  # as the table would get it, unless it is secret
    left_out: bool
    readers: list[str]  # the players' domains that had a part in it
    battle: VisibleBattle | None


def redact_recaps(
    campaign: Campaign, sessions: Sequence[GameSession], audience: Audience, extent: Extent = WHOLE
) -> Iterator[VisibleRecap]:
    """Any number of them, for the same few queries."""
    if not sessions:
        return
    nights = _Nights(campaign, sessions, audience, extent)
    if audience.referee:
        public = nights.public()
        hidden = {domain.name for domain in nights.records.domains.values() if domain.hidden}
        own = {
            key: _marked(each, key not in public or not hidden.isdisjoint(_names(each.told)))
            for key, each in nights.all().items()
        }
    else:
        own = nights.own()
        any_public = any(recap_lines.public(session) for session in sessions)
        public = nights.public() if any_public else {}
    for session in sessions:
        yield nights.recap(session, _with_public(session, own, public))


def recap_to_edit(session: GameSession) -> tuple[VisibleRecap, list[Spare]]:
    """The whole table's copy, and every other line, in order."""
    nights = _Nights(session.campaign, [session], WHOLE_TABLE, HEADING)
    public, own = nights.public(), nights.own()
    told = _with_public(session, own, public)
    every = {key: _marked(each, True) for key, each in nights.all().items()} | public | own
    out, domains = recap_lines.left_out(session), nights.records.domains
    given = {each.told.key for each in told} - out
    lines = nights.in_order(session, list(every.values()))
    battles = {seen.slug: seen for _, seen in nights.battles.get(session.pk, [])}
    spare = [
        Spare(
            each,
            each.key in out,
            [
                domains[pk].name
                for pk in dict.fromkeys(every[each.key].domains if each.key in every else ())
                if pk and domains[pk].players
            ],
            battles.get(each.key),
        )
        for each in lines
        if each.key in out or (each.key not in given and each.kind != "battle")
    ]
    return nights.recap(session, told), spare


def _with_public(
    session: GameSession, own: Mapping[str, Found], public: Mapping[str, Found]
) -> list[Found]:
    chosen = recap_lines.public(session)
    return [*own.values(), *(public[key] for key in public if key in chosen and key not in own)]


def _names(told: Happening) -> tuple[str, ...]:
    return told.who, told.other, told.whence


def _marked(found: Found, secret: bool) -> Found:
    return found._replace(told=found.told._replace(secret=secret))


class _Nights:
    def __init__(
        self,
        campaign: Campaign,
        sessions: Sequence[GameSession],
        audience: Audience,
        extent: Extent,
    ) -> None:
        self.audience, self.calendar = audience, campaign.calendar
        pks, battles = [session.pk for session in sessions], campaign.battles
        told = battles.real() if audience.referee else battles.known_to(audience.reader)
        fought = list(told.filter(session__in=pks).select_related("session").latest_first())[::-1]
        both = zip(fought, redact_each(fought, audience, extent), strict=True)
        self.battles = grouped(both, lambda each: each[0].session_id)
        self.records = SessionRecords(campaign, pks)
        self.table = Reader(self.records, TABLE)
        standing = [each for each in self.records.postings.values() if each.stands]
        self.times = grouped((n for n in standing if n.kind == "time"), lambda each: each.session)
        self.posted = {each.battle: each.pk for each in sorted(standing, reverse=True)}

    def all(self) -> dict[str, Found]:
        return Reader(self.records, None).found(self.records.domains)

    def public(self) -> dict[str, Found]:
        """Every line that could be made public, in words that hold no secret."""
        return self.table.found(self.records.domains)

    def own(self) -> dict[str, Found]:
        key = self.audience.reader
        reader = self.table if key == TABLE else Reader(self.records, key)
        return reader.found(self._readers_domains())

    def _readers_domains(self) -> list[int]:
        """The whole table counts as one domain's players only while they run no other."""
        if self.audience.domain is not None and not self.audience.passed_on:
            return [self.audience.domain]
        theirs = [pk for pk, domain in self.records.domains.items() if domain.players]
        return theirs if len(theirs) == 1 else []

    def in_order(self, session: GameSession, found: Sequence[Found]) -> list[Happening]:
        """By day, and then as posted. A battle comes between going there and what came of it."""
        fought = self.battles.get(session.pk, [])
        at_stake = {seen.slug for _, seen in fought if seen.stakes}  # its own line tells of that
        sites = {b.slug: b.site_id for b, _ in fought}

        def turn(posted: Posted, told: Happening) -> tuple[float, int]:
            place = told.trace.place if told.kind == "placed" and told.trace else 0
            came_to_fight = place == sites.get(posted.battle)
            return (self.posted[posted.battle], -1) if came_to_fight else (posted.whole, 1)

        lines = [((self.posted.get(b.slug, inf), 0), self._line(b)) for b, _ in fought]
        lines += [
            (turn(posted, told), told)
            for posted, told, _ in found
            if posted.session == session.pk and told.battle not in at_stake
        ]
        lines.sort(key=lambda each: (-inf if each[1].day is None else each[1].day, each[0]))
        return [told for _, told in lines]

    def _line(self, battle: Battle) -> Happening:
        secret = self.audience.referee and not battle.is_known_to(TABLE)
        return Happening(battle.slug, battle.day, "battle", battle=battle.slug, secret=secret)

    def recap(self, session: GameSession, found: Sequence[Found]) -> VisibleRecap:
        lines, out = self.in_order(session, found), recap_lines.left_out(session)
        ends = ((each.first_day, each.last_day) for each in self.times.get(session.pk, ()))
        span = [day for both in ends for day in both if day is not None]
        return VisibleRecap(
            for_referees=self.audience.referee,
            number=session.number,
            title=session.title,
            date=session.date,
            world_date=session.world_date or self.calendar.write(session.day),
            changed=recap_lines.last_changed(session, {each.key for each in lines}),
            words=session.words,
            note=session.note if self.audience.referee else "",
            calendar=self.calendar,
            days=(min(span), max(span)) if span else None,
            battles=[seen for _, seen in self.battles.get(session.pk, []) if seen.slug not in out],
            happenings=[each for each in lines if each.key not in out],
        )
