"""What follows from a battle's result: for its place, its survivors, its captives and a rematch."""

import pytest
from django.urls import reverse

from battles.forms.unknown import tag
from battles.models import Battle
from battles.play import steps
from battles.replay.record import Record
from battles.setup.plan import ChosenForce, ChosenUnit
from battles.upgrades_to_3 import key_captives
from campaign import ledger
from campaign.ledger.strength import captives_held, unit_counts
from campaign.models import Army, Character, Place, UnitType
from campaign.roster import changes, purses
from campaign.roster.unit_types import stem
from rules import battle as rules
from rules.state import Decided, Returned, Withdrew
from tests import factories, table
from tests.battles.test_aftermath import box, decided, take_back
from tests.campaign.time import war
from tests.table import form_data, parsed, submit, text_of


def valued(kind, value=30):
    return {f"value-{tag(stem(kind))}": value}


@pytest.fixture
def red(campaign):
    army = war.host(campaign, "Red", "Ash")
    war.place(campaign, "Wolfden", domain=army.domain, defence=2)
    war.send(army, "Wolfden")
    return army


@pytest.fixture
def blue(campaign, red):
    army = war.host(campaign, "Blue", "Elm")
    war.send(army, "Wolfden")
    return army


def paper(first, second, victor, campaign=None, **typed):
    battle = table.begin(campaign or first.campaign, first, second, mode="paper", **typed)
    table.answer(battle, {"victor": victor, "ending": "retreat"})
    return battle


@pytest.mark.parametrize("victor", [0, 1])
def test_what_followed_from_the_old_result_is_worked_out_again(owner, campaign, red, blue, victor):
    factories.Character(army=red, name="Osric")
    third = factories.Domain(campaign=campaign)
    for army in (red, blue):
        purses.pay(army.domain, 100)
    battle = paper(red, blue, 1, place="Wolfden")
    fate = f"fate-{Record(battle).state.sides[0].characters[0].key}"
    typed = {"plunder": "50", "captor-0": str(third.pk), fate: "captured", "ends-0": "Oak"}
    typed |= {box(battle, "captured"): "5", "taker": str(blue.domain_id), "ends-1": "Wolfden"}
    table.post_losses(battle, typed | {box(battle, "lost"): 9, "ends-1": "Yew"})
    take_back(owner, battle)
    battle.refresh_from_db()
    steps.undo(battle, battle.revision)
    table.answer(battle, {"victor": victor, "ending": "retreat"})
    usual = dict.fromkeys(typed, "") | {"captor-0": str(blue.domain_id), fate: "unharmed"}
    usual |= {"ends-0": "Wolfden", "ends-1": "Elm"}
    form = form_data(owner.get(battle.url("aftermath")))
    assert {name: form[name] for name in typed} == (typed | {"ends-1": "Yew"} if victor else usual)
    assert form[box(battle, "lost")] == "9"


def test_survivors_of_a_new_type_are_given_no_made_up_worth(owner, campaign):
    battle = table.post_losses(paper("10 wyverns", "25 levy", 0, campaign, **valued("wyverns")))
    address = battle.url("survivors", 0)
    assert "This type is new to the campaign" in text_of(submit(owner, address))
    assert not Army.objects.exists()
    submit(owner, address, {f"worth-{tag('wyverns')}": 6})
    kind = UnitType.objects.get(name="wyverns", archived=False)
    assert (kind.value, kind.worth, table.heads(Army.objects.get())) == (30, 6, [10])


def test_typed_characters_are_saved_with_the_survivors(owner, campaign):
    own = factories.Character(campaign=campaign, army=None, name="Hrafn")
    cast = "Edda 7, Brun 8, Aelf 9, Hrafn"
    battle = paper("50 archers", "25 levy", 1, campaign, a_characters=cast)
    _, brun, aelf, _ = (f"fate-{each.key}" for each in Record(battle).state.sides[0].characters)
    table.post_losses(battle, {brun: "captured", aelf: "dead"})
    submit(owner, battle.url("survivors", 0))
    serving = Army.objects.get().characters.filter(archived=False).order_by("name")
    saved = [("Brun", 8, "captive"), ("Edda", 7, "free")]
    assert list(serving.values_list("name", "dodge", "status")) == saved
    take_back(owner, battle)
    assert list(Character.objects.filter(archived=False, army=None)) == [own]
    assert not serving.exists()
    submit(owner, battle.url("aftermath"))
    assert list(serving.values_list("name", "dodge", "status")) == saved


def rematch(client, battle):
    page = form_data(client.get(battle.url("rematch")))
    client.post(reverse("set_up", args=[battle.campaign_id]), dict(page.lists()))
    again = Battle.objects.latest("pk")
    assert again != battle
    return Record(again).setup.sides


