"""Giving the roster a name that was corrected somewhere else."""

from collections.abc import Iterator, Sequence

from campaign import ledger
from campaign.models import Army, Campaign, Character, Domain, Place, Unit, UnitType
from campaign.models.roster import Archivable
from campaign.roster.renames import Kind, Rename

MODELS: dict[Kind, type[Archivable]] = {
    "army": Army,
    "domain": Domain,
    "character": Character,
    "place": Place,
    "type": UnitType,
    "unit": Unit,
}


def _with_old_names(
    campaign: Campaign, renames: Sequence[Rename]
) -> Iterator[tuple[Archivable, Rename]]:
    for kind, model in MODELS.items():
        own = {each.pk: each for each in renames if each.kind == kind}
        for part in model._default_manager.filter(campaign=campaign, pk__in=own).order_by("pk"):
            if part.name == own[part.pk].was != own[part.pk].now:
                yield part, own[part.pk]


def correct(campaign: Campaign, renames: Sequence[Rename]) -> tuple[list[Rename], list[Rename]]:
    """As one posting. Gives those that were made, and those whose name another has."""
    made, refused, records = list[Rename](), list[Rename](), []
    given = set()
    with ledger.locked(campaign):
        for part, rename in _with_old_names(campaign, renames):
            name = rename.now.casefold()
            alike = part.named_within is not None and (rename.kind, name) in given
            if alike or name in part.names_taken():
                refused.append(rename)
                continue
            given.add((rename.kind, name))
            made.append(rename)
            records += ledger.changes_to(part, name=rename.now)
        if records:
            ledger.post(campaign, "revise", records)
    return made, refused
