"""What players may know of the campaign beyond its battles, copied out as plain words."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from markupsafe import Markup

from battles.models import Battle, Participant
from campaign.display.words import counted, labelled, listed, troops
from campaign.ledger import entries, history, strength
from campaign.models import Army, Campaign, Character, Domain, Entry, Holding, Posting
from campaign.models.ledger import POSTING_KINDS

# These may have a hidden other half. They share one heading with battles that are not shared.
_DISCREET = ("split", "merge", "transfer", "correct")


class Described(NamedTuple):
    name: str
    colour: str
    detail: str
    description: str
    lines: tuple[str, ...] = ()


class Change(NamedTuple):
    session: int | None
    kind: str
    lines: list[str]
    battle: str  # its slug, if it is shared


def _armies(**filters: Any) -> QuerySet[Army]:
    seen = Army.objects.filter(archived=False, hidden=False, domain__hidden=False, **filters)
    return seen.select_related("domain", "holding__domain").order_by("name", "pk")


def _characters(**filters: Any) -> QuerySet[Character]:
    in_sight = Q(army=None) | Q(army__hidden=False, army__domain__hidden=False)
    seen = Character.objects.filter(in_sight, archived=False, hidden=False, **filters)
    return seen.order_by("name", "pk")


def descriptions(campaign: Campaign) -> list[tuple[str, str, str, str]]:
    """Kind, name, colour and public description of everything that has one and is not hidden."""
    domains = Domain.objects.filter(campaign=campaign, archived=False, hidden=False)
    sources = (
        ("Domains", domains.order_by("name", "pk"), "colour"),
        ("Armies", _armies(campaign=campaign), "domain__colour"),
        ("Characters", _characters(campaign=campaign), "army__domain__colour"),
    )
    return [
        (kind, name, colour or "", text)
        for kind, rows, colour_field in sources
        for name, colour, text in rows.exclude(description="").values_list(
            "name", colour_field, "description"
        )
    ]


def own_armies(domain: Domain) -> list[Described]:
    armies, units = list(_armies(domain=domain)), defaultdict(list)
    for unit in strength.unit_counts(army__in=armies, archived=False, hidden=False):
        units[unit.army].append(unit)
    secret = Character.objects.filter(campaign=domain.campaign_id).filter(
        Q(hidden=True) | Q(army__hidden=True) | Q(army__domain__hidden=True)
    )
    secret_names = [name.casefold() for name in secret.values_list("name", flat=True)]
    described = []
    for army in armies:
        facts = [counted(sum(unit.heads for unit in units[army.pk]), "head")]
        if army.commander and not any(name in army.commander.casefold() for name in secret_names):
            facts.append(f"under {army.commander}")
        if army.holding and not army.holding.domain.hidden:
            facts.append(f"at {army.holding}")
        lines = tuple(
            labelled(unit.name, troops(unit.heads, unit.type))
            + (f", and {unit.wounded:,} wounded" if unit.wounded else "")
            for unit in units[army.pk]
        )
        described.append(
            Described(army.name, domain.colour, ", ".join(facts), army.description, lines)
        )
    return described


def own_characters(domain: Domain) -> list[Described]:
    return [
        Described(each.name, domain.colour, f"Dodge {each.dodge}, {each.status}", each.description)
        for each in _characters(army__domain=domain)
    ]


def own_holdings(domain: Domain) -> str:
    held = Holding.objects.filter(domain=domain, archived=False).order_by("name")
    return listed(held.values_list("name", flat=True))


def _own_entries(domain: Domain) -> QuerySet[Entry]:
    # A change that was taken back is left out, with its reversal, like an undone step.
    seen = entries.about(domain).filter(unit__hidden=False, unit__army__hidden=False)
    return seen.filter(posting__reversal=None).exclude(posting__kind="reversal")


def own_chart(domain: Domain) -> Markup | None:
    return history.strength_chart(_own_entries(domain), domain.colour)


def own_postings(domain: Domain) -> QuerySet:
    postings = Posting.objects.filter(pk__in=_own_entries(domain).values("posting"))
    return postings.order_by("-pk").values_list("pk", "session__number", "battle")


def own_changes(domain: Domain, postings: list[tuple]) -> list[Change]:
    """Reasons stay with the referee: they name battles and units freely."""
    hidden_in = _hidden_in_shared_battles(domain, [row[2] for row in postings])
    own = _own_entries(domain).filter(posting__in=[row[0] for row in postings]).order_by("pk")
    rows = own.values_list(
        *("posting", "posting__kind", "posting__battle", "unit", "unit__army", "unit__army__name"),
        *("heads", "wounded", "unit__type__name", "unit__name"),
    )
    lines: dict[int, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    for posting, kind, slug, unit, army, army_name, *change in rows:
        parts = {("unit", unit), ("army", army), ("domain", domain.pk)}
        told = slug in hidden_in and not parts & hidden_in[slug] if slug else kind not in _DISCREET
        heading = (POSTING_KINDS[kind], slug) if told else ("Numbers changed", "")
        lines[posting][heading].append(f"{army_name}: {entries.change_in_words(*change)}")
    return [
        Change(session, kind, texts, slug)
        for pk, session, *_ in postings
        for (kind, slug), texts in lines[pk].items()
    ]


def _hidden_in_shared_battles(domain: Domain, slugs: list[str]) -> dict[str, set[tuple[str, int]]]:
    shared = Battle.objects.for_players().filter(campaign=domain.campaign_id, slug__in=slugs)
    keys, kinds = dict(shared.values_list("slug", "hidden")), ("unit", "army", "domain")
    hidden: dict[str, set[tuple[str, int]]] = {slug: set() for slug in keys}
    links = Participant.objects.filter(battle__in=shared).values_list("battle__slug", "key", *kinds)
    for slug, key, *ids in links:
        if key in keys.get(slug, ()):
            hidden[slug] |= set(zip(kinds, ids, strict=True))
    return hidden
