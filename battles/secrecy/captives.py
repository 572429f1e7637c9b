"""A domain's people in others' hands, and the captives that it holds, as its players may know."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, Subquery, Sum

from battles.models import Battle
from battles.replay.record import records
from battles.secrecy.open_to_players import OF_OPEN_UNIT, OPEN_CHARACTERS, open_domains
from battles.secrecy.participants import roster_statuses
from battles.values.hiding import Hiding
from battles.visible.rosters import Captive
from campaign.display.words import natural
from campaign.models import Captives, Domain, Entry, Fate

_IN_BATTLE = Exists(
    Battle.objects.filter(campaign=OuterRef("posting__campaign"), slug=OuterRef("posting__battle"))
)
_FATES = Fate.objects.filter(_IN_BATTLE, character=OuterRef("pk")).order_by("-pk")
_ENTRIES = Entry.objects.filter(_IN_BATTLE, captives=OuterRef("pk")).order_by("pk")
_CHARACTERS = (
    OPEN_CHARACTERS.filter(status="captive", archived=False)
    .annotate(battle=Subquery(_FATES.values("posting__battle")[:1]))
    .values_list("pk", "name", "army__domain", "captor", "battle")
)
_BANDS = (
    Captives.objects.filter(Q(unit=None) | OF_OPEN_UNIT)
    .annotate(heads=Sum("entries__heads"))
    .annotate(battle=Subquery(_ENTRIES.values("posting__battle")[:1]))
    .values_list("key", "type", "unit__army__domain", "captor", "battle", "heads")
)


class _Held(NamedTuple):
    """A character, or a band of rank and file."""

    kind: str
    which: int | str  # a character's id, or a band's key in its battle
    name: str
    home: int | None
    captor: int | None
    battle: str | None  # the slug of the one that they were taken in
    heads: int | None = None


def redact_captives(domain: Domain) -> tuple[list[Captive], list[Captive]]:
    """Its own people, and then those that it holds. What their battle hides stays hidden."""
    rows = _held(domain)
    if not rows:
        return [], []
    names = dict(open_domains(domain.campaign_id).values_list("pk", "name"))
    secrets = _hidden_in(domain.campaign_id, {row.battle for row in rows if row.battle})
    taken, held = list[Captive](), list[Captive]()
    for row in rows:
        if (row.battle, row.kind, row.which) in secrets:
            continue
        ours = row.home == domain.pk
        other = row.captor if ours else row.home
        known = "" if (row.battle, "domain", other) in secrets else names.get(other or 0, "")
        (taken if ours else held).append(Captive(row.name, row.heads, known))
    return _gathered(taken), _gathered(held)


def _held(domain: Domain) -> list[_Held]:
    campaign = domain.campaign_id
    characters = _CHARACTERS.filter(Q(captor=domain) | Q(army__domain=domain), campaign=campaign)
    bands = _BANDS.filter(Q(captor=domain) | Q(unit__army__domain=domain), campaign=campaign)
    rows = [_Held("character", *row) for row in characters]
    rows += [_Held("band", *row) for row in bands]
    return [row for row in rows if row.heads != 0]


def _hidden_in(campaign: int, slugs: Collection[str]) -> set[tuple[str, str, int | str]]:
    """The characters, bands and domains that each of these battles keeps from players."""
    fought = Battle.objects.filter(campaign=campaign, slug__in=slugs)
    battles = list(fought.only("campaign", "slug", "overrides", "site"))
    statuses = roster_statuses(battles)
    # Most battles hide nothing, and need no replay.
    hiding = [b.pk for b in battles if Hiding(statuses[b.pk], b.overrides).keys()]
    secrets = set[tuple[str, str, int | str]]()
    for record in records(list(Battle.objects.filter(pk__in=hiding))) if hiding else ():
        battle, sides, own = record.battle, record.state.sides, statuses[record.battle.pk]
        hidden = Hiding(own, battle.overrides, sides).keys()
        armies = [army for side in sides for army in side.armies]
        # A domain that fought only with hidden armies was not seen to be there.
        unseen = {a.domain.key for a in armies} - {
            a.domain.key for a in armies if a.key not in hidden
        }
        secrets |= {
            (battle.slug, own[key].kind, own[key].pk) for key in own.keys() & (hidden | unseen)
        }
        secrets |= {(battle.slug, "band", key) for key in hidden}
    return secrets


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
