"""Every kind of change, by name."""

from tests.campaign.as_if_never.changes import (
    aftermath,
    battles,
    columns,
    grid,
    imports,
    messages,
    panels,
    time,
    units,
)

CHANGES = {
    name: change
    for module in (grid, units, panels, columns, imports, time, battles, aftermath, messages)
    for name, change in module.CHANGES.items()
}
