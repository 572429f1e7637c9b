"""Correct the losses: only the difference is posted, on the battle's day."""

import pytest
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from battles.replay.record import Record
from battles.secrecy.audience import REFEREE
from battles.secrecy.captives import redact_captives
from battles.secrecy.redaction import redact
from campaign import ledger
from campaign.ledger.strength import captives_held
from campaign.ledger.wounded import batches
from campaign.models import Army, Character, Entry, Place, UnitType
from campaign.roster import changes, purses
from tests import factories, table
from tests.battles.test_aftermath import box, decided, take_back
from tests.battles.test_what_follows import valued
from tests.campaign.time import war
from tests.table import HTMX, form_data, parsed, submit, text_of


@pytest.fixture
def red(campaign):
    war.settle(campaign, day=100, recovery_days=5)
    army = war.host(campaign, "Red", "Ash")
    war.place(campaign, "Wolfden", domain=army.domain, defence=1)
    war.send(army, "Wolfden")
    factories.Character(army=army, name="Osric", dodge=9)
    purses.pay(army.domain, 1000)
    return army


@pytest.fixture
def blue(campaign, red):
    army = war.host(campaign, "Blue", "Elm")
    purses.pay(army.domain, 1000)
    return army


@pytest.fixture
def third(campaign):
    return factories.Domain(campaign=campaign, name="Third")


@pytest.fixture
def battle(red, blue):
    """Red loses 24, of whom 10 are wounded, and 6 captives, Osric, the fort and 50 in plunder."""
    battle = decided(red, blue, place="Wolfden")
    typed = {box(battle, "wounded"): 10, box(battle, "captured"): 6, "days-0": 13, "plunder": 50}
    return table.post_losses(battle, typed)


def correct(client, battle, **typed):
    """`lost_1` is that box of the second side's first unit, and `fate` the first character's."""
    boxes = {}
    for name, value in typed.items():
        kind, _, side = name.partition("_")
        if kind in ("lost", "wounded", "captured", "fled"):
            boxes[box(battle, kind, int(side or 0))] = value
        elif kind == "fate":
            boxes[f"fate-{Record(battle).state.sides[0].characters[0].key}"] = value
        else:
            boxes[f"{kind}-{side}" if side.isdecimal() else name] = value
    page = submit(client, battle.url("correct_losses"), boxes, follow=True)
    battle.refresh_from_db()
    return page


def corrected(client, battle, **typed):
    assert "The losses are corrected." in text_of(correct(client, battle, **typed))


def refused(page):
    """The names of the boxes that are marked."""
    return [each.get("name") for each in parsed(page).iter() if each.get("aria-invalid")]


def state(campaign):
    return war.state(campaign) | {
        "bands": [(band.heads, band.captor_id) for band in captives_held(campaign)],
        "characters": list(
            Character.objects.filter(archived=False).values_list("status", "captor")
        ),
        "places": list(Place.objects.order_by("pk").values_list("domain")),
    }


def waiting(army):
    return batches(army.campaign)[army.units.get().pk]


def test_one_figure_a_week_later_changes_nothing_else(owner, campaign, red, battle):
    table.wait(campaign, 7)
    changes.free_character(Character.objects.get(), "ransom")
    before = state(campaign)
    assert "Correct the losses" in text_of(owner.get(battle.url("report")))
    corrected(owner, battle, lost=20)
    assert (war.numbers(red), war.where(red)) == ([(84, 0)], ("Wolfden", "Ash", 113))
    assert state(campaign) | {"units": 0} == before | {"units": 0}
    last = campaign.postings.latest("pk")
    assert (str(last), last.day, last.battle) == ("Losses corrected", 100, battle.slug)
    assert list(last.entries.values_list("heads", "wounded")) == [(4, 0)]
    assert not campaign.postings.exclude(reverses=None).exists()
    assert form_data(owner.get(battle.url("correct_losses")))[box(battle, "lost")] == "20"
    assert redact(Record(battle), REFEREE).losses[0].lost[0].heads == 20


def test_a_correction_that_changes_nothing_says_so(owner, campaign, battle):
    table.wait(campaign, 20)
    postings, revision = campaign.postings.count(), battle.revision
    assert "That would change nothing" in text_of(correct(owner, battle))
    assert (campaign.postings.count(), battle.revision) == (postings, revision)


