"""Ways in which a secret has reached players, or something open has been kept from them."""

import re
from xml.etree import ElementTree

import pytest
from django.test import Client
from django.urls import reverse

from battles.play import aftermath, steps
from battles.play.survivors import save_survivors
from battles.replay.record import Record
from campaign.models import Army, Character, Domain, Place, Unit
from campaign.roster import changes
from rules.state import Decided
from tests import factories, table
from tests.secrecy.outputs import all_that_players_get
from tests.table import submit, text_of

pytestmark = pytest.mark.usefixtures("pictures_as_text")

SECRET = "Nightjar"


class War:
    """The players' 137 against the referee's 171."""

    def __init__(self, owner, campaign):
        self.owner, self.campaign = owner, campaign
        # Named, since a factory's "Army 1370" would pass for a leak.
        ours = {"name": "Vanguard", "domain__name": "Wend", "domain__players": True}
        self.ours = factories.army_of(campaign, {"Levy": 137}, **ours)
        self.theirs = factories.army_of(
            campaign, {"Levy": 171}, name="Horde", domain__name="Steppe"
        )
        self.table_link = campaign.links.create()
        self.own_link = campaign.links.create(domain=self.ours.domain)

    def fight(self, first=None, second=None, **typed):
        battle = table.begin(self.campaign, first or self.ours, second or self.theirs, **typed)
        battle.update(shared=True)
        return battle

    def edit(self, kind, part, **typed):
        address = reverse("edit", args=[self.campaign.pk, kind, part.pk])
        saved = submit(self.owner, address, typed)
        if "Let them see it" in saved.text:
            saved = table.confirm(self.owner, address, saved)
        assert saved.status_code == 302

    def share(self, battle, **ticks):
        """Tick or clear the boxes whose labels have these words."""
        page = self.owner.get(battle.url("share_battle"))
        data = table.form_data(page)
        for words, ticked in ticks.items():
            labels = table.parsed(page).iter("label")
            box = next(e for e in labels if words in "".join(e.itertext())).find("input")
            name, value = box.get("name"), box.get("value", "on")
            data.setlist(name, [v for v in data.getlist(name) if v != value] + [value] * ticked)
        assert self.owner.post(battle.url("share_battle"), dict(data.lists())).status_code == 302

    def told(self, words=SECRET):
        return any(
            words in text for text in all_that_players_get(self.owner, self.campaign).values()
        )

    def page(self, battle, link=None):
        address = reverse("player_battle", args=[(link or self.own_link).token, battle.slug])
        return text_of(Client().get(address))


@pytest.fixture
def war(owner, campaign):
    return War(owner, campaign)


def finish(battle, typed=None):
    table.rule(battle, Decided(0, "retreat"))
    if battle.status == "open":
        table.resolve(battle)
    return table.post_losses(battle, typed)


def test_an_army_is_not_hidden_by_the_domain_that_it_has_since_joined(war):
    war.edit("armies", war.theirs, name=SECRET)
    war.fight()
    other = factories.Domain(campaign=war.campaign)
    war.edit("armies", war.theirs, domain=other.pk)
    assert war.told()
    war.edit("domains", other, hidden="on")
    assert war.told()
    war.edit("armies", war.theirs, hidden="on")
    assert not war.told()


def test_an_army_stays_hidden_where_it_fought_for_a_hidden_domain(war):
    war.edit("armies", war.theirs, name=SECRET)
    war.fight()
    war.edit("domains", war.theirs.domain, hidden="on")
    war.edit("armies", war.theirs, domain=factories.Domain(campaign=war.campaign).pk)
    assert not war.told()


@pytest.mark.parametrize("renamed", [False, True])
def test_a_place_is_hidden_under_each_of_its_names(war, renamed):
    lord = factories.Domain(campaign=war.campaign)
    lair = Place.objects.create(campaign=war.campaign, name=SECRET, domain=lord, defence=2)
    battle = war.fight(site=lair.pk, defender=0)
    submit(war.owner, battle.url("ruling", "change"), {"drop-0": "on"})
    assert war.told()
    if renamed:
        war.edit("places", lair, name="Owl")
        submit(war.owner, war.fight(site=lair.pk, defender=0).url("words"), {"place": "By the Owl"})
        war.edit("places", lair, name="Crow")
        submit(war.owner, war.fight(site=lair.pk, defender=0).url("words"), {"place": "A field"})
    war.edit("places", lair, hidden="on")
    rematch = table.form_data(war.owner.get(battle.url("rematch")))
    war.owner.post(reverse("set_up", args=[war.campaign.pk]), dict(rematch.lists()))
    type(battle).objects.update(shared=True)
    assert not any(map(war.told, (SECRET, "Owl", "Crow")))
    assert war.told("A field") == renamed
    assert "Defences no longer counted" in war.page(battle)


