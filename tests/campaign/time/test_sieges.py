"""Allies, stand-offs and sieges."""

import pytest
from django.core.exceptions import ValidationError

from battles.play import steps
from battles.replay.record import Record
from battles.setup.plan import ChosenForce, ChosenUnit
from campaign import ledger, links
from campaign.ledger.strength import unit_count
from campaign.models import Army, Place
from campaign.places import sieges
from campaign.roster import purses
from rules.state import Decided
from tests import table
from tests.campaign.test_taking_back import take_back, take_back_with
from tests.campaign.time import war
from tests.campaign.time.war import address, home, host, send, where
from tests.secrecy.scenes import put, read
from tests.sheets import bring_in, downloaded
from tests.table import form_data, submit, text_of, wait


class War:
    """The Horde stands at the Keep, which the Guard holds. Its ally is three days off."""

    def __init__(self, client, campaign):
        war.settle(campaign, day=1, period_days=7)
        self.client, self.campaign = client, campaign
        self.guard = host(campaign, "Guard")
        self.keep = war.place(campaign, "Keep", domain=self.guard.domain, defence=2, income=90)
        self.horde, self.ally = host(campaign, "Horde", "Steppe"), host(campaign, "Ally", "Vale")
        send(self.guard, "Keep")
        send(self.horde, "Keep", 2)
        purses.pay(self.guard.domain, 10)
        submit(client, address("allies", self.guard.domain), {"allies": self.ally.domain_id})
        wait(campaign, 2)

    def besiege(self, **typed):
        assert submit(self.client, address("besiege", self.keep), typed).status_code == 302

    def relieve(self):
        send(self.ally, "Keep", 3)
        wait(self.campaign, 3)

    def set_up(self):
        return self.client.get(address("battle_at", self.keep), follow=True)


@pytest.fixture
def siege(owner, campaign):
    return War(owner, campaign)


def sides(page):
    data = form_data(page)
    return [[Army.objects.get(pk=pk).name for pk in data.getlist(f"{s}-armies")] for s in "ab"]


def test_allies_meet_without_being_offered_a_fight(owner, campaign, siege):
    send(siege.horde, "Steppe")
    send(siege.ally, "Keep", 3)
    page = text_of(war.preview(owner, campaign, 5))
    assert "Guard and Ally meet at Keep, as allies Stop there" in page
    assert "fight" not in page
    wait(campaign, 5)
    assert "stand-off" not in home(owner, campaign)


def test_two_allies_of_the_holder_can_fight_there_but_not_besiege_it(owner, campaign, siege):
    assert "Besiege" in home(owner, campaign)
    both = [siege.ally.domain_id, siege.horde.domain_id]
    submit(owner, address("allies", siege.guard.domain), {"allies": both})
    siege.relieve()
    page = home(owner, campaign)
    assert ("A stand-off at Keep" in page, "Besiege" in page) == (True, False)


def test_peace_is_not_redone_under_a_siege_that_it_never_ended(owner, campaign, siege):
    siege.besiege()
    lifted = ledger.reverse(campaign.postings.latest("pk"))
    submit(owner, address("allies", siege.horde.domain), {"allies": siege.guard.domain_id})
    broken = ledger.reverse(campaign.postings.latest("pk"))
    ledger.reverse(lifted)
    with pytest.raises(ValidationError, match="Horde would then besiege its own side at Keep"):
        ledger.reverse(broken)


def test_a_siege_is_not_resumed_by_an_army_that_has_since_changed_sides(owner, campaign, siege):
    siege.besiege()
    send(siege.horde, "Steppe")
    leaving = campaign.postings.latest("pk")
    war.edit(owner, "armies", siege.horde, domain=siege.guard.domain_id)
    take_back_with(owner, leaving, "passes from")
    horde = Army.objects.get(pk=siege.horde.pk)
    assert (horde.siege, horde.domain) == (3, siege.horde.domain)