def test_what_only_the_report_tells_needs_no_posting(owner, campaign, battle):
    postings = campaign.postings.count()
    corrected(owner, battle, fled=3)
    assert campaign.postings.count() == postings
    assert next(iter(Record(battle).final().losses.values())).fled == 3


def test_it_is_posted_once_and_a_stale_form_undoes_nothing(owner, red, blue, battle):
    address = battle.url("correct_losses")
    first, second = (form_data(owner.get(address)).dict() for _ in range(2))
    for said in ("are corrected", "saved already"):
        assert said in text_of(owner.post(address, first | {box(battle, "lost"): 20}, follow=True))
    stale = owner.post(address, second | {box(battle, "lost", 1): 2})
    assert "has moved on" in text_of(stale)
    assert (war.numbers(red), war.numbers(blue)) == ([(74, 10)], [(92, 0)])
    owner.post(address, form_data(stale).dict())
    assert (war.numbers(red), war.numbers(blue)) == ([(74, 10)], [(98, 0)])


def test_only_posted_losses_are_corrected(owner, red, battle):
    form = form_data(owner.get(battle.url("correct_losses"))).dict() | {box(battle, "lost"): 20}
    take_back(owner, battle)
    assert "had moved on" in text_of(owner.post(battle.url("correct_losses"), form, follow=True))
    assert war.numbers(red) == [(100, 0)]


@pytest.mark.parametrize(
    ("days", "steps", "numbers"),
    [
        (0, [4], (70, 4)),
        (0, [14], (70, 14)),
        (7, [4], (74, 0)),
        (7, [14], (80, 4)),
        (7, [4, 10], (80, 0)),
        (7, [4, 2, 12], (80, 2)),
    ],
)
def test_the_wounded_who_have_recovered_come_off_the_fit(
    owner, campaign, red, battle, days, steps, numbers
):
    if days:
        table.wait(campaign, days)
    for wounded in steps:
        typed = {box(battle, "wounded"): wounded}
        sums = text_of(submit(owner, battle.url("correct_losses"), typed, headers=HTMX))
        corrected(owner, battle, wounded=wounded)
    assert war.numbers(red) == [numbers]
    assert str(numbers[0]) in sums


def test_those_who_died_of_their_wounds_do_not_die_twice(owner, campaign, red, battle):
    ledger.post(campaign, "succumb", [Entry(unit=red.units.get(), wounded=-10)])
    corrected(owner, battle, wounded=4)
    assert war.numbers(red) == [(70, 0)]


def test_only_this_battles_wounded_are_corrected(owner, campaign, red, battle):
    ledger.post(campaign, "correct", [Entry(unit=red.units.get(), wounded=3, due=102)])
    corrected(owner, battle, wounded=8)
    assert waiting(red) == [(102, 3), (105, 8)]
    corrected(owner, battle, recovery_days=30)
    assert waiting(red) == [(102, 3), (130, 8)]
    corrected(owner, battle, recovery_days="", wounded=9)
    assert waiting(red) == [(102, 3), (105, 9)]


def test_a_correction_follows_a_unit_that_has_merged(owner, red, battle):
    unit = red.units.get()
    changes.merge(unit, factories.unit_of(red, 5, "Levy"))
    corrected(owner, battle, lost=20, wounded=3)
    assert war.numbers(red) == [(79, 3)]


def test_losses_that_the_roster_cannot_bear_are_refused(owner, red, battle):
    factories.change(red.units.get(), "desert", 68)
    page = correct(owner, battle, lost=30)
    assert "The roster has only 2 heads now" in text_of(page)
    assert (refused(page), war.numbers(red)) == ([box(battle, "lost")], [(2, 10)])


@pytest.mark.parametrize("typed", [3, ""])
def test_captives_who_have_gone_were_taken(owner, campaign, red, battle, typed):
    changes.free_captives(captives_held(campaign).get(), "ransom", 4, red.units.get())
    before, page = state(campaign), correct(owner, battle, captured=typed)
    assert "4 are no longer held" in text_of(page)
    assert (refused(page), state(campaign)) == ([box(battle, "captured")], before)
    corrected(owner, battle, captured=5)
    assert (war.numbers(red), captives_held(campaign).get().heads) == ([(75, 10)], 1)


