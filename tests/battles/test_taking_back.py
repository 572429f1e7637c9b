"""Take back, change one thing and post again: only that thing changes."""

import pytest
from django.urls import reverse

from battles.play import steps
from battles.replay.record import Record
from campaign.ledger import strength
from campaign.models import Army, Character, Place
from campaign.roster import changes
from rules.state import Noted, PercentSet
from tests import factories, table
from tests.battles.test_aftermath import box, decided, ours, take_back, theirs  # noqa: F401
from tests.table import archive, form_data, heads, submit, text_of


@pytest.fixture
def armies(ours, theirs):  # noqa: F811
    return ours, theirs


def standing(campaign):
    return {
        "units": [(u.heads, u.wounded) for u in strength.unit_counts(campaign=campaign)],
        "bands": [(band.heads, band.captor_id) for band in strength.captives_held(campaign)],
        "characters": list(
            Character.objects.order_by("pk").values_list("status", "captor", "archived")
        ),
        "places": list(Place.objects.values_list("domain")),
        "armies": list(Army.objects.order_by("pk").values_list("name", "archived")),
    }


@pytest.fixture
def posted(owner, campaign, armies):
    """With a choice of the referee's in every box, and then taken back."""
    third = factories.Domain(campaign=campaign)
    mote = Place.objects.create(campaign=campaign, name="Mote", domain=armies[0].domain, defence=1)
    battle = decided(*armies, site=mote.pk, b_troops="25 levy")
    typed = {"captor-0": third.pk, "taker": third.pk, "share-0": 50, box(battle, "lost"): 10}
    typed |= {box(battle, "captured"): 4, box(battle, "lost", 1): 6, box(battle, "wounded", 1): 1}
    submit(owner, battle.url("aftermath"), typed)
    submit(owner, battle.url("survivors", 1), {"name": "Remnant"})
    was = standing(campaign)
    take_back(owner, battle)
    battle.refresh_from_db()
    return battle, was


def test_a_note_changes_nothing(owner, campaign, posted):
    battle, was = posted
    assert Army.objects.get(name="Remnant").archived
    table.rule(battle, Noted(), note="Rain.")
    submit(owner, battle.url("aftermath"))
    assert standing(campaign) == was


def test_a_corrected_save_changes_one_fate(owner, campaign, posted):
    battle, was = posted
    steps.correct(battle, battle.revision, Record(battle).state.sides[0].characters[0].key, "1")
    submit(owner, battle.url("aftermath"))
    assert standing(campaign) == was | {"characters": [("free", None, False)]}


def test_the_share_of_wounded_can_be_corrected(owner, campaign, posted):
    battle, was = posted
    submit(owner, battle.url("aftermath"), {"share-0": 100})
    assert standing(campaign) == was | {"units": [(20, 10), (9, 3), *was["units"][2:]]}


def test_a_new_percentage_changes_that_sides_losses(owner, campaign, posted):
    battle, was = posted
    table.rule(battle, PercentSet(0, 50))
    submit(owner, battle.url("aftermath"))
    assert standing(campaign) == was | {"units": [(13, 9), (6, 3), *was["units"][2:]]}


def test_undoing_the_ending_and_fighting_on_keeps_what_still_fits(owner, posted):
    battle, _ = posted
    for _ in range(3):
        steps.undo(battle, battle.revision)
    assert owner.get(battle.url("report")).status_code == 200
    table.resolve(battle)
    assert form_data(owner.get(battle.url("aftermath")))["share-0"] == "50"


def test_survivors_never_join_another_army_unasked(owner, campaign):
    for _ in range(2):
        battle = table.post_losses(decided("50 archers", "25 levy", campaign))
        submit(owner, battle.url("survivors", 0))
    first, second = Army.objects.order_by("pk")
    assert (heads(first), heads(second), second.name) == ([38], [38], "The attackers (2)")
    assert "choose it below" in text_of(
        submit(owner, battle.url("survivors", 1), {"name": first.name})
    )
    submit(owner, battle.url("survivors", 1), {"army": first.pk})
    take_back(owner, battle)
    assert (list(Army.objects.filter(archived=False)), heads(first)) == ([first], [38])


@pytest.mark.parametrize("kind", ["split", "transfer", "merge"])
def test_heads_with_unposted_losses_cannot_be_moved(owner, campaign, armies, kind):
    unit, other = armies[0].units.earliest("pk"), factories.unit_of(armies[0], 5)
    battle = decided(*armies, title="The <Ford>")
    address = reverse("change_unit", args=[campaign.pk, unit.pk, kind])
    typed = {"heads": 3, "army": armies[1].pk, "into": other.pk}
    link = f'<a href="{battle.get_absolute_url()}">The &lt;Ford&gt;</a> are not posted'
    assert link in submit(owner, address, typed).text
    assert "are not posted" in archive(owner, "armies", armies[0])
    assert heads(armies[0]) == [34, 12, 5]
    table.post_losses(battle)
    assert submit(owner, address, typed).status_code == 302


def test_losses_follow_a_unit_that_moved_after_they_were_posted(owner, campaign, armies):
    battle, ally = table.post_losses(decided(*armies)), factories.Army(campaign=campaign)
    changes.transfer(armies[0].units.earliest("pk"), ally)
    take_back(owner, battle)
    assert (heads(armies[0]), heads(ally)) == ([12], [34])
    submit(owner, battle.url("aftermath"), {box(battle, "lost"): 20})
    assert (heads(armies[0]), heads(ally)) == ([9], [14])


@pytest.mark.parametrize(
    ("system", "ending", "lost", "captured"),
    [
        ("12d20", "surrender", "0", "40"),
        ("12d20", "slaughter", "38", ""),
        ("attrition", "capture", "0", "20"),
    ],
)
def test_a_paper_battles_ending_fills_in_its_losses(
    owner, campaign, system, ending, lost, captured
):
    battle = table.begin(campaign, "50 levy", "40 levy", mode="paper", system=system)
    table.answer(battle, {"victor": 0, "ending": ending})
    form = form_data(owner.get(battle.url("aftermath")))
    assert (form[box(battle, "lost", 1)], form[box(battle, "captured", 1)]) == (lost, captured)
