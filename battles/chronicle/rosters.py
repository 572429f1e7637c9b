"""A domain's rosters, for its own players' spreadsheet."""

from collections.abc import Iterator, Sequence

from battles.visible.rosters import OwnArmy, Whereabouts
from campaign.fields.table import UNIT_FIELDS
from campaign.reading.download import roster_csv
from campaign.reading.headings import DOWNLOADED
from campaign.reading.line import IN_CELLS, Line, in_cells

_ALWAYS = ("Domain", "Army", "Name", "Type", "Count", "Wounded", "Combat value", "Worth")
_IF_USED = (*(UNIT_FIELDS[name].label for name in IN_CELLS), "Commander", "Location", "Marching to")


def own_roster_csv(domain: str, armies: Sequence[OwnArmy]) -> bytes:
    lines = list(_lines(domain, armies))
    used = [name for name in _IF_USED if any(line[DOWNLOADED[name]] for line in lines)]
    return roster_csv(lines, [*_ALWAYS, *used])


def _lines(domain: str, armies: Sequence[OwnArmy]) -> Iterator[Line]:
    for army in armies:
        where = army.where or Whereabouts()
        for unit in army.units:
            yield Line(
                unit.heads,
                unit.type,
                unit.name,
                army.name,
                domain,
                unit.value,
                unit.worth,
                unit.wounded,
                fields=in_cells(unit.fields),
                commander=army.commander,
                location=where.place,
                destination=where.destination,
            )
