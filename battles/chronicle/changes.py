"""A domain's changes in words: one by one for its page, and summed up for a recap."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from battles.visible.rosters import (
    OwnChange,
    OwnDefection,
    OwnFate,
    OwnMove,
    OwnNumbers,
    OwnPayment,
)
from campaign.display.calendar import Calendar
from campaign.display.words import change_in_words, counted, listed, number, troops, within

HEADINGS = {
    "muster": "Mustered",
    "recruit": "Recruited",
    "recover": "Recovered from wounds",
    "succumb": "Died of wounds",
    "desert": "Deserted",
    "disband": "Disbanded",
    "split": "Split",
    "merge": "Merged",
    "transfer": "Transferred",
    "battle": "Battle",
    "recount": "Losses corrected",
    "ransom": "Ransomed",
    "release": "Released",
    "escape": "Escaped",
    "perish": "Died in captivity",
    "restore": "Restored",
    "march": "On the march",
    "siege": "Siege",
    "time": "Time passed",
}
_FATES = {"free": "went free", "captive": "was taken captive", "dead": "died"}


def heading(change: OwnChange) -> str:
    unexplained = (
        "Numbers changed" if change.numbers else "The purse" if change.payments else "News"
    )
    if change.defections:
        return "Changed sides"
    return HEADINGS.get(change.kind, unexplained)


def lines(change: OwnChange, calendar: Calendar, coin: str) -> list[str]:
    return [
        *map(_defection, change.defections),
        *map(_numbers, change.numbers),
        *(f"{move.army} {_move(move, calendar, change.day)}" for move in change.moves),
        *map(_fate, change.fates),
        *(_payment(payment, coin) for payment in change.payments),
    ]


def _defection(defection: OwnDefection) -> str:
    army, left, other = defection
    if not other:
        return f"{army} {'changed sides' if left else 'came over'}"
    return f"{army} {'went over to' if left else 'came over from'} {within(other)}"


def _payment(payment: OwnPayment, coin: str) -> str:
    purpose, amount, reason = payment
    if not amount:
        return f"A payday went by with no {purpose}"
    text = f"{'Paid' if amount < 0 else 'Received'} {number(abs(amount))} {coin}"
    text = f"{text} in {purpose}" if purpose else text
    return f"{text}: {reason}" if reason else text


def _numbers(line: OwnNumbers) -> str:
    heads, wounded, kind, name = line.change
    if line.source:
        who = troops(heads, kind) + (f" and {wounded:,} wounded" if wounded else "")
        return f"{line.army}: {who} came from {within(line.source)}" + (
            f", as {name}" if name else ""
        )
    if heads == -wounded > 0:
        return f"{line.army}: {troops(heads, kind)} fit again"
    return f"{line.army}: {change_in_words(*line.change)}"


def _move(move: OwnMove, calendar: Calendar, near: int | None) -> str:
    place, day = within(move.place), calendar.write(move.day, near)
    if move.kind == "besieged":
        return f"laid siege to {place}"
    if move.kind == "arrived":
        return f"reached {place} on {day}" if day else f"stood at {place}"
    return f"set out for {place}" if move.kind == "set out" else f"halted on the way to {place}"


def _fate(fate: OwnFate) -> str:
    return f"{fate.name} {_FATES.get(fate.status, 'left')}"


def summed_up(changes: Sequence[OwnChange], calendar: Calendar) -> list[str]:
    """A sentence for each army, from the earliest change to the latest. Reports tell of losses."""
    by_army: dict[str, tuple[list[OwnMove], list[tuple[str, OwnNumbers]]]]
    by_army = defaultdict(lambda: ([], []))
    for change in changes:
        for move in change.moves:
            by_army[move.army][0].append(move)
        for line in () if change.battle or change.kind in ("split", "merge") else change.numbers:
            by_army[line.army][1].append((change.kind, line))
    near = changes[-1].day if changes else None
    told = [
        f"{army} {listed(parts)}."
        for army, (moves, numbers) in by_army.items()
        if (parts := [*_counts(numbers), *_journey(moves, calendar, near)])
    ]
    told += [f"{_defection(each)}." for change in changes for each in change.defections]
    return told + [f"{_fate(fate)}." for change in changes for fate in change.fates]


def _journey(moves: list[OwnMove], calendar: Calendar, near: int | None) -> list[str]:
    """Where it got to, and where it is going."""
    reached = [move for move in moves[:-1] if move.kind == "arrived" and move.day is not None]
    return [_move(move, calendar, near) for move in (*reached, *moves[-1:])]


def _counts(numbers: list[tuple[str, OwnNumbers]]) -> Iterator[str]:
    net, mustered, healed = Counter[str](), 0, 0
    for kind, (_, (heads, wounded, troop_type, _), source) in numbers:
        if source:
            yield f"was joined by {troops(heads, troop_type)} from {within(source)}"
        elif kind == "muster":
            mustered += heads
        else:
            recovered = max(0, min(heads, -wounded))
            healed += recovered
            hurt = max(0, min(-heads, wounded))  # and so not lost
            net[troop_type] += heads - recovered + hurt
    if mustered:
        yield f"mustered {counted(mustered, 'head')}"
    if healed:
        yield f"had {healed:,} back from their wounds"
    for verb, counts in (("gained", +net), ("lost", -net)):
        if counts:
            yield f"{verb} {listed(troops(count, kind) for kind, count in counts.items())}"
