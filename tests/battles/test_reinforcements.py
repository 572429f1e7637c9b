"""Who can reinforce a side, and what is remembered of them."""

import pytest

from battles.backup.restore import restore
from battles.backup.write import write
from battles.models import Battle
from battles.play import steps
from battles.replay.record import Record
from campaign.models import UnitType
from rules.state import Withdrew
from tests import factories, table
from tests.battles.test_table import ruling
from tests.table import form_data, parsed, submit, text_of


def address(battle, side=0):
    return f"{battle.url('ruling', 'reinforce')}?side={side}"


@pytest.mark.parametrize("side", [0, 1])
def test_the_enemys_army_is_neither_offered_nor_taken(owner, campaign, side):
    armies = [factories.army_of(campaign, {"Levy": 50}) for _ in range(3)]
    half = {f"{p}-heads-{army.units.get().pk}": 25 for p, army in zip("ab", armies, strict=False)}
    battle, enemy = table.begin(campaign, *armies[:2], **half), armies[1 - side]
    page = parsed(owner.get(address(battle, side)))
    offered = {int(box.get("value")) for box in page.iterfind(".//input[@name='a-armies']")}
    assert offered == {armies[side].pk, armies[2].pk}
    refusal = f"{enemy} cannot be on both sides."
    assert refusal in text_of(submit(owner, address(battle, side), {"a-armies": enemy.pk}))
    preview = page.find(".//form//div[@hx-post]").get("hx-post")
    assert refusal in text_of(owner.post(preview, {"a-armies": enemy.pk}))
    assert refusal[-20:] not in text_of(owner.post(preview, {"a-armies": armies[side].pk}))
    assert battle.steps.count() == 1


def valued(client, battle, troops, **values):
    asked = form_data(submit(client, address(battle), {"a-troops": troops}))
    boxes = {name: values[m] for name in asked if (m := name.split("-")[0]) in values}
    return ruling(client, battle, "reinforce", {"a-troops": troops} | boxes)


@pytest.mark.parametrize("mode", ["battle", "rehearsal"])
def test_the_campaign_remembers_a_type_with_both_values(owner, campaign, mode):
    battle = table.begin(campaign, "30 levy", "30 levy", mode=mode)
    valued(owner, battle, "10 trolls", value=24, worth=5)
    kept = UnitType.objects.filter(campaign=campaign, name__iexact="trolls")
    assert [(kind.value, kind.worth) for kind in kept] == [(24, 5)] * (mode == "battle")


def test_the_battle_remembers_a_type_with_one(owner, campaign):
    battle = table.begin(campaign, "30 levy", "30 levy")
    first = valued(owner, battle, "10 trolls", value=24).sides[0].units[-1]
    second = ruling(owner, battle, "reinforce", {"a-troops": "1 troll"}, 1).sides[1].units[-1]
    assert (second.type, second.value) == (first.type, 24)


@pytest.fixture(params=["12d20", "attrition"])
def withdrawn(campaign, request):
    battle = table.begin(campaign, "90 levy, 12 archers", "90 levy", system=request.param)
    key = Record(battle).state.sides[0].units[1].key
    table.rule(battle, Withdrew(0, (key,)))
    return battle, key


def test_a_unit_that_withdrew_comes_back(owner, referee, withdrawn):
    battle, key = withdrawn
    assert "Bring back" not in text_of(owner.get(address(battle, 1)))
    state = ruling(owner, battle, "reinforce", {"returning": key})
    record = Record(battle)
    assert state.sides == record.opening.sides
    assert record.system.balance(state) == record.system.balance(record.opening)
    assert "Bring back" not in text_of(owner.get(address(battle)))
    table.resolve(battle)
    table.post_losses(battle)
    for page in ("battle", "report"):
        told = text_of(owner.get(battle.url(page) + "?whole"))
        assert "The attackers brought back 12 archers." in told
    copy = Battle.objects.get(campaign=restore(write(battle.campaign), referee))
    assert Record(copy).state == Record(battle).state


def test_a_return_with_newcomers_is_one_undo(owner, withdrawn):
    battle, key = withdrawn
    before = Record(battle).state
    state = ruling(owner, battle, "reinforce", {"returning": key, "a-troops": "5 levy"})
    assert [unit.heads for unit in state.sides[0].fighting] == [90, 12, 5]
    assert steps.undo(battle, battle.revision).state == before


def test_a_return_is_not_passed_off_as_hidden(owner, withdrawn):
    battle, key = withdrawn
    refused = submit(owner, address(battle), {"returning": key, "hidden": "on"})
    assert "Only newcomers can be hidden here." in text_of(refused)
    assert Record(battle).state.sides[0].units[1].withdrawn