def test_another_captor_gets_those_who_are_still_held(owner, campaign, blue, third, battle):
    changes.free_captives(captives_held(campaign).get(), "release", 4, None)
    corrected(owner, battle, captor_0=third.pk, captured=7)
    assert state(campaign)["bands"] == [(3, third.pk)]
    assert state(campaign)["characters"] == [("captive", third.pk)]
    assert form_data(owner.get(battle.url("correct_losses")))["captor-0"] == str(third.pk)
    changes.free_character(Character.objects.get(), "ransom")
    corrected(owner, battle, captor_0=blue.domain_id)
    assert state(campaign)["bands"] == [(3, blue.domain_id)]
    assert state(campaign)["characters"] == [("free", None)]


def test_a_fate_is_corrected_unless_another_has_followed(owner, campaign, blue, battle):
    for fate, now in (("dead", "dead"), ("escaped", "free"), ("captured", "captive")):
        corrected(owner, battle, fate=fate)
        assert Character.objects.get().status == now
    changes.free_character(Character.objects.get(), "ransom")
    page = correct(owner, battle, fate="dead")
    assert "Osric has gone free since" in text_of(page)
    assert (len(refused(page)), Character.objects.get().status) == (1, "free")


def test_a_typed_character_is_listed_only_while_a_captive(owner, campaign):
    battle = decided("100 levy", war.host(campaign, "Blue"), campaign, a_characters="Edda 15")
    table.post_losses(battle)
    for fate, listed in (("captured", 1), ("escaped", 0), ("captured", 1), ("dead", 0)):
        corrected(owner, battle, fate=fate)
        assert [status for status, _ in state(campaign)["characters"]] == ["captive"] * listed


def test_who_holds_the_place_is_corrected_in_the_report_too(owner, red, blue, third, battle):
    for taker, holder, told in (
        (third.pk, third, "changed hands"),
        ("", red.domain, None),
        (blue.domain_id, blue.domain, "fell"),
    ):
        corrected(owner, battle, taker=taker)
        stakes = redact(Record(battle), REFEREE).stakes
        assert (Place.objects.get(name="Wolfden").domain, stakes and stakes[1]) == (holder, told)


def test_a_place_that_has_passed_on_stays(owner, campaign, third, battle):
    fort = Place.objects.get(name="Wolfden")
    ledger.post(campaign, "revise", ledger.changes_to(fort, domain_id=third.pk))
    page = correct(owner, battle, taker="")
    assert ("has changed hands since" in text_of(page), refused(page)) == (True, ["taker"])
    corrected(owner, battle, lost=20)
    assert Place.objects.get(name="Wolfden").domain == third


@pytest.mark.parametrize(("plunder", "moved"), [(80, 80), (20, 20), ("", 0)])
def test_plunder_is_corrected_by_the_difference(owner, red, blue, battle, plunder, moved):
    corrected(owner, battle, plunder=plunder)
    assert (war.purse(red.domain), war.purse(blue.domain)) == (1000 - moved, 1000 + moved)


@pytest.mark.parametrize(
    ("days", "typed", "where"),
    [
        (7, {"days_0": 10}, ("Wolfden", "Ash", 110)),
        (7, {"days_0": 5}, "Ash"),
        (7, {"ends_0": "Oak"}, ("Wolfden", "Oak", 113)),
        (7, {"ends_0": "", "days_0": ""}, "Wolfden"),
        (14, {"days_0": 20}, ("Wolfden", "Ash", 120)),
    ],
)
def test_a_retreat_still_counts_from_the_battle(owner, campaign, red, battle, days, typed, where):
    table.wait(campaign, days)
    corrected(owner, battle, **typed)
    assert war.where(red) == where
    form = form_data(owner.get(battle.url("correct_losses")))
    assert all(form[name.replace("_", "-")] == str(value) for name, value in typed.items())


def test_an_army_that_has_marched_on_is_not_recalled(owner, campaign, blue, battle):
    war.send(blue, "Oak", 3)
    page = correct(owner, battle, ends_1="Elm")
    assert ("Blue has had other orders since" in text_of(page), refused(page)) == (True, ["ends-1"])
    corrected(owner, battle, lost_1=2)
    assert war.where(blue) == ("Wolfden", "Oak", 103)


