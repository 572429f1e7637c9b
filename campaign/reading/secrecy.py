"""How a sheet's cell says who knows of something. A sheet has domains' names, not their keys."""

from campaign.hiding import Hidden

OWN = ""  # among such names, whichever domain the thing belongs to
_OWN_PLAYERS = ("own players", "only its own players", "its own players", "own players only", "own")
_KNOWN_TO = "known to "


def in_cell(hidden: Hidden) -> str:
    if isinstance(hidden, bool):
        return "yes" if hidden else "no"
    return _OWN_PLAYERS[0] if hidden == (OWN,) else _KNOWN_TO + "; ".join(hidden)


def chosen_in(cell: str) -> tuple[str, ...]:
    """The only domains that know, if that is what the cell says."""
    if cell.lower() in _OWN_PLAYERS:
        return (OWN,)
    names = cell[len(_KNOWN_TO) :].split(";") if cell.lower().startswith(_KNOWN_TO) else ()
    return tuple(sorted(filter(None, map(str.strip, names))))
