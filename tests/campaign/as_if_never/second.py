"""The second campaign, in which only the changes that stand are ever made."""

from django.db import transaction

from campaign.groups import grouped
from campaign.models import GameSession, Message, Reminder
from tests.campaign.as_if_never.browser import Refused
from tests.campaign.as_if_never.changes import CHANGES
from tests.campaign.as_if_never.changes.panels import STAND_IN
from tests.campaign.as_if_never.first import Fault
from tests.campaign.as_if_never.referee import NeverMade, SecondTime
from tests.campaign.as_if_never.war import Row, in_order, rows, war

_AGAIN = CHANGES | {
    "name a place": lambda referee: referee.send("add", "places", name=referee.word())
}


def check(client, moments, twins=None, done=0):
    """Each moment's changes are made from the start. Those that begin alike share that work."""
    twins = twins or {row: row for row in rows()}
    for made, own in grouped(moments, lambda m: (m.standing[done:] or [None])[0]).items():
        if made is None:
            for moment in own:
                _compare(moment, twins)
            continue
        with transaction.atomic():
            try:
                more = _make_again(client, made, twins)
            except Refused as refusal:
                raise Fault(
                    own[0].step, f"{made.number} stands, but could not have been made. {refusal}"
                ) from refusal
            check(client, own, twins | more, done + 1)
            transaction.set_rollback(True)


def _make_again(client, made, twins):
    """The twin of each row that it brought in."""
    secrets = {twins.get(row): hidden for row, hidden in made.hides.items()}
    if not all(row and row.model.objects.filter(pk=row.pk, archived=False) for row in secrets):
        for row in filter(None, secrets):  # no page hides what is not on the rosters
            row.model.objects.filter(pk=row.pk).update(hidden=secrets[row])
        return {}
    try:
        _AGAIN[made.name](SecondTime(client, made.choices, twins, made.left_out))
    except NeverMade:
        if made.posting or made.rows:  # or else it was only prose, on something that is gone
            raise
    first, second = (
        sorted(each, key=lambda row: (row.model.__name__, row.pk))
        for each in (made.rows, rows() - set(twins.values()))
    )
    if [row.model for row in first] != [row.model for row in second]:
        raise Refused(f"It made {second} in place of {first}.")
    return dict(zip(first, second, strict=True))


def _compare(moment, twins):
    firsts = {twin: row for row, twin in twins.items()}

    def renamed(value):
        if isinstance(value, dict):
            return {renamed(key): renamed(each) for key, each in value.items()}
        return firsts[value] if isinstance(value, Row) else value

    second, wrong = renamed(war()), []
    for row in moment.war.keys() | second.keys():
        here, there = moment.war.get(row), second.get(row)
        if here and there:
            wrong += [
                f"{row}: {name} is {here.get(name)!r}, and would have been {there.get(name)!r}"
                for name in here.keys() | there.keys()
                if here.get(name) != there.get(name) and not _excused(row, name, there)
            ]
        elif _in_the_war(row, here or there):
            wrong.append(f"{row} is {here}, and would have been {there}")
    order = [firsts[row] for row in in_order() if firsts[row] in moment.order]
    if not wrong and _by_army(order, second) != _by_army(moment.order, second):
        wrong.append(f"The order is {moment.order}, and would have been {order}")
    if wrong:
        raise Fault(moment.step, "\n".join(sorted(wrong)))


def _by_army(units, war):
    return grouped(units, lambda unit: war[unit]["army"])


def _excused(row, name, values):
    if (row.model, name) == (GameSession, "day"):
        return True
    return name == "name" and values["archived"] and values["name"].endswith(STAND_IN)


def _in_the_war(row, values):
    """What was never made stays in the archive, and has nothing."""
    if values.keys() & {"fit and wounded", "recovering", "money"} or values.get("joins"):
        return True
    if row.model is Reminder:
        return not values["done"]
    return row.model is Message or not values.get("archived", True)