def test_saved_survivors_follow(owner, campaign):
    battle = decided("50 archers, 10 levy", "25 levy", campaign, a_characters="Edda 1")
    second = box(battle, "lost", unit=1)
    table.post_losses(battle, {second: 10})
    submit(owner, battle.url("survivors", 0), {"name": "Remnant"})
    army = Army.objects.get()
    assert (war.numbers(army), army.characters.count()) == ([(38, 0)], 0)
    corrected(owner, battle, lost=20, wounded=5, lost_1=9, fate="escaped", **{second: 4})
    assert (war.numbers(army), army.characters.get().name) == ([(30, 5), (6, 0)], "Edda")
    corrected(owner, battle, **{second: 5})
    assert war.numbers(army) == [(30, 5), (5, 0)]
    take_back(owner, battle)
    assert not Character.objects.filter(archived=False).exists()
    submit(owner, battle.url("aftermath"))
    assert (war.numbers(army), Character.objects.get().archived) == ([(30, 5), (5, 0)], False)


def test_no_type_is_made_up_for_those_found_alive(owner, campaign):
    battle = decided("50 archers, 10 wyverns", "25 levy", campaign, **valued("wyverns"))
    second, types = box(battle, "lost", unit=1), UnitType.objects.count()
    table.post_losses(battle, {second: 10})
    submit(owner, battle.url("survivors", 0), {"name": "Remnant"})
    assert "Add it under Unit types first" in text_of(correct(owner, battle, **{second: 4}))
    assert UnitType.objects.count() == types


def test_taking_back_takes_the_corrections_and_offers_them_again(owner, campaign, red, blue, third):
    battle = decided(red, blue, place="Wolfden")
    before = state(campaign)
    table.post_losses(battle, {box(battle, "captured"): 6, "days-0": 13})
    corrected(owner, battle, lost=30, wounded=2, captor_0=third.pk, taker=third.pk, days_0=4)
    corrected(owner, battle, plunder=5, captured=2)
    after, last = state(campaign), campaign.postings.latest("pk")
    address = reverse("take_back_posting", args=[campaign.pk, last.pk])
    history = owner.get(reverse("history", args=[campaign.pk]))
    assert "Losses corrected" in text_of(history)
    assert (address in history.text, owner.post(address).status_code) == (False, 404)
    take_back(owner, battle)
    assert state(campaign) == before
    submit(owner, battle.url("aftermath"))
    assert state(campaign) == after


def test_a_hidden_units_correction_stays_hidden(owner, referee, campaign):
    red, blue = war.host(campaign, "Red"), war.host(campaign, "Blue")
    factories.unit_of(red, 50, "Archers")
    battle = decided(red, blue)
    secret, seen = box(battle, "captured"), box(battle, "captured", unit=1)
    battle.update(overrides={secret.removeprefix("captured-"): True})
    table.post_losses(battle, {seen: 3})
    changed = battle.changed
    corrected(owner, battle, captured=7)
    assert battle.changed == changed
    for each in (campaign, restore(write(campaign), referee)):
        captor = Army.objects.get(campaign=each, name="Blue").domain
        assert [held[:2] for held in redact_captives(captor)[1]] == [("Archers", 3)]
    corrected(owner, battle, **{seen: 0})
    assert (battle.changed > changed, redact_captives(blue.domain)[1]) == (True, [])


def test_losses_and_their_correction_are_taken_back_as_one(owner, battle, red):
    """The correction alone could not be: it gave back heads that have since gone."""
    key = Record(battle).state.sides[0].units[0].key
    submit(owner, battle.url("correct_losses"), {f"lost-{key}": 10})
    factories.change(red.units.get(), "desert", table.heads(red)[0])
    battle.refresh_from_db()
    table.take_back_losses(battle)
    assert table.heads(red) == [16]


def test_a_refused_redo_asks_only_for_what_history_can_do(owner, campaign, battle):
    undone = ledger.reverse(table.wait(campaign, 7))
    table.take_back_losses(battle)
    page = text_of(owner.get(reverse("take_back_posting", args=[campaign.pk, undone.pk])))
    assert ("Make the change anew" in page, "Redo that first" in page) == (True, False)


def test_taking_back_with_later_changes_shows_the_corrections_and_says_what_was_done(
    owner, campaign, battle
):
    corrected(owner, battle, lost_1=3)
    table.wait(campaign, 7)
    asked = owner.post(battle.url("take_back"), {"revision": battle.revision}, follow=True)
    own, later = text_of(asked).split("A later change rests on it")
    assert ("Losses corrected" in own, "+5 levy Blue" in own) == (True, True)
    assert "Time passed" in later
    landed = submit(owner, asked.redirect_chain[-1][0], follow=True)
    assert "What rested on it is taken back, and is in History." in text_of(landed)
    assert landed.redirect_chain == [(battle.url("aftermath"), 302)]