def test_a_siege_is_not_resumed_across_a_peace_that_would_have_ended_it(owner, campaign, siege):
    siege.besiege()
    send(siege.horde, "Steppe")
    leaving = campaign.postings.latest("pk")
    submit(owner, address("allies", siege.horde.domain), {"allies": siege.guard.domain_id})
    peace = campaign.postings.latest("pk")
    war.edit(owner, "places", siege.keep, domain=host(campaign, "Bandits").domain_id)
    take_back_with(owner, leaving, "allies")
    peace.refresh_from_db()
    assert (Army.objects.get(pk=siege.horde.pk).siege, peace.stands) == (3, False)


def test_a_siege_is_not_resumed_across_a_surrender_to_somebody_else(owner, campaign, siege):
    siege.besiege()
    send(siege.horde, "Steppe")
    leaving = campaign.postings.latest("pk")
    bandits = host(campaign, "Bandits", "Keep")
    sieges.besiege(siege.keep, True, bandits.domain_id)
    sieges.surrender(siege.keep, bandits.domain_id)
    take_back_with(owner, leaving, "Keep surrendered")
    assert Place.objects.get(pk=siege.keep.pk).domain == siege.guard.domain


def test_an_alliance_can_be_taken_back(owner, campaign, siege):
    domain = siege.ally.domain
    assert "Allied with" in text_of(owner.get(domain.get_absolute_url()))
    take_back(owner, campaign.postings.get(kind="alliance"))
    assert "Allied with" not in text_of(owner.get(domain.get_absolute_url()))
    assert "are no longer allies" in text_of(owner.get(address("domain_history", domain)))


def test_allies_take_one_side_and_a_third_party_is_asked_about(campaign, siege):
    siege.relieve()
    host(campaign, "Bandits", "Keep")
    page = siege.set_up()
    assert [sorted(side) for side in sides(page)] == [["Horde"], ["Ally", "Guard"]]
    assert "allied with neither side or with both: Bandits" in text_of(page)


def test_two_of_the_holders_allies_may_be_foes(owner, campaign, siege):
    both = [siege.ally.domain_id, siege.horde.domain_id]
    submit(owner, address("allies", siege.guard.domain), {"allies": both})
    siege.relieve()
    page = siege.set_up()
    assert sides(page) == [["Ally"], ["Horde"]]
    assert "with both: Guard" in text_of(page)
    assert "could besiege it" in text_of(submit(owner, address("besiege", siege.keep)))


class TestWhoBesieges:
    def besiegers(self):
        return set(Army.objects.exclude(siege=None).values_list("name", flat=True))

    def test_the_army_that_was_told_to(self, owner, campaign, siege):
        send(siege.guard, "Vale")
        host(campaign, "Bandits", "Keep")
        links = table.parsed(owner.get(address("march", siege.horde))).iter("a")
        (at,) = [link.get("href") for link in links if link.text == "Besiege"]
        action = list(table.parsed(owner.get(at)).iter("form"))[-1].get("action")
        submit(owner, action)
        assert self.besiegers() == {"Horde"}

    def test_not_one_that_is_passing_through(self, campaign, siege):
        send(host(campaign, "Scouts", "Keep", domain=siege.horde.domain), "Vale", 3)
        siege.besiege()
        assert self.besiegers() == {"Horde"}

    def test_one_with_no_heads_can_still_march_away(self, owner, campaign, siege):
        siege.besiege()
        table.in_grid(owner, siege.horde.units.get(), heads="0")
        assert "The siege of Keep Horde, against Guard" in home(owner, campaign)