def test_a_character_is_hidden_with_an_army_that_was_not_there(war):
    reserve = factories.Army(campaign=war.campaign)
    factories.Character(army=reserve, name=SECRET)
    war.fight(b_characters=SECRET)
    assert war.told()
    war.edit("armies", reserve, hidden="on")
    assert not war.told()


def test_a_typed_captive_is_hidden_from_the_roster(war):
    battle = war.fight(b_characters=f"{SECRET} 3")
    captured = {f"fate-{Record(battle).state.sides[1].characters[0].key}": "captured"}
    finish(battle, captured)
    assert war.told()
    war.edit("characters", Character.objects.get(), hidden="on")
    assert not war.told()
    aftermath.take_back(battle, battle.revision)
    table.post_losses(battle, captured)
    assert not war.told()
    assert list(Character.objects.values_list("status", "archived")) == [("captive", False)]


def test_saved_survivors_are_hidden_from_the_roster(war):
    battle = finish(war.fight(second="90 archers", b_name=SECRET))
    save_survivors(battle, 1, "The Remnant", "")
    assert war.told()
    war.edit("armies", Army.objects.get(name="The Remnant"), hidden="on")
    assert not war.told()
    assert not war.told("archers")


def test_a_unit_is_hidden_after_it_is_transferred(war):
    unit = factories.unit_of(war.ours, 5, name=SECRET)
    battle = finish(war.fight())
    for _ in range(2):
        changes.transfer(unit, factories.Army(campaign=war.campaign))
        unit = Unit.objects.latest("pk")
    assert SECRET in war.page(battle)
    table.in_grid(war.owner, unit, hidden="on")
    assert not war.told()


def test_a_zone_can_be_unrevealed_renamed_and_hidden_afterwards(war):
    battle = war.fight(system="attrition", layout="siege", party=0)

    def lay(typed):
        submit(war.owner, battle.url("ruling", "zones"), typed)
        battle.refresh_from_db()

    lay({"name-7": SECRET, "revealed-7": "on"})
    assert f"{SECRET} came into view" in war.page(battle)
    lay({"revealed-7": None})
    assert not war.told()
    steps.move(battle, battle.revision, "z2")
    lay({"name-7": "Tower", "revealed-7": "on", "name-2": "Rampart"})
    assert not war.told()
    assert not war.told("The wall")
    assert "Tower came into view" in war.page(battle)
    finish(battle)
    war.share(battle, Tower=False)
    assert war.told("Rampart")
    war.share(battle, Tower=True, Rampart=True)
    assert not any(map(war.told, ("Tower", "Rampart", "came into view")))


def figures(war, battle, *links):
    pages = [war.page(battle, link) for link in links]
    return [[n for n in ("137", "113", "171") if re.search(rf"\b{n} levy", page)] for page in pages]


def test_one_players_figures_reach_another_only_by_name(war):
    links = war.own_link, war.campaign.links.create(domain=war.theirs.domain), war.table_link
    battle, ours, theirs = war.fight(), war.ours.domain, war.theirs.domain
    submit(
        war.owner, battle.url("share_battle"), {"enemy_figures": "exact", "players_side": "second"}
    )
    assert figures(war, battle, *links) == [["137"], ["171"], []]
    war.share(battle, **{f"of {ours} to {theirs}": True})
    assert figures(war, battle, *links) == [["137"], ["137", "171"], []]
    assert (
        "137"
        not in Client().get(links[1].get_absolute_url() + "feed.xml").text.split("<content")[1]
    )
    war.share(battle, **{f"of {theirs} to everyone": True, f"of {ours} to {theirs}": False})
    assert figures(war, battle, *links) == [["137", "171"], ["171"], ["171"]]


def test_the_tables_link_has_no_players_roster_once_there_is_a_rival(war):
    battle = war.fight(a_troops="113 levy")
    battle.update(enemy_figures="exact")
    assert figures(war, battle, war.table_link) == [["137", "113", "171"]]
    rival = war.campaign.links.create(domain=factories.Domain(campaign=war.campaign))
    seen = figures(war, battle, war.own_link, rival, war.table_link)
    assert seen == [["137", "113", "171"], ["171"], ["171"]]


def test_allied_players_keep_their_figures_from_each_other(war):
    ally = factories.army_of(war.campaign, {"Levy": 113}, domain__players=True)
    battle, link = war.fight([war.ours, ally]), war.campaign.links.create(domain=ally.domain)
    assert figures(war, battle, war.own_link, link, war.table_link) == [["137"], ["113"], []]
    assert "about 100 levy" in war.page(battle)


def test_a_side_with_a_hidden_unit_still_shows_its_dice_and_manpower(war):
    factories.unit_of(war.ours, 40, hidden=True)
    battle = war.fight(system="attrition", party="none")
    table.turn(battle, 77, 5, 10, 6)
    assert "77 + 137 = 214" in war.page(battle)
    assert "lost 5, leaving 132." in war.page(battle)


