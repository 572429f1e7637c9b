"""A session's happenings in words. No verb here has to agree with a name."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from battles.reports.lead import headline
from battles.visible.battles import VisibleBattle
from battles.visible.happenings import Count, Happening
from campaign.display.calendar import Calendar
from campaign.display.words import listed, troops, within
from campaign.groups import grouped

_WORDS = {
    "set out": "{who} set out{from_whence} for {place}",
    "went on": "{who} went on towards {place}",
    "turned back": "{who} turned back towards {place}",
    "halted": "{who} halted on the way to {place}",
    "stayed": "{who} stayed at {place}",
    "arrived": "{who} reached {place}{from_whence}",
    "placed": "{who} moved{from_whence} to {place}",
    "besieged": "{who} laid siege to {place}",
    "lifted": "{who} gave up the siege of {place}",
    "ended": "the siege of {place} ended",
    "won": "{place} passed{from_other} to {who}",
    "lost": "{other} lost {place}",
    "surrendered": "{place} surrendered to {who}",
    "yielded": "{place} surrendered to the besiegers",
    "defected": "{who} went over{from_whence} to {other}",
    "died": "{who} died",
    "captured": "{who} fell into enemy hands",
    "freed": "{who} went free",
    "ransomed": "a ransom freed {who}",
    "released": "{who} went free without ransom",
    "escaped": "{who} escaped from captivity",
    "perished": "{who} died in captivity",
}
_COUNTS = {
    "mustered": "{troops} mustered in {army}",
    "joined": "{troops} joined {army}",
    "received": "{troops} moved to {army} from another domain",
    "moved": "{troops} moved from {whence} to {army}",
    "sent": "{troops} moved from {army} to another domain",
    "dismissed": "{army} dismissed {troops}",
    "deserted": "{troops} deserted from {army}",
    "left": "{troops} left the ranks of {army}",
    "wounded": "{army} had {troops} wounded",
    "died": "{troops} of {army} died of wounds",
    "recovered": "{troops} came back to the ranks of {army}",
}
# What a headline and an opening are made of. Anything else weighs nothing.
_WEIGHTS = {"surrendered": 6, "yielded": 6, "battle": 5, "won": 4, "lost": 4, "besieged": 4}
_WEIGHTS |= {"defected": 4, "died": 4, "perished": 3, "lifted": 3, "captured": 3}
_WEIGHTS |= {"ransomed": 2, "escaped": 2, "released": 2, "arrived": 1}
_NEWSWORTHY = 100  # heads. Fewer wait for the "Also" line.
_MOST_NAMED = 4


class Line(NamedTuple):
    keys: list[str]  # of the happenings that it tells
    day: int | None
    clause: str  # as it would read within a sentence
    weight: int = 0
    battle: VisibleBattle | None = None
    secret: bool = False
    label: str = ""
    place: str = ""

    @property
    def text(self) -> str:
        words = self.label + self.clause if self.label else sentence(self.clause)
        return words if words.endswith((".", "!", "?")) else f"{words}."


class Day(NamedTuple):
    date: str
    lines: list[Line]


def sentence(clause: str) -> str:
    return clause[:1].upper() + clause[1:]


def timeline(
    happenings: Sequence[Happening], battles: Mapping[str, VisibleBattle]
) -> tuple[list[Line], list[Line]]:
    """The dated lines, and an "Also" for each domain. Those who did alike share a line."""
    small = [each for each in happenings if _is_small(each)]
    dated, replaced = _last_orders([each for each in happenings if not _is_small(each)])
    lines = [line(list(own), battles) for _, own in groupby(dated, _likeness)]
    for each in lines:
        each.keys.extend([old for key in each.keys for old in replaced.get(key, ())])
    by_domain = grouped(small, lambda each: each.who)
    several = len(by_domain) > 1
    also = [
        line(own, battles)._replace(label=f"Also, for {within(who)}: " if several else "Also: ")
        for who, own in by_domain.items()
    ]
    return lines, [each for each in also if each.clause]


def by_day(lines: Sequence[Line], calendar: Calendar, near: int | None) -> list[Day]:
    days = groupby(lines, lambda each: each.day)
    return [Day(calendar.write(day, near), list(own)) for day, own in days]


def _last_orders(told: Sequence[Happening]) -> tuple[list[Happening], dict[str, list[str]]]:
    """A march that was changed on the day of its order never began. Its key goes with the next."""
    kept: dict[str, Happening] = {}
    replaced: dict[str, list[str]] = {}
    latest: dict[int, Happening] = {}  # by army
    for each in told:
        kept[each.key] = each
        if each.kind == "battle":
            latest.clear()
        elif army := each.trace and each.trace.army:
            if (old := latest.get(army)) and _replaces(each, old):
                kept[each.key] = each._replace(whence=kept.pop(old.key).whence)
                replaced[each.key] = [old.key, *replaced.pop(old.key, ())]
            latest[army] = each
    return list(kept.values()), replaced


def _replaces(new: Happening, old: Happening) -> bool:
    return (
        old.kind in ("set out", "went on", "turned back")
        and new.kind in ("set out", "turned back", "stayed", "placed")
        and (old.day, old.secret) == (new.day, new.secret)
    )


def _is_small(each: Happening) -> bool:
    news = (n.heads for n in each.counts if n.what in ("joined", "dismissed", "deserted", "died"))
    return each.kind == "numbers" and (each.over_days or sum(news) < _NEWSWORTHY)


def _likeness(each: Happening) -> object:
    if each.kind in ("battle", "numbers") or each.counts:
        return each.key
    if each.kind in ("won", "lost", "surrendered", "yielded"):
        return each.day, each.kind, each.who, each.other, each.secret
    side = each.trace and each.trace.colour  # enemies do not march together
    return each.day, each.kind, each.place, each.other, each.whence, each.secret, side


def line(alike: Sequence[Happening], battles: Mapping[str, VisibleBattle]) -> Line:
    first, secret = alike[0], all(each.secret for each in alike)
    weight = 0 if first.counts else _WEIGHTS.get(first.kind, 0)
    told = Line([each.key for each in alike], first.day, "", weight, None, secret, "", first.place)
    if first.kind == "battle":
        battle = battles[first.battle]
        clause = within(headline(battle)) + ("" if battle.outcome else ", not yet decided")
        label = f"{battle.title}: " if battle.title else ""
        return told._replace(clause=clause, battle=battle, label=label, place=battle.place)
    if first.kind == "numbers":
        counts = [
            n._replace(secret=(n.secret or h.secret) and not secret)
            for h in alike
            for n in h.counts
        ]
        return told._replace(clause="; ".join(_numbers(counts)))
    return told._replace(clause=_clause(alike))


def _clause(alike: Sequence[Happening]) -> str:
    first, who = alike[0], _some([each.who for each in alike])
    if first.counts:
        who = troops(first.counts[0].heads, first.counts[0].type)
        who += f" of {within(first.whence)}" if first.whence else ""
    if first.kind == "defected" and not first.other:
        return f"{who} changed sides"
    return _WORDS[first.kind].format(
        who=who,
        place=_some([each.place for each in alike]),
        other=within(first.other),
        from_other=f" from {within(first.other)}" if first.other else "",
        from_whence=f" from {within(first.whence)}" if first.whence else "",
    )


def _some(names: list[str]) -> str:
    names = [within(name) for name in dict.fromkeys(names)]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} others"]
    return listed(names)


def _numbers(counts: Sequence[Count]) -> Iterator[str]:
    """A figure that was put right again is no news, so changes with no cause are netted."""
    total = Counter[Count]()
    for each in counts:
        what, sign = ("left", -1) if each.what == "gained" else (each.what, 1)
        total[each._replace(what=what, heads=0)] += sign * each.heads
    for each, heads in list(total.items()):
        if heads < 0:
            total[each._replace(what="joined")] -= total.pop(each)
    alike = grouped(+total, lambda each: (each.what, each.army, each.whence, each.secret))
    order = list(_COUNTS)
    for what, army, whence, secret in sorted(alike, key=lambda key: order.index(key[0])):
        own = alike[what, army, whence, secret]
        who = listed(troops(total[each], each.type) for each in own)
        if what == "recovered":
            who = f"{sum(total[each] for each in own):,} wounded"
        words = _COUNTS[what].format(troops=who, army=within(army), whence=within(whence))
        yield f"{words} (secret)" if secret else words
