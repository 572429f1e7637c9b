from fractions import Fraction

from rules import battle
from rules.forces import Side, Unit
from rules.house import HouseRules
from rules.state import Setup


def side(prefix, *units, **more):
    """Each unit is (type, heads, value)."""
    made = (Unit(f"{prefix}{n}", u[0], u[1], Fraction(u[2])) for n, u in enumerate(units))
    return Side(tuple(made), **more)


def opened(system, first, second, house=None, **more):
    setup = Setup(system, (first, second), house or HouseRules(), **more)
    return battle.replay(setup, battle.begin(setup))


def answered(state, typed):
    """With no dice to roll, so anything left untyped fails."""
    given = battle.ask(state).reply({key: str(value) for key, value in typed.items()}, None)
    return battle.apply(state, battle.answer(state, given))


def ruled(state, ruling):
    return battle.apply(state, battle.rule(state, ruling))