@pytest.mark.parametrize("saved", [False, True])
def test_a_rematch_fields_only_the_living(owner, campaign, saved):
    typed = {"a_characters": "Edda 7, Brun 8", "a_fort": "on"}
    battle = paper("50 archers, 10 levy", "25 levy", 1, campaign, **typed)
    brun = Record(battle).state.sides[0].characters[1].key
    losses = {box(battle, "lost"): 20, box(battle, "lost", unit=1): 10, f"fate-{brun}": "dead"}
    table.post_losses(battle, losses)
    if saved:
        submit(owner, battle.url("survivors", 0))
    side = rematch(owner, battle)[0]
    assert [(unit.heads, bool(unit.army)) for unit in side.units] == [(30, saved)]
    assert ([each.name for each in side.characters], side.modifiers) == (["Edda"], ())


def test_a_rematch_fields_the_survivors_of_units_since_merged(owner, red, blue):
    first = red.units.get()
    second = factories.unit_of(red, 100, first.type.name, name="Second")
    battle = paper(red, blue, 0)
    table.post_losses(battle, {box(battle, "lost"): 20, box(battle, "lost", unit=1): 30})
    changes.merge(second, first)
    assert [unit.heads for unit in rematch(owner, battle)[0].units] == [150]


def test_a_rematch_leaves_out_the_dead_who_were_archived(owner, campaign, red, blue):
    osric = factories.Character(army=red, name="Osric", dodge=1)
    battle = table.post_losses(decided(red, blue))
    ledger.post(campaign, "archive", ledger.changes_to(osric, archived=True))
    assert rematch(owner, battle)[0].characters == ()


@pytest.mark.parametrize(
    ("victor", "typed", "holder"), [(1, {}, 1), (0, {}, 0), (1, {"taker": ""}, 0)]
)
def test_a_rematch_gives_the_fort_to_whoever_holds_it(owner, red, blue, victor, typed, holder):
    battle = table.post_losses(paper(red, blue, victor, place="Wolfden"), typed)
    assert [bool(side.modifiers) for side in rematch(owner, battle)] == [holder == 0, holder == 1]
    assert Place.objects.get(name="Wolfden").domain == (red, blue)[holder].domain


@pytest.fixture
def allied(campaign, red, blue):
    ally = war.host(campaign, "Green")
    for army, name in ((red, "Osric"), (ally, "Edda")):
        factories.Character(army=army, name=name)
    return table.begin(campaign, [red, ally], blue)


@pytest.mark.parametrize("ending", ["surrender", "rout"])
@pytest.mark.parametrize("back", [False, True])
def test_a_commander_leaves_with_an_army_that_withdraws(allied, ending, back):
    side = Record(allied).state.sides[0]
    table.rule(allied, Withdrew(0, (side.units[1].key,)))
    if back:
        table.rule(allied, Returned(0, (side.units[1].key,)))
    state = table.rule(allied, Decided(1, ending)).state
    while question := rules.ask(state):
        saves = {each.key for each in side.characters} & {each.key for each in question.throws}
        state = table.answer(allied, dict.fromkeys(saves, 12)).state
    fates = Record(allied).final().fates
    edda = "captured" if back else "unharmed"
    assert {each.name: fates[each.key] for each in side.characters} == {
        "Osric": "captured",
        "Edda": edda,
    }


def test_allies_and_reinforcements_say_whose_they_are(owner, campaign, allied):
    late = war.host(campaign, "Grey")
    units = [ChosenUnit.whole(unit, "value") for unit in unit_counts(army=late)]
    steps.reinforce(allied, allied.revision, 1, ChosenForce(units, [late]))
    table.rule(allied, Decided(1, "surrender"))
    page = owner.get(allied.url("aftermath"))
    rows = [
        " ".join("".join(th.itertext()).split()) for th in parsed(page).iterfind(".//tbody//th")
    ]
    assert rows == ["Levy of Red", "Levy of Green", "Levy of Blue", "Levy of Grey Reinforcement"]
    assert "Edda (Green)" in text_of(page)
    brief = text_of(owner.get(allied.url("aftermath_brief")))
    assert "Captured: 100 levy (Red); 100 levy (Green)" in brief


def test_a_ransom_for_someone_of_no_army_asks_who_pays(owner, campaign, red, blue):
    for army in (red, blue):
        purses.pay(army.domain, 100)
    table.post_losses(decided("100 levy", blue, campaign, a_characters="Edda 7"))
    address = war.address("free_character", Character.objects.get())
    assert "say who pays" in text_of(submit(owner, address, {"ransom": 30}))
    assert (Character.objects.get().status, war.purse(blue.domain)) == ("captive", 100)
    submit(owner, address, {"ransom": 30, "payer": red.domain_id})
    assert (war.purse(red.domain), war.purse(blue.domain)) == (70, 130)


