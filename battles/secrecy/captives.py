"""A domain's people in others' hands, and the captives that it holds, as its players may know."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, IntegerField, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from battles.models import Battle
from battles.secrecy.participants import Cast, casts
from battles.visible.rosters import Captive
from campaign import known
from campaign.display.words import natural
from campaign.models import Army, Captives, Character, Domain, Entry, Fate

_IN_BATTLE = Exists(
    Battle.objects.filter(campaign=OuterRef("posting__campaign"), slug=OuterRef("posting__battle"))
)
_FATES = Fate.objects.filter(character=OuterRef("pk"), posting__stands=True).order_by("-pk")
_ENTRIES = Entry.objects.filter(_IN_BATTLE, captives=OuterRef("pk")).order_by("pk")
_LOSSES = Entry.objects.filter(
    unit=OuterRef("unit"), derived=False, posting__battle=OuterRef("battle")
).order_by("pk")


def _first(records: QuerySet, column: str) -> Subquery:
    return Subquery(records.values(column)[:1])


def _as_taken(rows: QuerySet, records: QuerySet, path: str, reader: str) -> QuerySet:
    """With the army and domain that they were taken from, if the reader knows those."""
    rows = rows.annotate(
        served=Coalesce(_first(records, "army"), path, output_field=IntegerField()),
        home=Coalesce(_first(records, "domain"), f"{path}__domain", output_field=IntegerField()),
    )
    army = Army.objects.filter(known.itself(reader), pk=OuterRef("served"))
    rows = rows.annotate(
        home_name=_first(known.domains(reader).filter(pk=OuterRef("home")), "name"),
        captor_name=_first(known.domains(reader).filter(pk=OuterRef("captor")), "name"),
    )
    return rows.filter(Q(served=None) | Q(Exists(army), home_name__isnull=False))


@known.per_reader
def _characters(reader: str) -> QuerySet:
    held = Character.objects.filter(known.itself(reader), status="captive", archived=False)
    held = held.annotate(battle=_first(_FATES.filter(_IN_BATTLE), "posting__battle"))
    return _as_taken(held, _FATES, "army", reader).values_list(
        "pk", "name", "home", "captor", "home_name", "captor_name", "battle"
    )


_HEADS = Entry.objects.filter(captives=OuterRef("pk")).values("captives").annotate(all=Sum("heads"))
_BANDS = Captives.objects.annotate(
    battle=_first(_ENTRIES, "posting__battle"), heads=Coalesce(Subquery(_HEADS.values("all")), 0)
)


@known.per_reader
def _bands(reader: str) -> QuerySet:
    bands = _BANDS.filter(known.if_any(reader, "unit"))
    return _as_taken(bands, _LOSSES, "unit__army", reader).values_list(
        "key", "type", "home", "captor", "home_name", "captor_name", "battle", "heads"
    )


class Band(NamedTuple):
    home: int | None
    captor: int | None
    home_seen: bool  # in their battle


def known_bands(campaign: int, pks: Collection[int], reader: str | None) -> dict[int, Band]:
    """Those of them that were taken in the reader's sight. With no reader, it is the referee."""
    if reader is None:
        home = Coalesce(
            _first(_LOSSES, "domain"), "unit__army__domain", output_field=IntegerField()
        )
        every = _BANDS.filter(pk__in=pks).values_list("pk", home, "captor")
        return {pk: Band(home, captor, True) for pk, home, captor in every}
    bands = _bands(reader).filter(pk__in=pks)
    rows = list(bands.values_list("pk", "key", "home", "captor", "battle"))
    fought, found = casts(campaign, {row[-1] or "" for row in rows}, reader), {}
    for pk, key, domain, captor, battle in rows:
        cast = fought[battle] if battle else Cast(True, (), ())
        if cast.known and ("key", key) not in cast.unseen:
            found[pk] = Band(domain, captor, ("domain", domain) not in cast.unseen)
    return found


class _Held(NamedTuple):
    """A character, or a band of rank and file."""

    kind: str
    which: int | str  # a character's id, or a band's key in its battle
    name: str
    home: int | None
    captor: int | None
    home_name: str | None
    captor_name: str | None  # unless it is hidden
    battle: str | None  # the slug of the one that they were taken in
    heads: int | None = None


def redact_captives(domain: Domain) -> tuple[list[Captive], list[Captive]]:
    """Its own people, and then those that it holds. What their battle hides stays hidden."""
    rows = _held(domain)
    if not rows:
        return [], []
    fought = casts(domain.campaign_id, {row.battle or "" for row in rows}, domain.key)
    taken, held = list[Captive](), list[Captive]()
    for row in rows:
        unseen = fought[row.battle].unseen if row.battle else ()
        if (row.kind, row.which) in unseen:
            continue
        ours = row.home == domain.pk
        other = (row.captor if ours else row.home) or 0
        named = "" if ("domain", other) in unseen else row.captor_name if ours else row.home_name
        (taken if ours else held).append(Captive(row.name, row.heads, named or ""))
    return _gathered(taken), _gathered(held)


def _held(domain: Domain) -> list[_Held]:
    theirs = Q(captor=domain) | Q(home=domain.pk), Q(campaign=domain.campaign_id)
    rows = [_Held("character", *row) for row in _characters(domain.key).filter(*theirs)]
    rows += [_Held("key", *row) for row in _bands(domain.key).filter(*theirs)]
    return [row for row in rows if row.heads != 0]


def _gathered(captives: list[Captive]) -> list[Captive]:
    """Characters first, and then the rank and file of one type and domain together."""
    heads = Counter[tuple[str, str]]()
    for name, count, domain in captives:
        heads[name, domain] += count or 0
    together = [Captive(name, count, domain) for (name, domain), count in heads.items() if count]
    return sorted(
        [*(each for each in captives if each.heads is None), *together],
        key=lambda each: (each.heads is not None, natural(each.name), each.name, each.domain),
    )
