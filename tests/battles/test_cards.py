"""Each side's card on the battle page: whose its units are, and who is with it."""

import pytest

from battles.play import steps
from battles.replay.record import Record
from battles.reports.forces import forces
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.redaction import Extent, redact
from battles.setup.plan import ChosenForce, ChosenUnit
from campaign.ledger.strength import unit_counts
from campaign.models import Army
from rules.state import Returned, Withdrew
from tests import factories, table
from tests.campaign.time import war


@pytest.fixture
def green(campaign):
    return factories.Character(army=war.host(campaign, "Green"), name="Edda").army


def begin(campaign, green):
    battle = table.begin(campaign, [war.host(campaign, "Red"), green], war.host(campaign, "Blue"))
    battle.update(shared=True, enemy_figures="exact")
    return battle


def greens_units(battle):
    side = Record(battle).state.sides[0]
    (green,) = (army.key for army in side.armies if army.name == "Green")
    return tuple(unit.key for unit in side.units if unit.army == green)


def cards(client, battle):
    found = table.parsed(client.get(battle.url("battle"))).iter("div")
    own = (each for each in found if "force" in each.get("class", "").split())
    return [" ".join("".join(each.itertext()).split()) for each in own]


def players_card(battle):
    seen = redact(Record(battle), WHOLE_TABLE, Extent(latest_steps=1))
    return forces(seen.system, seen.labels, seen.forces)[0]


def test_allies_and_reinforcements_say_whose_they_are(owner, campaign, green):
    battle = begin(campaign, green)
    first, second = cards(owner, battle)
    assert ("100 levy (Red)" in first, "100 levy (Green)" in first) == (True, True)
    assert "100 levy (" not in second
    late = war.host(campaign, "Grey")
    units = [ChosenUnit.whole(unit, "value") for unit in unit_counts(army=late)]
    steps.reinforce(battle, battle.revision, 1, ChosenForce(units, [late]))
    assert "100 levy (Grey)" in cards(owner, battle)[1]


@pytest.mark.parametrize(
    ("shown", "rows"), [(False, ["100 levy"]), (True, ["100 levy", "100 levy (Red)"])]
)
def test_players_are_not_told_of_a_hidden_ally(campaign, green, shown, rows):
    battle = begin(campaign, green)
    Army.objects.filter(pk=green.pk).update(hidden=True)
    if shown:
        battle.update(overrides={greens_units(battle)[0]: False})
    card = players_card(battle)
    assert ([row.text for row in card.rows], "Green" in repr(card)) == (rows, False)


def test_a_commander_is_off_the_card_while_their_army_is_away(owner, campaign, green):
    battle = begin(campaign, green)
    theirs = greens_units(battle)
    for ruling, listed in ((Withdrew, False), (Returned, True)):
        table.rule(battle, ruling(0, theirs))
        assert ("Edda" in cards(owner, battle)[0]) == listed
        assert bool(players_card(battle).characters) == listed


def test_a_commander_who_stays_does_not_give_a_hidden_unit_away(owner, campaign, green):
    factories.unit_of(green, 5, "Archers")
    battle = begin(campaign, green)
    seen, secret = greens_units(battle)
    battle.update(overrides={secret: True})
    table.rule(battle, Withdrew(0, (seen,)))
    assert ("Edda" in cards(owner, battle)[0], players_card(battle).characters) == (True, [])