@pytest.mark.parametrize("kind", ["lost", "wounded", "captured", "fled", "shortfall"])
def test_a_refusal_marks_its_box_and_is_beside_it(owner, red, blue, kind):
    battle = decided(red, blue)
    name = kind if kind == "shortfall" else box(battle, kind)
    if kind == "shortfall":
        factories.change(red.units.get(), "desert", 1)
    page = parsed(submit(owner, battle.url("aftermath"), {name: 101})).find(".//*[@id='aftermath']")
    marked = [
        each for each in page.iter() if each.get("aria-invalid") or each.get("class") == "wrong"
    ]
    assert [each.get("name") or each.get("class") for each in marked] == [name, "wrong"]


def test_older_captives_are_given_their_units_keys():
    losses = {"u1": {"captured": 2}, "u2": {"captured": 0}, "u3": {"captured": 5}}
    file = {
        "battles": [{"slug": "ford", "aftermath": {"losses": losses}}],
        "postings": [{"id": pk, "kind": "battle", "battle": "ford"} for pk in (1, 3)],
        "captives": [{"id": pk} for pk in (7, 8, 9)],
        "entries": [{"posting": p, "captives": c} for p, c in ((1, 7), (3, None), (3, 8), (3, 9))],
    }
    key_captives(file)
    assert [band["key"] for band in file["captives"]] == ["", "u1", "u3"]


def test_rulings_say_whose_an_allys_units_are(owner, allied):
    def panel(kind, side=0):
        return text_of(owner.get(f"{allied.url('ruling', kind)}?side={side}"))

    for kind in ("withdraw", "change"):
        assert "100 levy (Red) 100 levy (Green)" in panel(kind)
        assert "100 levy (" not in panel(kind, side=1)
    table.rule(allied, Withdrew(0, (Record(allied).state.sides[0].units[1].key,)))
    assert "Bring back units that withdrew 100 levy (Green)" in panel("reinforce")


def test_beaten_allies_stay_where_they_are_when_a_battle_has_no_place(campaign):
    war.settle(campaign, day=1)
    allies = [war.host(campaign, name, place) for name, place in (("Red", "Ash"), ("Fen", "Elm"))]
    battle = table.begin(campaign, allies, "500 levy", mode="paper")
    table.answer(battle, {"victor": 1, "ending": "rout"})
    table.post_losses(battle)
    assert [war.where(army) for army in allies] == ["Ash", "Elm"]


@pytest.fixture
def wyverns(campaign, blue):
    """The address at which captives of a type that the campaign does not know are freed."""
    battle = paper("10 wyverns", blue, 1, campaign, **valued("wyverns"))
    table.post_losses(battle, {box(battle, "captured"): 4})
    return war.address("free_captives", captives_held(campaign).get())


def test_freed_captives_of_a_new_type_are_given_no_made_up_figures(owner, red, wyverns):
    typed, types = {"home": f"army-{red.pk}"}, UnitType.objects.filter(name="wyverns")
    for figures in ({}, {"value": 30}):
        assert "This type is new to the campaign" in text_of(
            submit(owner, wyverns, typed | figures)
        )
    assert (types.exists(), table.heads(red)) == (False, [100])
    submit(owner, wyverns, typed | {"value": 30, "worth": 6})
    assert (list(types.values_list("value", "worth")), table.heads(red)) == ([(30, 6)], [100, 4])


@pytest.mark.parametrize("kind", ["release", "perish"])
def test_captives_who_form_no_unit_need_no_figures(owner, campaign, red, wyverns, kind):
    home = f"army-{red.pk}" if kind == "perish" else "nowhere"
    submit(owner, wyverns, {"kind": kind, "home": home})
    assert not captives_held(campaign).exists()
    assert not UnitType.objects.filter(name="wyverns").exists()


@pytest.mark.parametrize(("victor", "wounded"), [(1, "4"), (0, "")])
@pytest.mark.parametrize("share", ["", 50])
def test_typed_wounded_go_with_the_result(owner, red, blue, victor, wounded, share):
    battle = paper(red, blue, 1)
    table.post_losses(battle, {box(battle, "lost"): 9, box(battle, "wounded"): 4, "share-0": share})
    take_back(owner, battle)
    battle.refresh_from_db()
    steps.undo(battle, battle.revision)
    table.answer(battle, {"victor": victor, "ending": "retreat"})
    assert form_data(owner.get(battle.url("aftermath")))[box(battle, "wounded")] == wounded
