"""Anything in a campaign, by a part of its name."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import Case, F, Q, TextField, Value, When
from django.db.models.functions import Coalesce, NullIf

from battles.models import Battle
from campaign.models import Army, Campaign, Character, Domain, Place, Unit

MOST = 8  # of each kind


class Match(NamedTuple):
    rank: int
    name: str
    about: str
    address: str


def find(campaign: Campaign, text: str) -> list[Match]:
    """The very name first, then names that begin so. Otherwise they stay in order of kind."""
    return sorted(_matches(campaign, text), key=lambda match: match.rank) if text else []


def _rank(text: str) -> Case:
    """Of rows that have a name `called`, with or without its “the”."""
    return Case(
        *(
            When(Q(**{lookup: text}) | Q(**{lookup: f"the {text}"}), then=rank)
            for rank, lookup in enumerate(("called__folded__exact", "called__folded__startswith"))
        ),
        default=2,
    )


def _matches(campaign: Campaign, text: str) -> Iterator[Match]:
    home = campaign.get_absolute_url()

    def named(model: Any, *columns: str, called: Any = None, found: Q | None = None) -> Any:
        """The best few, each after its rank and its name."""
        rows = model.objects.annotate(called=called or F("name")).filter(
            found or Q(called__folded__contains=text), campaign=campaign, archived=False
        )
        ranked = rows.annotate(rank=_rank(text)).order_by("rank", "-pk")
        return ranked.values_list("rank", "called", *columns)[:MOST]

    for rank, name, pk, domain in named(Army, "pk", "domain__name"):
        yield Match(rank, name, f"army of {domain}", f"{home}armies/{pk}/")
    for rank, name, pk in named(Domain, "pk"):
        yield Match(rank, name, "domain", f"{home}domains/{pk}/")
    for model, kind in ((Character, "character"), (Place, "place")):
        for rank, name in named(model):
            yield Match(rank, name, kind, f"{home}{kind}s/?{urlencode({'q': name})}")
    units = Q(called__folded__contains=text, army__archived=False)
    for rank, name, pk, army, its_name in named(
        Unit, "pk", "army", "army__name", called=_either("name", "type__name"), found=units
    ):
        yield Match(rank, name, f"unit in {its_name}", f"{home}armies/{army}/#unit-{pk}")
    battles = Q(title__folded__contains=text) | Q(matchup__folded__contains=text)
    for rank, name, slug, status in named(
        Battle, "slug", "status", called=_either("title", "matchup"), found=battles
    ):
        page = "report/" if status == "posted" else ""
        yield Match(rank, name, "battle", f"{home}battles/{slug}/{page}")


def _either(first: str, second: str) -> Coalesce:
    return Coalesce(NullIf(first, Value("")), second, output_field=TextField())