def test_sums_that_would_not_come_out_are_left_unsaid(war):
    factories.unit_of(war.ours, 400, hidden=True)
    pitched, siege = war.fight(), war.fight(system="attrition", party="none")
    table.turn(siege, 50, 5, 50, 6)
    type(siege).objects.update(enemy_figures="exact")
    assert "The dice stood at 6:1." in war.page(pitched)
    assert "÷" not in war.page(pitched)
    assert "50 + 137" not in war.page(siege)


def test_a_wholly_hidden_side_has_no_figures(war):
    battle = finish(war.fight())
    battle.update(enemy_figures="exact")
    war.edit("armies", war.theirs, hidden="on")
    assert "137 levy unknown" in war.page(battle)
    assert "of 0" not in war.page(battle)


def test_only_public_words_move_the_feeds_date(war):
    def updated():
        feed = Client().get(war.table_link.get_absolute_url() + "feed.xml").content
        return ElementTree.fromstring(feed).findtext("{*}updated")

    battle = war.fight()
    battle.update(changed=battle.changed.replace(year=2020))
    submit(war.owner, battle.url("words"), {"note": SECRET})
    assert updated().startswith("2020")
    submit(war.owner, battle.url("words"), {"closing": "So it ended."})
    assert not updated().startswith("2020")


def test_what_a_battle_was_told_to_show_outlasts_an_edit(war):
    war.edit("armies", war.theirs, name=SECRET, hidden="on")
    battle = war.fight()
    war.share(battle, **{SECRET: False})
    war.edit("armies", war.theirs, morale=9)
    assert SECRET in war.page(battle)
    assert "about 150 levy" in war.page(battle)
    war.share(battle, **{SECRET: True})
    war.edit("armies", war.theirs, hidden=None)
    assert SECRET in war.page(battle)


def test_an_army_can_be_shown_without_its_hidden_domain(war):
    Domain.objects.filter(pk=war.theirs.domain_id).update(name=SECRET, hidden=True, colour="plum")
    battle = war.fight()
    war.share(battle, **{war.theirs.name: False})
    assert war.theirs.name in war.page(battle)
    assert not any(map(war.told, (SECRET, "plum")))


@pytest.mark.parametrize(("commander", "shown"), [("Edda", False), ("Eddard Longshanks", True)])
def test_a_commander_is_blanked_only_if_they_are_the_hidden_character(war, commander, shown):
    factories.Character(army=war.ours, name="edda", hidden=True)
    war.edit("armies", war.ours, commander=commander)
    assert war.told(commander) == shown


def rematch_of(war, battle):
    page = table.form_data(war.owner.get(battle.url("rematch")))
    war.owner.post(reverse("set_up", args=[war.campaign.pk]), dict(page.lists()))
    again = type(battle).objects.latest("pk")
    again.update(shared=True)
    assert again != battle
    return again


def test_a_rematch_hides_an_army_that_was_hidden_with_its_old_domain(war):
    war.edit("armies", war.theirs, name=SECRET)
    battle = war.fight()
    war.edit("domains", war.theirs.domain, hidden="on")
    war.edit("armies", war.theirs, domain=factories.Domain(campaign=war.campaign).pk)
    assert SECRET not in war.page(rematch_of(war, battle))


def test_a_rematch_hides_a_zone_and_a_place_that_has_been_renamed(war):
    owl = Place.objects.create(
        campaign=war.campaign, name="Owl", domain=factories.Domain(campaign=war.campaign), defence=1
    )
    typed = {"system": "attrition", "layout": "siege", "party": 0, "place": "Below the Owl"}
    battle = war.fight(site=owl.pk, defender=1, **typed)
    war.share(battle, **{"Siege lines": True})
    war.edit("places", owl, name="Crow")
    war.edit("places", owl, hidden="on")
    assert not re.search("Siege lines|Below", war.page(rematch_of(war, battle)))


def test_a_rivals_character_keeps_their_dodge_on_any_side(war):
    rival = factories.Army(campaign=war.campaign, domain__players=True)
    factories.Character(army=rival, name="Guest", dodge=13)
    text = war.page(war.fight(a_characters="Guest"))
    assert ("Guest" in text, "137 levy" in text, "Dodge 13" in text) == (True, True, False)


def test_a_domains_link_has_all_that_the_tables_has(war):
    assert figures(war, war.fight("113 levy", a_players="on"), war.own_link) == [["113"]]


def test_a_hidden_reinforcement_that_was_undone_can_come_openly(war):
    battle, ally = war.fight(), factories.army_of(war.campaign, {"Archers": 9})
    submit(war.owner, battle.url("ruling", "reinforce"), {"a-armies": ally.pk, "hidden": "on"})
    battle.refresh_from_db()
    steps.undo(battle, battle.revision)
    submit(war.owner, battle.url("ruling", "reinforce"), {"a-armies": ally.pk})
    assert "gained 9 archers" in war.page(battle)
