"""What players have not been told of changes nothing that they see."""

from copy import deepcopy

import pytest
from django.urls import reverse

from battles.play.survivors import save_survivors
from battles.replay.record import Record
from battles.upgrades_to_3 import link_sightings, state_who_knows
from campaign.roster import changes
from tests import factories, table
from tests.battles.test_aftermath import box, decided
from tests.campaign.time import war
from tests.secrecy.scenes import SECRET, hide, put, read, side
from tests.table import in_grid, submit, text_of


@pytest.fixture
def cabal(host_of):
    army = host_of("Cabal", linked=False)
    put(army.domain, hidden=True)
    return army


def shared(battle, typed=None):
    battle.update(shared=True)
    return table.post_losses(battle, typed)


def test_a_town_that_a_hidden_domain_takes_stays_on_the_map(campaign, thar, foe, cabal):
    kind = {"media_type": "image/png", "width": 60, "height": 40, "content": b""}
    campaign.pictures.create(role="map", shared=True, **kind)
    war.place(campaign, "Oxford", domain=foe.domain, x=0.5, y=0.5)
    before = read(thar, "map")
    table.post_losses(decided(foe, cabal, place="Oxford"), {"taker": cabal.domain_id})
    assert read(thar, "map") == before
    assert "Oxford" in before


@pytest.mark.parametrize("what", ["army", "unit and captain"])
def test_joining_the_hidden_rewrites_no_report_and_frees_no_captive(owner, thar, foe, cabal, what):
    captain = factories.Character(army=foe, name="Osric")
    battle = decided(foe, thar)
    shared(
        battle,
        {box(battle, "captured"): 5, f"fate-{side(battle, 0).characters[0].key}": "captured"},
    )
    before = read(thar, "battle", battle.slug), read(thar, "domain")
    if what == "army":
        war.edit(owner, "armies", foe, domain=cabal.domain_id)
    else:
        changes.transfer(foe.units.get(), cabal)
        war.edit(owner, "characters", captain, army=cabal.pk)
    assert (read(thar, "battle", battle.slug), read(thar, "domain")) == before
    assert "Osric, of Foe" in before[1]
    assert "5 levy, of Foe" in before[1]


def test_a_recap_is_as_if_a_private_battle_was_never_fought(owner, campaign, thar, foe):
    war.send(thar, "Ash")
    war.send(foe, "Ash")
    in_grid(owner, thar.units.get(), heads="+60")
    with table.rolled_back():
        table.wait(campaign, 7)
        expected = read(campaign, "recap", 1), read(thar, "recap", 1)
    battle = decided(thar, foe, place="Ash")
    typed = {box(battle, "lost"): 33, box(battle, "wounded"): 11, "ends-0": "Elm", "days-0": 2}
    table.post_losses(battle, typed)
    table.wait(campaign, 7)
    assert (read(campaign, "recap", 1), read(thar, "recap", 1)) == expected
    assert "60 levy joined Thar host" in expected[0]
    assert "175 levy" in read(thar, "domain")
    battle.update(shared=True)
    assert "11 wounded came back" in read(campaign, "recap", 1)


@pytest.mark.parametrize("hidden", ["army", "domain", "goal"])
def test_sighted_names_nothing_that_is_hidden_later(owner, campaign, thar, foe, hidden):
    war.send(foe, "Ash")
    war.send(foe, SECRET, 9)
    foe.refresh_from_db()
    submit(owner, f"{reverse('add_sighting', args=[campaign.pk])}?army={foe.pk}")
    assert f"Foe host, on the road to {SECRET}" in read(thar, "sightings")
    put({"army": foe, "domain": foe.domain, "goal": foe.destination}[hidden], hidden=True)
    assert "on the road" not in read(thar, "sightings")
    assert "It is withheld" in text_of(owner.get(reverse("sightings", args=[campaign.pk])))


