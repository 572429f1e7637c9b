import pytest
from django.urls import reverse

from battles.models import Battle
from campaign.ledger import strength
from campaign.models import Army, Character, Domain, Place
from campaign.roster import changes
from rules.state import Decided, PercentSet
from tests import factories, table
from tests.table import HTMX, heads, submit, text_of


@pytest.fixture
def ours(campaign):
    army = factories.army_of(campaign, {"Medium infantry": 34, "Archers": 12})
    factories.Character(army=army, name="Wulfwaru", dodge=7)
    return army


@pytest.fixture
def theirs(campaign):
    return factories.army_of(campaign, {"Medium infantry": 37, "Heavy infantry": 15})


def decided(first, second, campaign=None, **typed):
    """The first side loses 24% and the second 8%, and a Dodge save rolls 12."""
    battle = table.begin(campaign or first.campaign, first, second, **typed)
    table.fight(battle, 10, 11)
    table.fight(battle, 10, 15)
    table.answer(battle, {"morale": "pass", "way-out": "chokepoint"})
    state = table.answer(battle, {"casualties-0": 24, "casualties-1": 8}).state
    if characters := state.sides[0].characters:
        table.answer(battle, {each.key: 12 for each in characters})
    return battle


def box(battle, kind, side=0, unit=0):
    return f"{kind}-{table.Record(battle).state.sides[side].units[unit].key}"


def take_back(client, battle):
    battle.refresh_from_db()
    return text_of(client.post(battle.url("take_back"), {"revision": battle.revision}, follow=True))


def test_losses_are_posted_once_and_can_be_taken_back(owner, ours, theirs):
    battle = decided(ours, theirs)
    form = table.form_data(owner.get(battle.url("aftermath")))
    for _ in range(2):
        owner.post(battle.url("aftermath"), form.dict())
    assert (heads(ours), heads(theirs)) == ([26, 9], [34, 14])
    assert Character.objects.filter(status="captive", captor=theirs.domain).count() == 1

    battle.refresh_from_db()
    undo = owner.post(battle.url("undo"), {"revision": battle.revision})
    assert "Take back the losses first." in text_of(undo)
    take_back(owner, battle)
    assert (heads(ours), heads(theirs)) == ([34, 12], [37, 15])
    assert Character.objects.get().status == "free"


def test_the_sums_follow_what_is_typed_and_post_nothing(owner, ours, theirs):
    battle = decided(ours, theirs)
    sums = submit(owner, battle.url("aftermath"), {box(battle, "lost"): 20}, headers=HTMX)
    assert "Rolled11 Chosen23" in text_of(sums)
    assert heads(ours) == [34, 12]


def test_the_lost_wounded_captured_and_fled_are_kept_apart(owner, ours, theirs):
    battle = decided(ours, theirs)
    typed = {box(battle, "wounded"): 3, box(battle, "captured"): 5, box(battle, "fled"): 4}
    submit(owner, battle.url("aftermath"), typed | {"share-1": 50})
    assert [(u.heads, u.wounded) for u in strength.unit_counts(army=ours)] == [(21, 3), (9, 0)]
    assert strength.total(strength.unit_counts(army=theirs)).wounded == 2
    band = strength.captives_held(ours.campaign).get()
    assert (band.heads, band.captor) == (5, theirs.domain)


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        ("lost", 35, "Only 34 fought"),
        ("fled", 27, "Only 34 fought"),
        ("wounded", 9, "cannot be more"),
    ],
)
def test_impossible_losses_are_refused(owner, ours, theirs, kind, typed, message):
    battle = decided(ours, theirs)
    response = submit(owner, battle.url("aftermath"), {box(battle, kind): typed})
    assert message in text_of(response)
    assert table.form_data(response)[box(battle, kind)] == str(typed)
    assert heads(ours) == [34, 12]


def test_recruits_who_joined_meanwhile_are_kept(ours, theirs):
    battle = decided(ours, theirs)
    factories.change(ours.units.earliest("pk"), "recruit", 100)
    table.post_losses(battle)
    assert heads(ours) == [126, 9]


