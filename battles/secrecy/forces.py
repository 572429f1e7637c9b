"""Redacting who fought, what they lost, and what became of their characters."""

from battles.systems.redactor import Redactor
from battles.values.knowledge import Knowledge
from battles.values.storage import Aftermath
from battles.visible.battles import (
    Figures,
    LossFigures,
    LossShares,
    TypeLosses,
    VisibleCharacter,
    VisibleFate,
    VisibleForce,
    VisibleLosses,
    VisibleUnit,
)
from battles.visible.estimates import share_of
from rules.forces import Character, Unit, by_type
from rules.state import LossesCounted, State
from rules.values import SIDES, SideIndex


def visible_forces(state: State, knows: Knowledge, redactor: Redactor) -> list[VisibleForce]:
    return [_force(state, index, knows, redactor) for index in SIDES]


def _force(state: State, index: SideIndex, knows: Knowledge, redactor: Redactor) -> VisibleForce:
    side, exact, figures = state.sides[index], knows.exact[index], None
    whose, fallen = knows.armies_to_name(side), redactor.fallen(state)
    tells_dodge = exact and redactor.tells_dodge
    units = [
        VisibleUnit(
            u.name,
            u.type,
            u.heads,
            u.value,
            u.multiplier,
            u.total,
            u.key in knows.secret,
            whose.get(u.army, ""),
            fallen.get(u.key, 0),
        )
        for u in (knows.units(side.fighting) if exact else ())
    ]
    if units:
        figures = Figures(
            units, knows.modifiers(side.modifiers), side.plan, redactor.strength(state, index)
        )
    domains = (army.domain for army in knows.armies(side))
    return VisibleForce(
        list(dict.fromkeys(domain.name for domain in domains if domain.key not in knows.hidden)),
        knows.troops(side.fighting),
        [
            VisibleCharacter(
                each.name,
                each.dodge if tells_dodge and each.key not in knows.estimated else None,
                each.key in knows.secret,
                knows.leads(each),
            )
            for each in knows.characters(side.characters)
            if not _seems_away(state, index, each, knows)
        ],
        figures,
    )


def _seems_away(state: State, index: SideIndex, character: Character, knows: Knowledge) -> bool:
    """Hidden units have no say in it, or a commander's going or staying would tell of them."""
    own = [unit for unit in state.sides[index].units if unit.army == character.army]
    seen = knows.units(own)
    if not character.army or character.army in knows.hidden:
        return False
    if len(seen) == len(own):
        return state.is_away(index, character)
    return {unit.withdrawn for unit in seen} == {True}


def visible_losses(
    state: State, final: Aftermath, knows: Knowledge, redactor: Redactor
) -> list[VisibleLosses]:
    lost = {key: loss.lost for key, loss in final.losses.items()}
    captured = {key: loss.captured for key, loss in final.losses.items()}
    both = []
    for side, counted, exact in zip(state.sides, state.tolls, knows.exact, strict=True):
        units = knows.units(side.units)
        known = [unit for unit in units if unit.key not in knows.estimated]
        estimated = [unit for unit in units if unit.key in knows.estimated]
        both.append(
            VisibleLosses(
                knows.troops(known, lost),
                knows.troops(known, captured),
                _shares(estimated, final, knows, of_all=not known) if estimated else None,
                _loss_figures(state, counted, final, knows, redactor)
                if counted and exact
                else None,
            )
        )
    return both


def _summed(units: list[Unit], final: Aftermath, name: str = "") -> TypeLosses:
    counts = (
        (u.heads, x.lost, x.wounded, x.captured, x.fled)
        for u in units
        for x in [final.losses[u.key]]
    )
    return TypeLosses._make((units[0].type, *map(sum, zip(*counts, strict=True)), name))


def _shares(units: list[Unit], final: Aftermath, knows: Knowledge, of_all: bool) -> LossShares:
    total = _summed(units, final)
    lost = share_of(total.lost, total.fought, knows.is_a_handful(units))
    captured = "the rest" if total.lost + total.captured == total.fought else "some"
    return LossShares(lost, captured if total.captured else "", of_all)


def _loss_figures(
    state: State, counted: LossesCounted, final: Aftermath, knows: Knowledge, redactor: Redactor
) -> LossFigures:
    units = knows.units(state.sides[counted.side].units)
    return LossFigures(
        [_summed(alike, final) for alike in by_type(units).values()],
        [_summed([unit], final, unit.name) for unit in units if unit.name],
        counted.percent,
        rolled=sum(counted.lost.get(unit.key, 0) for unit in units),
        stayed=sum(unit.heads for unit in units if not unit.withdrawn),
        dice=redactor.loss_dice(state, counted),
    )


def visible_fates(
    state: State, final: Aftermath, knows: Knowledge, redactor: Redactor
) -> list[VisibleFate]:
    fates, saves = [], redactor.saves()
    for index in SIDES:
        for each in knows.characters(state.sides[index].characters):
            fate = final.fates[each.key]
            as_rolled = (
                knows.exact[index]
                and each.key not in knows.estimated
                and state.fates.get(each.key) == fate
            )
            fates.append(
                VisibleFate(
                    index,
                    each.name,
                    fate,
                    saves.get(each.key) if as_rolled else None,
                    each.key in knows.secret,
                    knows.leads(each),
                )
            )
    return fates
