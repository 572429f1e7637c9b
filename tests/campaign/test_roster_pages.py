from fractions import Fraction

import pytest
from django.urls import reverse

from campaign import ledger
from campaign.ledger import strength
from campaign.models import Army, Captives, Character, Entry, UnitType
from campaign.roster import changes
from tests import factories
from tests.table import archive, form_data, grid_of, heads, submit, text_of


@pytest.fixture
def army(campaign):
    return factories.army_of(campaign, {"Medium infantry": 34, "Archers": 12})


def at(name, campaign, *args):
    return reverse(name, args=[campaign.pk, *args])


def test_an_army_is_added_with_a_new_domain_and_a_unit(owner, campaign):
    submit(owner, at("add", campaign, "armies"), {"name": "Host", "new_domain": "Fens"})
    army, archers = Army.objects.get(domain__name="Fens"), UnitType.objects.get(name="Archers")
    submit(owner, at("edit", campaign, "types", archers.pk), {"wage": "2.5"})
    form = grid_of(owner.get(army.get_absolute_url()))
    for _ in range(2):
        owner.post(army.get_absolute_url(), form | {"type-new0": "Archers", "heads-new0": "1,200"})
    for page in (army, army.domain):
        text = text_of(owner.get(page.get_absolute_url()))
        assert "Heads1,200 Combat value7,200" in text
        assert "Wages, gp a month3,000" in text


def test_the_unit_type_form_does_the_mount_and_hit_dice_sum(owner, campaign):
    typed = {"name": "Wolf riders", "value": "4", "mounted": "on", "hit_dice": "3", "worth": "1/3"}
    submit(owner, at("add", campaign, "types"), typed)
    kind = UnitType.objects.get(name="Wolf riders")
    assert (kind.value, kind.worth) == (16, Fraction(1, 3))


def test_a_split_is_in_the_history_and_can_be_taken_back(owner, campaign, army):
    unit, typed = army.units.earliest("pk"), {"heads": 10, "name": "Vanguard", "reason": "Harvest"}
    submit(owner, at("change_unit", campaign, unit.pk, "split"), typed)
    assert heads(army) == [24, 12, 10]
    for page in (unit.get_absolute_url(), at("domain_history", campaign, army.domain_id)):
        assert "Harvest" in text_of(owner.get(page))
    submit(owner, at("take_back_posting", campaign, campaign.postings.latest("pk").pk))
    assert heads(army) == [34, 12]


def test_a_transfer_conserves_heads_and_stays_in_the_campaign(owner, campaign, army):
    address = at("change_unit", campaign, army.units.earliest("pk").pk, "transfer")
    foreign = factories.Army(campaign=factories.campaign_of(factories.Referee()))
    assert "Select a valid choice" in text_of(submit(owner, address, {"army": foreign.pk}))
    ally = factories.Army(campaign=campaign)
    submit(owner, address, {"army": ally.pk, "heads": 14})
    assert (heads(army), heads(ally)) == ([20, 12], [14])


def test_an_archived_unit_comes_back_whole(owner, campaign, army):
    unit = army.units.earliest("pk")
    archive(owner, "units", unit)
    assert heads(army) == [12]
    archive(owner, "units", unit, "restore")
    assert heads(army) == [34, 12]


@pytest.mark.parametrize(("kind", "home"), [("ransom", 37), ("escape", 37), ("perish", 34)])
def test_captives_go_home_unless_they_die(owner, campaign, army, kind, home):
    captor = factories.Domain(campaign=campaign, name="Raiders")
    band = Captives.objects.create(
        campaign=campaign, type="Medium infantry", unit=army.units.earliest("pk"), captor=captor
    )
    ledger.post(campaign, "battle", [Entry(captives=band, heads=5)])
    assert "Held by Raiders 5 medium infantry" in text_of(owner.get(at("captives", campaign)))
    address = at("free_captives", campaign, band.pk)
    assert "Fewer captives" in text_of(submit(owner, address, {"kind": kind, "heads": 6}))
    submit(owner, address, {"kind": kind, "heads": 3})
    assert (heads(army)[0], strength.captives_held(campaign).get().heads) == (home, 2)


def test_captives_whom_players_cannot_see_are_marked(owner, campaign, army):
    unit = army.units.earliest("pk")
    band = Captives.objects.create(campaign=campaign, type="Medium infantry", unit=unit)
    ledger.post(campaign, "battle", [Entry(captives=band, heads=5)])
    factories.Character(army=army, status="captive")

    def marked():
        return text_of(owner.get(at("captives", campaign))).count("Hidden")

    assert marked() == 0
    army.units.update(hidden=True)
    assert marked() == 1
    Army.objects.update(hidden=True)
    assert marked() == 2


def test_an_old_edit_form_does_not_bring_back_the_dead(owner, campaign, army):
    hero = factories.Character(army=army, status="captive")
    address = at("edit", campaign, "characters", hero.pk)
    form = form_data(owner.get(address)).dict()
    changes.free_character(hero, "perish")
    owner.post(address, form | {"name": "Osric"})
    assert list(Character.objects.values_list("name", "status")) == [("Osric", "dead")]


def test_changes_belong_to_the_current_session(owner, campaign, army):
    for world_date in ("Thaw", "Seedtime"):
        submit(owner, at("add", campaign, "sessions"), {"world_date": world_date})
    session = factories.change(army.units.first(), "recruit", 1).session
    assert (session.number, session.world_date) == (2, "Seedtime")


def test_long_lists_page_and_filter(owner, campaign):
    domain = factories.Domain(campaign=campaign)
    for number in range(30):
        factories.Army(campaign=campaign, domain=domain, name=f"Host {number:02}")
    address = at("armies", campaign)
    assert "Host 29" not in owner.get(address).text
    assert "Host 29" in owner.get(address, {"page": 2}).text
    assert owner.get(address, {"q": "host 1"}).text.count("Host 1") == 10
