"""What befell the heads of a unit, in words."""

from campaign.display.words import change_in_words, listed, troop_noun, troops, within
from campaign.ledger.pairing import Event, Row
from campaign.ledger.records import Line, Subject
from campaign.models import Unit


def line_of(event: Event, posting_kind: str, subject: Subject | None) -> Line:
    kind, row, to = event
    if to and kind != "counted":
        line = _passage(kind, row, to)
        # A unit's History leads to the other end.
        here = isinstance(subject, Unit) and subject.pk == to.unit
        return line._replace(unit=row.unit) if here else line
    arrival = ((row.unit, "archived"),)
    if kind == "derived":
        going = min(row.heads, row.wounded) < 0
        text = f"{_who(row.negated())} archived" if going else f"{_who(row)} restored"
        return Line(row.posting, text, row.unit, (row.army_name,), covers=arrival)
    text, armies = change_in_words(row.heads, row.wounded, row.type, row.name), [row.army_name]
    if not (row.heads or row.wounded):
        text = f"{row.name or row.type} {'archived' if posting_kind == 'reversal' else 'added'}"
        text += ", with no heads"
    elif to:
        text, armies = f"{text}, now part of {_called(to)}", [to.army_name]
        if to.army != row.army:
            text, armies = f"{text} in {within(to.army_name)}", [row.army_name, to.army_name]
    elif kind == "shelved":
        text += ", in the archive"
    # Only in the grid can a unit be emptied and archived for reasons of their own.
    apart = kind == "shelved" or (posting_kind == "revise" and row.heads < 0)
    return Line(row.posting, text, row.unit, tuple(armies), covers=() if apart else arrival)


def _passage(kind: str, origin: Row, to: Row) -> Line:
    back = min(to.heads, to.wounded) < 0
    start, goal = (to, origin) if back else (origin, to)
    who = _who(origin if back else origin.negated())
    way = f"from {within(start.army_name)} to {within(goal.army_name)}"
    covers = [(origin.unit, "archived"), (origin.unit, "merged_into_id")]
    if kind == "merged":
        text = f"{who} {'taken back out of' if back else 'merged into'} {_called(to)}"
        text += f", {way}" if start.army != goal.army else ""
    elif kind == "moved":
        text, covers = f"{who} moved {way}", [(origin.unit, "army_id")]
        if to.name not in ("", origin.name):  # earlier releases kept only its last name there
            text += f", later called “{to.name}”"
    else:
        covers = [(to.unit, "archived")]
        if start.army != goal.army:
            text = f"{who} moved {way}, {'back into their unit' if back else 'as a new unit'}"
        elif back:
            text = f"{_who(to.negated())} rejoined {_called(origin)}"
        else:
            text = f"{_who(to)} split off from {_called(origin)}"
    armies = tuple(dict.fromkeys((start.army_name, goal.army_name)))
    return Line(to.posting, text, to.unit, armies, covers=tuple(covers))


def _who(row: Row) -> str:
    name = f" “{row.name}”" if row.name else ""
    if not row.heads:
        return f"{row.wounded:,} wounded {troop_noun(row.wounded, row.type)}{name}"
    wounded = [f"{row.wounded:,} wounded"] if row.wounded else []
    return listed([troops(row.heads, row.type) + name, *wounded])


def _called(row: Row) -> str:
    return f"“{row.name}”" if row.name else f"a unit of {troop_noun(2, row.type)}"