class TestWalls:
    def strength(self, battle):
        side = Record(battle).state.sides[1]
        walls = side.modifiers[0].amount if side.modifiers else 1
        return [unit.multiplier * walls for unit in side.units]

    def test_only_those_inside_have_them(self, owner, campaign, siege):
        siege.relieve()
        battle = table.begin(campaign, siege.horde, [siege.guard, siege.ally], place="Keep")
        assert sorted(self.strength(battle)) == [1, 2]
        rematch = form_data(owner.get(battle.url("rematch")))
        owner.post(f"{campaign.get_absolute_url()}battles/new/", dict(rematch.lists()))
        again = campaign.battles.latest("pk")
        assert (again != battle, sorted(self.strength(again))) == (True, [1, 2])

    def test_a_rematch_keeps_a_units_own_multiplier(self, owner, campaign, siege):
        siege.relieve()
        own = {f"b_times-{siege.ally.units.get().pk}": 3}
        battle = table.begin(campaign, siege.horde, [siege.guard, siege.ally], place="Keep", **own)
        put(siege.keep, defence=4)
        rematch = form_data(owner.get(battle.url("rematch")))
        owner.post(f"{campaign.get_absolute_url()}battles/new/", dict(rematch.lists()))
        assert sorted(self.strength(campaign.battles.latest("pk"))) == [3, 4]

    def test_a_besieger_has_none_against_a_third_party(self, owner, campaign, siege):
        send(siege.guard, "Vale")
        siege.besiege()
        bandits = host(campaign, "Bandits", "Hills")
        send(bandits, "Keep", 2)
        wait(campaign, 2)
        assert sides(siege.set_up()) == [["Horde"], ["Bandits"]]
        assert self.strength(table.begin(campaign, bandits, siege.horde, place="Keep")) == [1]

    def test_the_owners_army_has_them_though_it_takes_no_side(self, owner, campaign, siege):
        both = [siege.ally.domain_id, siege.horde.domain_id]
        submit(owner, address("allies", siege.guard.domain), {"allies": both})
        siege.relieve()
        battle = table.begin(campaign, siege.ally, [siege.guard, siege.horde], place="Keep")
        assert self.strength(battle) == [2, 2]

    def test_one_inside_that_joins_the_battle_has_them(self, campaign, siege):
        watch = host(campaign, "Watch", "Keep", domain=siege.guard.domain)
        siege.relieve()
        battle = table.begin(campaign, siege.horde, [siege.guard, siege.ally], place="Keep")
        self.reinforce(battle, watch)
        assert sorted(self.strength(battle)) == [1, 2, 2]

    def reinforce(self, battle, army):
        army = Army.objects.get(pk=army.pk)
        force = ChosenForce([ChosenUnit.whole(unit_count(army.units.get()), "value")], [army])
        steps.reinforce(battle, battle.revision, 1, force)

    def test_a_relief_alone_has_none(self, campaign, siege):
        siege.relieve()
        assert self.strength(table.begin(campaign, siege.horde, siege.ally, place="Keep")) == [1]

    def test_nor_has_one_that_comes_during_the_battle(self, campaign, siege):
        battle = table.begin(campaign, siege.horde, siege.guard, place="Keep")
        self.reinforce(battle, siege.ally)
        assert self.strength(battle) == [2, 1]


def test_each_beaten_army_has_its_own_retreat(campaign, siege):
    siege.relieve()
    battle = table.begin(campaign, siege.horde, [siege.guard, siege.ally], place="Keep")
    table.rule(battle, Decided(0, "retreat"))
    table.resolve(battle)
    filled = table.aftermath_data(battle)
    (blank,) = [box for box in ("ends-1", "ends-1-1") if not filled[box]]
    table.post_losses(battle, {blank: "Hills", blank.replace("ends", "days"): 5})
    assert (where(siege.guard), where(siege.ally)) == (("Keep", "Hills", 11), ("Keep", "Vale", 9))


def test_beating_a_relief_does_not_take_the_place(owner, campaign, siege):
    siege.besiege()
    relief = host(campaign, "Relief", "Vale", domain=siege.guard.domain)
    send(relief, "Keep", 3)
    wait(campaign, 3)
    battle = table.begin(campaign, siege.horde, relief, place="Keep")
    table.rule(battle, Decided(0, "retreat"))
    table.resolve(battle)
    table.post_losses(battle)
    assert "The siege of Keep 3 days Horde, against Guard." in home(owner, campaign)


def test_a_stand_off_stays_on_the_home_page(owner, campaign, siege):
    wait(campaign, 131)
    assert "A stand-off at Keep 131 days Horde, against Guard. Fight" in home(owner, campaign)
    assert sides(siege.set_up()) == [["Horde"], ["Guard"]]
    send(siege.horde, "Steppe", 2)
    assert "stand-off" not in home(owner, campaign)


