"""A domain's changes in words, for its own History."""

from battles.visible.rosters import (
    OwnChange,
    OwnDefection,
    OwnFate,
    OwnMove,
    OwnNumbers,
    OwnPayment,
)
from campaign.display.calendar import Calendar
from campaign.display.words import change_in_words, number, troops, within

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
        *(
            f"{place} surrendered{' to its besiegers' if theirs else ''}"
            for place, theirs in change.surrenders
        ),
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