def test_a_shrunken_roster_is_asked_about_and_never_clamped(owner, ours, theirs):
    battle = decided(ours, theirs)
    factories.change(ours.units.earliest("pk"), "desert", 30)
    address, smaller = battle.url("aftermath"), {box(battle, "lost"): 4}
    assert "The roster has only 4 heads now" in text_of(submit(owner, address, {"shortfall": 30}))
    assert "tick the box" in text_of(submit(owner, address, smaller))
    assert heads(ours) == [4, 12]
    submit(owner, address, smaller | {"shortfall": 30})
    assert heads(ours) == [0, 9]


def test_losses_cannot_be_taken_back_past_a_ransom(owner, ours, theirs):
    battle = table.post_losses(decided(ours, theirs))
    changes.free_character(Character.objects.get(), "ransom")
    assert "would be taken back too: Ransomed" in take_back(owner, battle)
    assert heads(ours) == [26, 9]


def test_a_place_is_handed_over_and_back(owner, ours, theirs):
    mote = Place.objects.create(campaign=ours.campaign, name="Mote", domain=ours.domain, defence=1)
    battle = table.post_losses(decided(ours, theirs, site=mote.pk), {"taker": theirs.domain_id})
    assert Place.objects.get().domain == theirs.domain
    take_back(owner, battle)
    assert Place.objects.get().domain == ours.domain


def test_typed_survivors_become_an_army_once(owner, campaign):
    battle = table.post_losses(decided("50 archers", "25 levy", campaign))
    for _ in range(2):
        submit(owner, battle.url("survivors", 0), {"name": "The Remnant", "domain": "Fens"})
    army = Army.objects.get(name="The Remnant", domain__name="Fens")
    assert heads(army) == [38]
    take_back(owner, battle)
    assert heads(army) == []


def test_a_rehearsal_touches_no_roster_and_no_chronicle(owner, ours, theirs):
    table.post_losses(decided(ours, theirs, mode="rehearsal", title="Drill"))
    Battle.objects.update(shared=True)
    assert (heads(ours), Character.objects.get().status) == ([34, 12], "free")
    chronicle = reverse("export_chronicle", args=[ours.campaign_id]) + "?referee=on"
    for address in (chronicle, ours.campaign.links.create().get_absolute_url()):
        assert "Drill" not in owner.get(address).text


def test_a_paper_battle_is_an_outcome_and_losses(owner, ours, theirs):
    battle = table.begin(ours.campaign, ours, theirs, mode="paper")
    table.answer(battle, {"victor": 0, "ending": "rout"})
    table.post_losses(battle, {box(battle, "lost", side=1): 20})
    assert (heads(ours), heads(theirs)) == ([34, 12], [17, 15])
    assert "lost 0" not in text_of(owner.get(battle.url("report")))


def test_a_capture_takes_half_and_the_fled_stay_on_the_roster(ours, theirs):
    battle = table.begin(ours.campaign, ours, theirs, system="attrition")
    table.rule(battle, Decided(1, "capture"))
    table.post_losses(battle)
    assert heads(ours) == [17, 6]
    assert sum(band.heads for band in strength.captives_held(ours.campaign)) == 23


def test_taking_back_keeps_the_referees_figures_until_the_battle_changes(owner, ours, theirs):
    battle = decided(ours, theirs)
    typed = {box(battle, "lost"): "20", box(battle, "wounded"): "4"}
    take_back(owner, table.post_losses(battle, typed))
    assert typed.items() <= table.form_data(owner.get(battle.url("aftermath"))).dict().items()
    battle.refresh_from_db()
    table.rule(battle, PercentSet(0, 50))
    assert table.form_data(owner.get(battle.url("aftermath")))[box(battle, "lost")] == "17"


def test_an_archived_domain_can_still_hold_its_captives(owner, ours, theirs):
    battle = decided(ours, theirs)
    Domain.objects.filter(pk=theirs.domain_id).update(archived=True)
    submit(owner, battle.url("aftermath"))
    assert Character.objects.get().captor == theirs.domain
