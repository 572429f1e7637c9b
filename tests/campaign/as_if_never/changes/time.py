"""Marches, payments, and letting time pass."""

from collections import Counter
from functools import partial

from campaign.groups import grouped
from campaign.ledger.payments import BACK_PAY
from campaign.models import Army, Domain, Place, Reminder, Unit
from campaign.places.sides import Allies
from campaign.places.sieges import BESIEGERS, able_to_besiege
from campaign.time.due import KINDS, falls_due
from campaign.time.kinds.meetings import held_up
from tests.campaign.as_if_never.browser import Refused
from tests.campaign.as_if_never.changes.by_hand import money, side_effect, stores
from tests.campaign.as_if_never.changes.values import live

# What each kind of line is about. The last four post nothing.
SUBJECTS = {
    "arrival": Army,
    "recovery": Unit,
    "muster": Unit,
    "income": Domain,
    "wages": Domain,
    "reminder": Reminder,
    "message": None,
    "shortage": None,
    "meeting": None,
    "siege": None,
}


def march(referee):
    referee.send("march", referee.pick(live(Army)), to=referee.place(), days=referee.number(0, 5))


def march_by_a_route(referee):
    army, typed = referee.pick(live(Army)), {}
    stops = referee.some(live(Place), 3)
    for ending, place in zip(("", "2", "3"), stops, strict=False):
        typed |= {f"to{ending}": referee.name_of(place), f"days{ending}": referee.number(1, 2)}
    referee.send("march", army, **typed)


def _attackers(place):
    return [Army.objects.get(pk=each.pk) for each in able_to_besiege(place)]


def besiege(referee):
    place = referee.pick(p for p in live(Place) if _attackers(p))
    if referee.same(_attackers(place)) != _attackers(place):
        raise Refused("Other armies stand there.")
    referee.send("besiege", place)


def surrender(referee):
    referee.send("surrender", referee.pick(live(Place).filter(pk__in=BESIEGERS.values("place"))))


def ally(referee):
    domain = referee.pick(live(Domain))
    other = referee.pick(live(Domain).exclude(pk=domain.pk))
    allies = Allies(referee.campaign.pk).of(domain.pk) & {each.pk for each in live(Domain)}
    wanted = allies | {other.pk} if referee.kept(other.pk not in allies) else allies - {other.pk}
    referee.post(referee.address("allies", domain), {"allies": sorted(wanted)})


def order(word, referee):
    marching = live(Army).exclude(destination=None)
    army = referee.pick(
        a for a in marching if word == "back" or (a.since is None) == (word == "on")
    )
    referee.send("march", army, order=word)


def pay(referee):
    domain, other = referee.pick(live(Domain)), None
    if referee.chance(0.4):
        other = referee.pick(live(Domain).filter(purse=True).exclude(pk=domain.pk))
    way, amount = referee.one_of(("in", "out")), referee.number(1, 90)
    form, told = referee.open("pay", domain), referee.word()
    typed = {"direction": way, "amount": amount, "other": other}
    with side_effect(referee, [domain], "purse"):
        referee.save(form, typed | ({"told": told} if "told" in form.boxes else {}))


def let_time_pass(referee):
    days = referee.number(1, 6)
    meeting, typed = _meeting(referee, days)
    passed = referee.kept(meeting.day - referee.campaign.today if meeting else days)
    form = referee.open("let_time_pass", days=passed if referee.again else days)
    typed |= {name: False for name in form.boxes if name.startswith("keep-")}
    lines = [
        line
        for line in falls_due(referee.campaign, passed)
        if SUBJECTS[line.kind] and not (meeting and held_up(meeting, line) != line)
    ]
    # What is kept, and anything typed beside it.
    kept = [(line, _instead(referee, line)) for line in lines if referee.random.random() < 0.85]
    subjects = referee.same([SUBJECTS[n.kind].objects.get(pk=n.subject) for n, _ in kept])
    referee.marks |= {("due", line.kind) for line, _ in kept}
    recovering, gone = Counter(), {(kind, row and row.pk) for kind, row, _ in referee.left_out}
    for kind, row, heads in referee.left_out:
        if kind == "recovery":
            unit = row and Unit.objects.filter(pk=row.pk).first()
            recovering[unit and _present(unit).pk] -= heads
    for subject, (was, instead) in zip(subjects, referee.kept(kept), strict=True):
        line = was._replace(subject=subject and subject.pk)
        if line.kind == "recovery":
            recovering[subject and _present(subject).pk] += instead or line.amount
        elif (line.kind, line.subject) in gone:
            continue
        elif f"keep-{line.key}" in form.boxes or not KINDS[line.kind].ON_PAYDAY:
            typed[f"keep-{line.key}"] = True
            if line.key in form.boxes:
                typed[line.key] = instead or line.amount or ""
    # So many of a unit's wounded, soonest first, whichever day they were due on.
    for line in (line for line in lines if line.kind == "recovery"):
        if heads := min(line.amount, recovering[line.subject]):
            recovering[line.subject] -= heads
            typed |= {f"keep-{line.key}": True, line.key: heads}
    if recovering.total():
        raise Refused("Wounded recovered who were not yet due to.")
    unpaid = [(row and row.pk, n) for kind, row, n in referee.left_out if kind == BACK_PAY]
    paydays = {pk for kind, pk in gone if kind in KINDS and KINDS[kind].ON_PAYDAY}
    with money(referee, but=paydays, less=unpaid), stores(referee):
        referee.save(form, typed)


def _meeting(referee, days):
    """One to stop at, with its button. The second time, only that many days pass."""
    lines, draw = [] if referee.again else falls_due(referee.campaign, days), referee.random
    stops = grouped((n for n in lines if n.can_stop), lambda n: n.kind)
    if not stops or draw.random() > 0.7:
        return None, {}
    line = draw.choice(draw.choice(list(stops.values())))
    referee.marks.add(("due", line.kind))
    return line, {"stop": lines.index(line)}


def _instead(referee, line):
    draw = referee.random
    if not KINDS[line.kind].BOX or draw.random() < 0.8:
        return None
    if KINDS[line.kind].BOX == "day":
        return referee.campaign.calendar.write(line.day + draw.randint(0, 4))
    return draw.randint(1, max(1, int(line.amount)))


def _present(unit):
    return _present(unit.merged_into) if unit.merged_into else unit


CHANGES = {
    "march": march,
    "march by a route": march_by_a_route,
    "besiege": besiege,
    "surrender": surrender,
    "ally": ally,
    **{f"order: {word}": partial(order, word) for word in ("halt", "on", "back")},
    "pay": pay,
    "let time pass": let_time_pass,
}