@pytest.mark.parametrize("hidden", ["place", "army"])
def test_a_battles_line_in_history_hides_what_the_battle_does(campaign, thar, foe, hidden):
    war.send(thar, "Ash")
    battle = shared(decided(foe, thar, place=SECRET))
    assert f"Thar host stood at {SECRET}" in read(thar, "history")
    hide(battle, "site" if hidden == "place" else Record(battle).state.sides[1].armies[0].key)
    assert SECRET not in read(thar, "history")


def test_both_histories_say_that_an_army_changed_sides(owner, thar, agra):
    war.send(thar, "Ash")
    home = thar.domain
    war.edit(owner, "armies", thar, domain=agra.domain_id)
    before = read(home, "history")
    assert "Thar host went over to Agra" in before
    assert "Thar host came over from Thar" in read(agra, "history")
    war.edit(owner, "armies", thar, name=SECRET)
    in_grid(owner, thar.units.get(), name=SECRET)
    assert read(home, "history") == before
    changes.transfer(thar.units.get(), agra)
    assert read(home, "history") == before


def test_a_new_captor_is_no_new_capture(owner, thar, foe, cabal):
    captive = factories.Character(army=thar, status="captive", captor=foe.domain)
    before = read(thar, "history")
    war.edit(owner, "characters", captive, captor=cabal.domain_id)
    assert read(thar, "history") == before


def test_survivors_who_join_a_secret_stay_in_the_report(thar, cabal):
    battle = shared(decided(thar, "90 archers", b_name="The raiders"))
    before = read(thar, "battle", battle.slug)
    save_survivors(battle, 1, SECRET, "Cabal")
    assert read(thar, "battle", battle.slug) == before


def test_a_guest_is_known_as_the_army_that_they_came_from(thar, foe, cabal):
    guest = factories.Character(army=foe, name="Osric")
    battle = shared(decided(thar, "9 levy", b_characters="Osric"))
    put(guest, army=cabal)
    assert "Osric" in read(thar, "battle", battle.slug)
    put(foe, hidden=True)
    assert "Osric" not in read(thar, "battle", battle.slug)


class TestTheUpgrade:
    """The army fought for Foe, and has since joined the hidden Cabal, which also holds the site."""

    FILE = {
        "domains": [{"id": 1, "hidden": False}, {"id": 2, "hidden": True}],
        "armies": [{"id": 1, "hidden": False, "domain": 2, "name": "Van"}],
        "units": [{"id": 1, "hidden": False, "army": 1}],
        "characters": [],
        "places": [{"id": 1, "hidden": False, "domain": 2, "name": "The Lair"}],
        "steps": [],
        "sightings": [{"words": "Van, on the road to the Lair"}, {"words": "Vandals"}],
        "participants": [
            dict.fromkeys(("unit", "army", "domain", "character")) | {"battle": 1, "key": k, k: 1}
            for k in ("unit", "army", "domain")
        ],
    }
    SIDE = {
        "armies": [{"key": "army", "domain": {"key": "domain"}}],
        "units": [{"key": "unit", "army": "army"}],
    }

    @pytest.mark.parametrize(
        ("fought_for", "overrides", "now"),
        [
            (1, {}, {"army": True}),
            (1, {"army": False}, {"army": False}),
            (2, {}, {}),
            (2, {"domain": False}, {"domain": False, "site": False}),
        ],
    )
    def test_a_battle_hides_just_what_it_did(self, fought_for, overrides, now):
        battle = {"id": 1, "site": 1, "overrides": overrides, "setup": {"sides": [self.SIDE]}}
        file = deepcopy(self.FILE) | {"battles": [battle]}
        file["participants"][2]["domain"] = fought_for
        state_who_knows(file)
        assert (battle["overrides"], file["places"][0]["hidden"]) == (now, True)

    def test_words_that_sighted_wrote_are_known_by_their_shape(self):
        link_sightings(file := deepcopy(self.FILE))
        assert [(each["army"], each["goal"]) for each in file["sightings"]] == [
            (1, 1),
            (None, None),
        ]
