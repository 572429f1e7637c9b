"""Fighting a battle, and telling of a sighting."""

from contextlib import ExitStack

from battles.models import Battle
from campaign.ledger.strength import unit_count
from campaign.models import Army, Character, Place, Posting, Unit, UnitType
from tests.campaign.as_if_never.browser import Refused
from tests.campaign.as_if_never.changes.by_hand import in_grid, put
from tests.campaign.as_if_never.changes.values import live


def fight(referee):
    first = referee.pick(live(Army))
    armies = first, referee.pick(live(Army).exclude(pk=first.pk))
    data = referee.open("set_up").data | {"title": referee.word(), "to-the-end": ""}
    data["place"] = referee.place() if referee.chance(0.7) else ""
    with ExitStack() as lent:
        for side, army in zip("ab", armies, strict=True):
            _field(referee, army, lent)
            data |= {f"{side}-{box}": value for box, value in _side(referee, army).items()}
        referee.post(referee.address("set_up"), data)
        battle = Battle.objects.latest("pk")
        if referee.again:
            referee.post(battle.url("archive_battle"))
    battle.update(note=str(Posting.objects.latest("pk").pk))  # where it comes in the ledger
    day = referee.kept(battle.day)
    if day > battle.day:
        raise Refused("It was fought on a day that is still to come.")
    if day < battle.day:
        referee.send("words", battle.slug, day=referee.campaign.calendar.write(day))


def _field(referee, army, lent):
    """The second time, it borrows any units and heads that it fought with and would now lack."""
    units = referee.same([u for u in live(Unit).filter(army=army) if unit_count(u).heads])
    if not all(unit and not unit.archived for unit in units):
        raise Refused("It was fought with a unit that is not on the rosters.")
    for unit, heads in zip(units, referee.kept([unit_count(u).heads for u in units]), strict=True):
        if unit.army != army:
            lent.callback(_move, referee, unit, unit.army, unit.hidden)
            _move(referee, unit, army, unit.hidden)
        if (short := heads - unit_count(unit).heads) > 0:
            lent.callback(in_grid, referee, unit, {"heads": f"-{short}"})
            in_grid(referee, unit, {"heads": f"+{short}"})


def _move(referee, unit, army, hidden):
    referee.send("change_unit", unit, "transfer", army=army)
    put(referee, unit, "hidden", hidden)


def _side(referee, army):
    """With some troops and a character who are typed, and so can be saved as survivors."""
    (kind,) = referee.same([referee.draw(live(UnitType)) if referee.chance() else None])
    unknown, heads = referee.word(), referee.number(10, 30)
    officers = referee.same(live(Character).filter(army=army, status="free"))
    names = [each.name for each in officers if each and each.status == "free"]
    return {
        "armies": army.pk,
        "troops": f"Type,Count,Combat value\n{kind or unknown},{heads},6",
        "characters": "; ".join(f"{name} 9" for name in (*names, referee.word())),
        **{f"offered-{each.pk}": "on" for each in live(Character)},
    }


def sighting(referee):
    today = referee.campaign.today
    (place,) = referee.same([referee.draw(p for p in live(Place) if not p.hidden)])
    where = referee.name_of(place) if place and not place.hidden else ""
    day = referee.day(today - referee.number(0, 1))
    referee.send("add_sighting", words=referee.word(), day=day, place=where)


CHANGES = {"fight": fight, "tell of a sighting": sighting}
