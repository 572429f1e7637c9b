"""What a domain's players have of orders, letters and news, and what they can name in one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from django.db.models import Case, F, Q, QuerySet, When

from battles.models import Sighting
from battles.secrecy.audience import players_of
from battles.secrecy.redaction import HEADING, redact_each
from battles.visible.messages import VisibleMessage
from campaign import known
from campaign.display.words import unused_name
from campaign.groups import grouped
from campaign.messages.writing import changeable, written_by
from campaign.models import Army, Domain, Message, Place, Waypoint

Named = TypeVar("Named", Army, Domain, Place)
# A letter that was lost reads as one that was sent on.
_FATES = {
    "sent": "Sent",
    "lost": "Sent",
    "carried out": "Carried out",
    "done": "Done",
    "refused": "Refused",
    "withdrawn": "Withdrawn",
}


class Nameable(NamedTuple):
    """By name, since an id would count what is hidden."""

    armies: dict[str, Army]
    places: dict[str, Place]
    domains: dict[str, Domain]


def nameable_by(domain: Domain, has_map: bool) -> Nameable:
    """Only places that their pages show: another may be no more than a rival's goal."""
    reader, standing = domain.key, {"campaign": domain.campaign_id, "archived": False}
    armies = _by_name(known.armies(reader).filter(domain=domain, **standing))
    near = [pk for army in armies.values() for pk in (army.place_id, army.destination_id) if pk]
    shown = Q(domain=domain) | Q(pk__in=near) | (Q(x__isnull=False) if has_map else Q())
    return Nameable(
        armies,
        _by_name(known.places(reader).filter(shown, **standing)),
        _by_name(known.domains(reader).filter(**standing).exclude(pk=domain.pk)),
    )


def _by_name(rows: QuerySet[Named]) -> dict[str, Named]:
    named: dict[str, Named] = {}
    taken: set[str] = set()
    for row in rows.order_by("name__natural", "pk"):
        name = unused_name(row.name, taken)
        named[name] = row
        taken.add(name.casefold())
    return named


def reached(domain: Domain) -> QuerySet[Message]:
    """News is withheld whole while its battle, or anything that its sighting names, is hidden."""
    campaign, reader = domain.campaign, domain.key
    battles = campaign.battles.known_to(reader).values("slug")
    return (
        Message.objects.delivered(campaign.today)
        .filter(Q(kind="letter", reader=domain) | Q(kind="news") & _for(domain, "reader"))
        .filter(
            Q(battle="") | Q(battle__in=battles),
            _for(domain, "sighting__domain"),
            known.if_any(reader, *(f"sighting__{name}" for name in Sighting.NAMED)),
            campaign=campaign,
        )
        .exclude(words="", battle="", sighting=None)
    )


def _for(domain: Domain, column: str) -> Q:
    return Q(**{column: None}) | Q(**{column: domain})


def messages_of(domain: Domain) -> QuerySet[Message]:
    """Newest first. Their own go by the day of writing, which says nothing of their arrival."""
    own, theirs = written_by(domain).values("pk"), reached(domain).values("pk")
    came = Case(When(pk__in=own, then=F("day")), default=F("arrives"))
    rows = Message.objects.filter(Q(pk__in=own) | Q(pk__in=theirs))
    return rows.select_related("sighting__place", "copy_of").order_by(
        came.desc(), "-written", "-pk"
    )


def redact_messages(domain: Domain, messages: Sequence[Message]) -> list[VisibleMessage]:
    """Of rows from `messages_of`. Names are as the domain knows them now."""
    if not messages:
        return []
    campaign, reader = domain.campaign, domain.key
    armies = dict(known.armies(reader).filter(domain=domain).values_list("pk", "name"))
    domains = dict(known.domains(reader).filter(campaign=campaign).values_list("pk", "name"))
    stops = Waypoint.objects.filter(known.itself(reader, "place"), message__in=messages)
    routes = grouped(stops.order_by("pk").values_list("message", "place__name"), lambda s: s[0])
    still_open = dict(written_by(domain).open().values_list("pk", "arrives"))
    battles = _battles(domain, (each.battle for each in messages))
    calendar, keeps_time = campaign.calendar, campaign.day is not None

    def dated(message: Message, key: str, day: int | None) -> VisibleMessage:
        day = day if keeps_time else None
        return VisibleMessage(key, message.kind, message.words, day, calendar.write(day))

    def own(message: Message) -> VisibleMessage:
        is_open, arrives = message.pk in still_open, still_open.get(message.pk)
        riding = message.kind == "order" and arrives is not None and arrives > campaign.today
        waits = "On its way" if riding else "With the referee"
        return dated(message, message.key, message.day)._replace(
            fate=waits if is_open else _FATES[message.state],
            changeable=is_open and arrives is None,
            reply=message.reply,
            army=armies.get(message.army_id or 0, ""),
            route=[name for _, name in routes.get(message.pk, ())],
            to=domains.get(message.reader_id or 0, ""),
        )

    def received(message: Message) -> VisibleMessage:
        sighting, original = getattr(message, "sighting", None), message.copy_of
        title, fought = battles.get(message.battle, ("", None))
        # News is as old as what it tells of, whenever its rider set out.
        day = message.day if fought is None else fought
        seen = dated(message, "", sighting.day if sighting else day)
        if sighting:
            place = sighting.place.name if sighting.place else ""
            seen = seen._replace(words=sighting.words, place=place, size=sighting.size)
        late = keeps_time and message.arrives != seen.day
        # Its writers may since have addressed it to another.
        to = original.reader_id if original and original.written <= message.written else None
        return seen._replace(
            arrived=calendar.write(message.arrives) if late else "",
            signed=message.signed,
            intercepted=original is not None,
            to=domains.get(to or 0, ""),
            battle=message.battle,
            battle_title=title,
        )

    def is_own(message: Message) -> bool:
        return message.by_players and message.sender_id == domain.pk and not message.copy_of_id

    return [own(each) if is_own(each) else received(each) for each in messages]


def _battles(domain: Domain, slugs: Iterable[str]) -> dict[str, tuple[str, int | None]]:
    """The title and the day of each."""
    told = domain.campaign.battles.known_to(domain.key).filter(slug__in=set(slugs) - {""})
    battles = list(told.select_related("session"))
    seen = redact_each(battles, players_of(domain), HEADING) if battles else ()
    days = {each.slug: each.day for each in battles}
    return {each.slug: (each.title or each.labels.matchup, days[each.slug]) for each in seen}


def to_change(domain: Domain, key: str) -> VisibleMessage | None:
    return next(iter(redact_messages(domain, list(changeable(domain).filter(key=key)))), None)
