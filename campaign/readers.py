"""The domains that players run, and what a change would let them see."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, F, QuerySet

from campaign import known
from campaign.display.words import listed, number, within
from campaign.groups import grouped
from campaign.hiding import TABLE
from campaign.models import Domain, Unit
from campaign.models.roster import RUN_BY_PLAYERS

_RUN_BY_PLAYERS = Domain.objects.filter(RUN_BY_PLAYERS).order_by("name__natural", "pk")
_MOST_NAMED = 6


def run_by_players(campaign: int) -> QuerySet[Domain]:
    return _RUN_BY_PLAYERS.filter(campaign=campaign)


def has_rivals(campaign: int) -> bool:
    return run_by_players(campaign).order_by()[1:].exists()


def names_by_key(campaign: int) -> dict[str, str]:
    return dict(Domain.objects.filter(campaign=campaign).values_list("key", "name"))


class Secret(NamedTuple):
    name: str
    kept_from: frozenset[str]


class Secrets:
    """A campaign's, as they stand. Take them before a change, and ask after it."""

    def __init__(self, campaign: int) -> None:
        self.campaign = campaign
        self.players = dict(run_by_players(campaign).values_list("key", "name"))
        self.kept = dict(self._kept())

    def _kept(self) -> Iterator[tuple[tuple[Any, int], Secret]]:
        each = {reader: known.conditions(reader) for reader in self.players}
        for model, public in known.conditions(TABLE).items():
            seen = (ExpressionWrapper(own[model], BooleanField()) for own in each.values())
            kind = F("type__name" if model is Unit else "name")
            rows = model.objects.filter(~public, campaign=self.campaign).order_by("pk")
            for pk, name, its_type, *knowing in rows.values_list("pk", "name", kind, *seen):
                strangers = (key for key, knows in zip(each, knowing, strict=True) if not knows)
                yield (model, pk), Secret(name or its_type, frozenset({TABLE, *strangers}))

    def given_away(self) -> str:
        """In words, who can now see more than they could. Nothing, if nobody can."""
        now, shown = Secrets(self.campaign), list[tuple[str, str]]()
        gone = {
            (model, pk)
            for model, rows in grouped(self.kept.keys() - now.kept.keys(), lambda r: r[0]).items()
            for pk in model.objects.filter(
                pk__in=[pk for _, pk in rows], archived=True
            ).values_list("pk", flat=True)
        }
        for row, (name, strangers) in self.kept.items():
            new = strangers - (now.kept[row].kept_from if row in now.kept else set())
            if new and row not in gone:
                if TABLE in new:
                    shown.append(("Everyone", name))
                elif names := sorted(within(now.players[key]) for key in new & now.players.keys()):
                    shown.append((f"The players of {listed(names)}", name))
        said = [
            f"{who} will know of {_some([name for _, name in own])}."
            for who, own in grouped(shown, lambda each: each[0]).items()
        ]
        if len(now.players) < 2 <= len(self.players):
            said.append(
                "Players will no longer run several domains, so the campaign link, the TV and "
                "exports will give the exact figures and marches of any that is left."
            )
        return " ".join(said)


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    named = [within(name) for name in names[:_MOST_NAMED]]
    return listed([*named, f"{number(more)} more"] if more > 0 else named)
