"""Anything in a campaign, by a part of its name."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import Q

from battles.models import Battle
from campaign.display.words import folded
from campaign.models import Army, Campaign, Character, Domain, Place, Unit

MOST = 8  # of each kind


class Match(NamedTuple):
    name: str
    about: str
    address: str


def find(campaign: Campaign, text: str) -> list[Match]:
    """The very name first, then names that begin so. Otherwise they stay in order of kind."""
    wanted = folded(text)

    def rank(match: Match) -> tuple[bool, bool]:
        name = folded(match.name)
        names = name, name.removeprefix("the ")
        return wanted not in names, not any(each.startswith(wanted) for each in names)

    return sorted(_matches(campaign, text), key=rank) if text else []


def _matches(campaign: Campaign, text: str) -> Iterator[Match]:
    home = campaign.get_absolute_url()

    def named(model: Any, *columns: str, found: Q | None = None) -> Any:
        rows = model.objects.filter(
            found or Q(name__folded__contains=text), campaign=campaign, archived=False
        )
        return rows.order_by("-pk").values_list(*columns)[:MOST]

    for pk, name, domain in named(Army, "pk", "name", "domain__name"):
        yield Match(name, f"army of {domain}", f"{home}armies/{pk}/")
    for pk, name in named(Domain, "pk", "name"):
        yield Match(name, "domain", f"{home}domains/{pk}/")
    for model, kind in ((Character, "character"), (Place, "place")):
        for (name,) in named(model, "name"):
            yield Match(name, kind, f"{home}{kind}s/?{urlencode({'q': name})}")
    units = Q(name__folded__contains=text) | Q(name="", type__name__folded__contains=text)
    for pk, name, kind, army, its_name in named(
        Unit,
        "pk",
        "name",
        "type__name",
        "army",
        "army__name",
        found=units & Q(army__archived=False),
    ):
        yield Match(name or kind, f"unit in {its_name}", f"{home}armies/{army}/#unit-{pk}")
    battles = Q(title__folded__contains=text) | Q(matchup__folded__contains=text)
    for slug, title, matchup, status in named(
        Battle, "slug", "title", "matchup", "status", found=battles
    ):
        page = "report/" if status == "posted" else ""
        yield Match(title or matchup, "battle", f"{home}battles/{slug}/{page}")
