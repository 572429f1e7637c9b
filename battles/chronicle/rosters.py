"""A domain's rosters, for its own players' spreadsheet."""

from collections.abc import Collection, Iterator, Sequence

from battles.visible.rosters import OwnArmy, Whereabouts
from campaign.fields.own import Cell
from campaign.fields.table import UNIT_FIELDS
from campaign.reading.download import roster_csv, text_or_number
from campaign.reading.headings import ALWAYS, DOWNLOADED
from campaign.reading.line import IN_CELLS, Line, in_cells

_IF_USED = (*(UNIT_FIELDS[name].label for name in IN_CELLS), "Commander", "Location", "Marching to")


def own_roster_csv(
    domain: str, cells: Sequence[Cell], armies: Sequence[OwnArmy], put_away: Collection[str]
) -> bytes:
    lines = list(_lines(domain, cells, armies))
    figures = [name for name in ("Combat value", "Worth") if DOWNLOADED[name] not in put_away]
    used = [name for name in _IF_USED if any(line[DOWNLOADED[name]] for line in lines)]
    own = dict.fromkeys(heading for line in lines for heading in line.own)
    return roster_csv(lines, [*ALWAYS, *figures, *used], list(own))


def _lines(domain: str, cells: Sequence[Cell], armies: Sequence[OwnArmy]) -> Iterator[Line]:
    for army in armies:
        totalled = {cell.key for unit in army.units for cell in unit.cells}
        shared = [*(cell for cell in army.cells if cell.key not in totalled), *cells]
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
                own={c.label: text_or_number(c.text, c.numeric) for c in (*unit.cells, *shared)},
            )
