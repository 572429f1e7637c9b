"""Rulings, losses and fates, with the secrets left out."""

from fractions import Fraction

import pytest

from battles.replay.record import Record
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.redaction import Extent, redact
from battles.systems.twelve_d20.facts import CasualtyDice, DiceStood, Save
from battles.visible.battles import Arrived, Changes, HeadsLost, PercentRuled
from campaign.models import Place
from rules.forces import Modifier
from rules.state import Changed, Decided, Noted, PercentSet, Returned, Withdrew
from tests import factories, table
from tests.secrecy.scenes import SECRET, armies, decide, facts, hide, put, reinforce, seen, side


@pytest.fixture
def battle(campaign):
    """Each side's last unit is hidden."""
    both = armies(campaign)
    for army in both:
        factories.unit_of(army, 40, "Levy", name=SECRET, hidden=True)
    factories.Character(army=both[0], dodge=9)
    battle = table.begin(campaign, *both)
    battle.update(enemy_figures="exact")
    return battle


@pytest.mark.parametrize("ruling", ["arrives", "withdraws", "returns", "changes"])
def test_a_ruling_on_the_hidden_leaves_no_step(battle, ruling):
    before, key = seen(battle).steps, side(battle, 0).units[-1].key
    if ruling == "arrives":
        reinforce(battle, 0, 500, hidden=True, character=SECRET)
    elif ruling == "withdraws":
        table.rule(battle, Withdrew(0, (key,)), note=SECRET, private=False)
    elif ruling == "returns":
        for kind in (Withdrew, Returned):
            table.rule(battle, kind(0, (key,)), note=SECRET, private=False)
    else:
        table.rule(battle, Changed(0, (), unit_multipliers={key: Fraction(5)}))
    assert facts(battle, DiceStood)
    assert seen(battle).steps == before


def test_a_hidden_character_does_not_arrive_with_troops_in_sight(battle):
    reinforce(battle, 0, 5, hidden=False, character=SECRET)
    assert facts(battle, Arrived)[0].characters == [SECRET]
    hide(battle, side(battle, 0).characters[-1].key)
    assert facts(battle, Arrived)[0].characters == []


def test_changes_to_the_enemy_have_no_details(battle):
    battle.update(enemy_figures="close")
    table.rule(battle, Changed(1, (Modifier(SECRET, Fraction(2)),)))
    assert facts(battle, Changes) == [Changes(1, leaning=1)]


def test_a_change_does_not_name_a_hidden_place(campaign):
    lair = Place.objects.create(campaign=campaign, name=SECRET, hidden=True, defence=2)
    battle = table.begin(campaign, *armies(campaign), site=lair.pk, defender=0)
    table.rule(battle, Changed(0, (Modifier(SECRET, Fraction(3)),)))
    assert facts(battle, Changes) == [
        Changes(0, [], [Modifier("Defences", Fraction(3))], None, [], 1)
    ]


def test_the_enemys_percentage_and_its_reason_are_left_out(battle):
    battle.update(enemy_figures="close")
    decide(battle)
    table.rule(battle, PercentSet(0, 30))
    table.rule(battle, PercentSet(1, 40), note=SECRET, private=False)
    assert facts(battle, PercentRuled) == [PercentRuled(0, 30)]
    assert SECRET not in repr(seen(battle))


def test_hidden_units_are_in_no_total_of_losses(battle):
    decide(battle)
    table.rule(battle, PercentSet(0, 50))
    figures = seen(battle).losses[0].figures
    assert (figures.stayed, figures.rolled) == (137, figures.by_type[0].lost)


def test_a_side_with_only_hidden_units_left_fighting_has_no_figures(battle):
    table.rule(battle, Withdrew(0, (side(battle, 0).units[0].key,)))
    assert redact(Record(battle), WHOLE_TABLE, Extent(latest_steps=1)).forces[0].figures is None


def test_no_fate_is_told_while_a_save_is_awaited(campaign):
    ours, theirs = armies(campaign)
    factories.Character(army=theirs)
    battle = table.begin(campaign, ours, theirs)
    table.rule(battle, Decided(0, "rout"))
    table.answer(battle)
    assert battle.status == "open"
    assert seen(battle).losses
    assert not seen(battle).fates


@pytest.mark.parametrize(("fate", "told"), [(None, True), ("dead", False)])
def test_a_save_that_the_referee_set_aside_is_not_shown(battle, fate, told):
    table.rule(battle, Decided(1, "rout"))
    table.answer(battle)
    key = side(battle, 0).characters[0].key
    table.answer(battle, {key: 5})
    table.post_losses(battle, {f"fate-{key}": fate} if fate else {})
    assert bool(seen(battle).fates[0].save) == told


@pytest.mark.parametrize("revealed", [False, True])
def test_loss_dice_that_would_give_the_enemys_roll_are_left_out(campaign, revealed):
    ours, theirs = armies(campaign)
    battle = table.begin(campaign, ours, theirs, casualties="d4")
    put(battle, enemy_figures="exact" if revealed else "close")
    decide(battle, victor=1, ending="rout")
    assert bool(seen(battle).losses[0].figures.dice) == revealed


def test_a_private_note_leaves_no_step(battle):
    before = seen(battle)
    table.rule(battle, Noted(), note=SECRET)
    assert seen(battle) == before


def test_steps_carry_nothing_that_is_for_referees(battle):
    decide(battle, victor=1, ending="rout")
    assert {(s.pk, s.private, s.resolved) for s in seen(battle).steps} == {(0, False, False)}
    assert seen(battle).fates[0].save
    assert facts(battle, HeadsLost | CasualtyDice | Save) == []


def test_the_enemy_is_not_said_to_lose_troops_that_it_kept(battle):
    battle.update(enemy_figures="close")
    decide(battle)
    assert seen(battle).losses[1].captured == []