@pytest.mark.parametrize(("blockade", "income"), [("True", 0), (None, 180)])
def test_a_siege_stops_the_income_and_falls_due_each_week(owner, campaign, siege, blockade, income):
    siege.besiege(blockade=blockade)
    page = war.preview(owner, campaign, 15)
    weeks = [line for line in war.lines(page) if "siege" in line]
    assert weeks == [f"The siege of Keep has lasted {n}" for n in ("1 week", "2 weeks")]
    war.confirm(owner, page)
    assert war.purse(siege.guard.domain) == 10 + income
    assert "The siege of Keep 15 days" in home(owner, campaign)


def test_both_sides_war_rooms_tell_of_it_and_no_other(campaign, siege):
    siege.besiege()
    wait(campaign, 4)
    everyone = siege.guard, siege.horde, siege.ally
    for army in everyone:
        links.make(campaign, army.domain)
    said = "Keep has been besieged by Horde since Day 3. 4 days"
    assert [said in read(army, "domain") for army in everyone] == [True, True, False]
    assert "Horde laid siege to Keep" in read(siege.horde, "history")
    put(siege.horde, hidden=(siege.horde.domain.key,))
    assert "besieged" not in read(siege.guard, "domain")


def test_a_siege_rests_on_who_held_the_place(owner, campaign, siege):
    war.edit(owner, "places", siege.keep, domain=siege.ally.domain_id)
    handover = campaign.postings.latest("pk")
    siege.besiege()
    take_back_with(owner, handover, "laid siege to Keep")
    assert "A stand-off at Keep" in home(owner, campaign)


def test_an_import_that_takes_an_army_to_the_places_side_ends_its_siege(owner, campaign, siege):
    siege.besiege()
    text = downloaded(owner, campaign).read().decode()
    bring_in(
        owner, campaign, text.replace(f"{siege.horde.domain},Horde", f"{siege.ally.domain},Horde")
    )
    horde = Army.objects.get(name="Horde")
    assert (horde.domain, horde.place, horde.siege) == (siege.ally.domain, siege.keep, None)


class TestItsEnd:
    def press(self, siege, ending):
        siege.besiege()
        page = war.preview(siege.client, siege.campaign, 30)
        page = war.confirm(siege.client, page, {"stop": f"0 and {ending}"})
        assert war.today(siege.campaign) == 10
        return page

    def is_over(self, siege):
        return "The siege of" not in home(siege.client, siege.campaign)

    def test_by_surrender(self, owner, campaign, siege):
        submit(owner, self.press(siege, "surrender").request["PATH_INFO"])
        assert Place.objects.get(name="Keep").domain == siege.horde.domain
        assert self.is_over(siege)
        take_back(owner, campaign.postings.latest("pk"))
        assert "The siege of Keep 7 days" in home(owner, campaign)

    @pytest.mark.parametrize("by", ["peace", "handover", "defection"])
    def test_when_the_place_is_no_longer_a_foes(self, owner, campaign, siege, by):
        siege.besiege()
        if by == "peace":
            submit(owner, address("allies", siege.horde.domain), {"allies": siege.guard.domain_id})
        elif by == "defection":
            war.edit(owner, "armies", siege.horde, domain=siege.ally.domain_id)
        else:
            war.edit(owner, "places", siege.keep, domain=siege.horde.domain_id)
        assert "Besieging" not in home(owner, campaign)
        history = text_of(owner.get(f"{campaign.get_absolute_url()}history/"))
        assert "Horde ended its siege of Keep" in history
        assert "and marched" not in history.lower()
        take_back(owner, campaign.postings.latest("pk"))
        assert not self.is_over(siege)

    def test_by_marching_away(self, owner, siege):
        submit(owner, self.press(siege, "leave").request["PATH_INFO"], {"road": "Steppe"})
        assert (self.is_over(siege), where(siege.horde)) == (True, ("Keep", "Steppe", 12))

    @pytest.mark.parametrize("victor", [0, 1])
    def test_by_an_assault(self, campaign, siege, victor):
        assert sides(self.press(siege, "fight")) == [["Horde"], ["Guard"]]
        battle = table.begin(campaign, siege.horde, siege.guard, place="Keep")
        table.rule(battle, Decided(victor, "retreat"))
        table.resolve(battle)
        table.post_losses(battle)
        assert self.is_over(siege)
        assert not Army.objects.exclude(siege=None).exists()
