"""Taking back an older change, with later ones kept, and what happens when one rests on it."""

import pytest
from django.urls import reverse

from battles.models import Sighting
from campaign import ledger
from campaign.ledger import history
from campaign.ledger.wounded import batches
from campaign.models import Army, Captives, Character, Domain, Entry, Place, Unit, UnitType
from campaign.roster import changes
from campaign.roster.sheets.plans import NEW
from tests import factories, sheets, table
from tests.campaign.time import war
from tests.table import archive, form_data, heads, in_grid, parsed, submit, text_of

TWO_ARMIES = "Domain,Army,Type,Count\nNorth,Van,Levy,30\nNorth,Rear,Archers,20"


@pytest.fixture
def host(campaign):
    return factories.army_of(campaign, {"Levy": 80}, name="Host")


@pytest.fixture
def ally(host):
    return factories.Army(campaign=host.campaign, domain=host.domain, name="Ally")


@pytest.fixture
def levy(host):
    return host.units.get()


@pytest.fixture
def latest(campaign):
    return lambda: campaign.postings.latest("pk")


def address(posting):
    return reverse("take_back_posting", args=[posting.campaign_id, posting.pk])


def take_back(client, posting):
    """With nothing resting on it."""
    assert "agreed" not in form_data(client.get(address(posting)))
    assert submit(client, address(posting)).status_code == 302


def take_back_with(client, posting, *named):
    """It is refused alone, and then goes with those that the page names."""
    before, page = posting.campaign.postings.count(), text_of(client.get(address(posting)))
    assert [words for words in named if words not in page] == []
    assert "rests on this" in text_of(submit(client, address(posting), {"agreed": None}))
    assert posting.campaign.postings.count() == before
    assert submit(client, address(posting)).status_code == 302


def move(client, unit, army):
    in_grid(client, unit, {"do": "move", "to": army.pk}, tick="on")
    unit.refresh_from_db()


def live(model):
    return list(model.objects.filter(archived=False).order_by("pk").values_list("name", flat=True))


def test_a_correction_follows_a_unit_that_has_moved(owner, host, ally, levy, latest):
    in_grid(owner, levy, heads="-10")
    slip = latest()
    move(owner, levy, ally)
    take_back(owner, slip)
    assert (heads(host), heads(ally), Unit.objects.count()) == ([], [80], 1)


def test_a_correction_follows_a_unit_into_a_merger_and_out_again(owner, host, levy, latest):
    other = factories.unit_of(host, 5, "Levy")
    in_grid(owner, levy, heads="-10")
    slip, merger = latest(), changes.merge(levy, other)
    take_back(owner, slip)
    assert heads(host) == [85]
    take_back(owner, merger)
    assert heads(host) == [80, 5]


def test_merged_wounded_keep_their_days(owner, campaign, host, levy):
    war.settle(campaign, day=1)
    other = factories.unit_of(host, 5, "Levy")
    first = factories.correct(levy, 80, 4, due=20)
    factories.correct(other, 5, 2, due=10)
    factories.correct(levy, 80, 7, due=30)
    changes.merge(levy, other)
    assert batches(campaign)[other.pk] == [(10, 2), (20, 4), (30, 3)]
    take_back(owner, first)
    assert batches(campaign)[other.pk] == [(10, 2), (30, 3)]


def test_taking_a_move_back_keeps_all_that_was_done_to_the_unit(owner, host, ally, levy, latest):
    move(owner, levy, ally)
    moved = latest()
    in_grid(owner, levy, name="Eel-men", hidden="on", wage="3", heads="+5")
    take_back(owner, moved)
    levy.refresh_from_db()
    assert (levy.army, levy.name, levy.hidden, levy.wage) == (host, "Eel-men", True, 3)
    assert (heads(host), heads(ally)) == ([85], [])


def test_a_rename_is_taken_back_after_a_move(owner, ally, levy, latest):
    in_grid(owner, levy, name="Eel-men")
    renamed = latest()
    move(owner, levy, ally)
    take_back(owner, renamed)
    assert ally.units.get().name == ""


def test_a_field_goes_back_to_the_last_value_that_stands(owner, levy, latest):
    renames = []
    for name in ("Second", "Third"):
        in_grid(owner, levy, name=name)
        renames.append(latest())
    take_back(owner, renames[0])
    assert Unit.objects.get().name == "Third"
    take_back(owner, renames[1])
    assert Unit.objects.get().name == ""
    take_back(owner, renames[0].reversal)
    assert Unit.objects.get().name == "Second"


def test_captives_go_home_though_some_of_their_unit_went_over(campaign, host, levy):
    enemy = factories.Army(campaign=campaign)
    band = Captives.objects.create(campaign=campaign, type="Levy", unit=levy, captor=enemy.domain)
    ledger.post(campaign, "battle", [Entry(unit=levy, heads=-9), Entry(captives=band, heads=9)])
    changes.transfer(levy, enemy, 5)
    assert changes.usual_home(band) == levy
    factories.change(levy, "desert", 66)
    ledger.post(campaign, "revise", ledger.changes_to(levy, archived=True))
    assert changes.usual_home(band) == host


def test_a_loss_that_needs_the_recruits_rests_on_them(owner, host, levy):
    recruits = factories.change(levy, "recruit", 20)
    factories.change(levy, "desert", 90, "Harvest")
    factories.change(levy, "recruit", 50)
    take_back_with(owner, recruits, "Harvest", "Take both back")
    assert heads(host) == [130]


def test_agreeing_to_one_list_is_not_agreeing_to_another(owner, host, levy):
    recruits = factories.change(levy, "recruit", 20)
    factories.change(levy, "desert", 90)
    seen = form_data(owner.get(address(recruits))).dict()
    ledger.reverse(levy.entries.get(heads=-90).posting)
    factories.change(levy, "desert", 95, "Plague")
    assert "Plague" in text_of(owner.post(address(recruits), seen))
    assert heads(host) == [5]


def test_a_redo_names_what_it_rests_on(owner, host, levy):
    recruits = factories.change(levy, "recruit", 20, "Muster day")
    loss = factories.change(levy, "desert", 90)
    take_back_with(owner, recruits)
    refusal = text_of(owner.post(address(loss.reversal)))
    assert "Muster day”, which is taken back. Redo that first" in refusal
    take_back(owner, recruits.reversal)
    assert heads(host) == [10]


class TestTime:
    @pytest.fixture
    def week(self, campaign, host):
        war.settle(campaign, day=1)
        war.send(host, "Ash")
        return table.wait(campaign, 7)

    def test_a_battle_rests_on_it(self, owner, campaign, host, week):
        enemy = factories.army_of(campaign, {"Levy": 10})
        fort = war.place(campaign, "Fort", domain=enemy.domain)
        battle = table.begin(campaign, host, enemy, site=fort.pk, title="The Storming")
        table.resolve(battle)
        table.post_losses(battle, {"taker": host.domain_id})
        assert "The Storming" in war.take_time_back(owner, campaign)
        assert war.today(campaign) == 8
        take_back_with(owner, week, "The Storming", "Fort passes")
        battle.refresh_from_db()
        assert (battle.archived, battle.status, battle.day) == (True, "decided", 1)
        assert (Place.objects.get(name="Fort").domain, heads(host)) == (enemy.domain, [80])

    def test_a_sighting_rests_on_it(self, owner, campaign, week):
        for day, words in ((1, "Smoke"), (8, "Riders")):
            campaign.sightings.create(day=day, words=words)
        take_back_with(owner, week, "Riders")
        assert ([s.words for s in Sighting.objects.all()], war.today(campaign)) == (["Smoke"], 1)

    def test_a_march_rests_on_it(self, owner, campaign, host, week):
        war.send(host, "Birch", 3)
        take_back_with(owner, week, "Host marched from Ash to Birch", "Take both back")
        assert (war.where(host), war.today(campaign)) == ("Ash", 1)

    def test_it_does_not_stay_at_the_head_of_history(self, owner, campaign, levy, week):
        take_back(owner, week)
        recruits = factories.change(levy, "recruit", 5)
        assert history.latest_first(campaign.postings.all())[0] == recruits
        take_back(owner, week.reversal)
        week.refresh_from_db()
        assert week.day == 8

    def test_other_changes_get_the_day_that_they_would_have_had(self, owner, campaign, levy, week):
        recruits = factories.change(levy, "recruit", 1)
        take_back(owner, week)
        recruits.refresh_from_db()
        assert (recruits.day, heads(levy.army)) == (1, [81])
        take_back(owner, week.reversal)
        recruits.refresh_from_db()
        assert recruits.day == 8


def test_restoring_an_army_of_an_undone_import_brings_only_that(owner, campaign, latest):
    sheets.bring_in(owner, campaign, TWO_ARMIES)
    imported = latest()
    take_back(owner, imported)
    assert live(Army) == live(Domain) == []
    van = Army.objects.get(name="Van")
    archive(owner, "armies", van, "restore")
    assert (live(Army), live(Domain), heads(van)) == (["Van"], ["North"], [30])
    assert submit(owner, address(imported.reversal)).status_code == 302
    assert (live(Army), heads(van)) == (["Van", "Rear"], [30])


def test_restoring_an_army_of_an_archived_domain_brings_only_that(owner, host, ally):
    archive(owner, "domains", host.domain)
    archive(owner, "armies", host, "restore")
    assert (live(Army), live(Domain), heads(host)) == (["Host"], [host.domain.name], [80])


@pytest.mark.parametrize("kind", ["units", "armies", "domains"])
def test_a_restore_that_was_taken_back_can_be_made_again(owner, host, levy, latest, kind):
    part = {"units": levy, "armies": host, "domains": host.domain}[kind]
    archive(owner, kind, part)
    archive(owner, kind, part, "restore")
    take_back(owner, latest())
    assert heads(host) == []
    archive(owner, kind, part, "restore")
    assert heads(host) == [80]


def test_what_an_import_made_is_still_hidden_when_it_is_imported_again(owner, campaign, latest):
    sheet = "Domain,Army,Type,Count,Commander\nNorth,Van,Levy,30,Osric\nSouth,Rear,Archers,20,Ulf"
    sheets.bring_in(owner, campaign, sheet)
    imported = latest()
    war.edit(owner, "domains", Domain.objects.get(name="South"), hidden="on")
    war.edit(owner, "armies", Army.objects.get(name="Van"), hidden="on")
    war.edit(owner, "characters", Character.objects.get(name="Ulf"), hidden="on")
    in_grid(owner, Unit.objects.get(army__name="Rear"), hidden="on")
    take_back(owner, imported)
    sheets.bring_in(owner, campaign, sheet)
    hidden = [
        [str(each) for each in model.objects.filter(archived=False, hidden=True)]
        for model in (Domain, Army, Character, Unit)
    ]
    assert hidden == [["South"], ["Van"], ["Ulf"], ["Archers"]]


def test_an_edit_rests_on_the_import_that_made_the_army(owner, campaign, latest):
    sheets.bring_in(owner, campaign, TWO_ARMIES)
    imported, van = latest(), Army.objects.get(name="Van")
    war.edit(owner, "armies", van, morale=11)
    take_back_with(owner, imported, "morale 7 → 11")
    take_back(owner, imported.reversal)
    assert list(Army.objects.filter(archived=False, morale=11)) == [van]


def test_hiding_outlasts_an_import_that_is_taken_back_and_made_again(owner, campaign, levy, latest):
    sheet = "Army,Type,Count\nHost,Levy,90"
    sheets.bring_in(owner, campaign, sheet)
    imported = latest()
    in_grid(owner, levy, hidden="on")
    take_back(owner, imported)
    sheets.bring_in(owner, campaign, sheet)
    assert (Unit.objects.get().hidden, heads(levy.army)) == (True, [90])


def test_troops_do_not_go_back_into_an_archived_army_unasked(owner, host, ally, levy):
    moved = changes.transfer(levy, ally)
    archive(owner, "armies", host)
    take_back_with(owner, moved, "Archived")
    assert (live(Army), heads(host)) == (["Host", "Ally"], [80])


def test_a_name_that_another_has_taken_since_is_in_the_way(owner, campaign, host, ally, latest):
    war.edit(owner, "armies", host, name="Old Host")
    renamed = latest()
    war.edit(owner, "armies", ally, name="Host")
    take_back_with(owner, renamed, "Ally")
    assert live(Army) == ["Host", "Ally"]


def test_a_restored_unit_gives_up_an_id_that_an_import_has_used(owner, campaign, levy):
    file = sheets.downloaded(owner, campaign)
    archive(owner, "units", levy)
    page = sheets.preview(owner, campaign, file=file)
    (again,) = parsed(page).iterfind(f".//input[@type='radio'][@value='{NEW}']")
    sheets.confirm(owner, sheets.send(owner, page, **{again.get("name"): NEW}))
    archive(owner, "units", levy, "restore")
    first, second = Unit.objects.filter(archived=False).order_by("pk")
    assert first.key != second.key == levy.key


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("armies", {"name": "New Host", "morale": 9, "commander": "Osric"}),
        ("types", {"value": "7", "wage": "1/2"}),
        ("domains", {"name": "North", "colour": "crimson", "purse": "on"}),
        ("places", {"defence": "2", "income": "50000", "hidden": "on"}),
        ("characters", {"dodge": 3, "status": "dead", "army": ""}),
    ],
)
def test_an_edit_in_a_panel_is_one_posting(owner, campaign, host, kind, typed):
    part = {
        "armies": host,
        "types": UnitType.objects.get(name="Levy"),
        "domains": host.domain,
        "places": war.place(campaign, "Ash"),
        "characters": factories.Character(army=host),
    }[kind]
    before, made = sheets.everything(campaign), campaign.postings.count()
    assert war.edit(owner, kind, part, **typed).status_code == 302
    assert sheets.everything(campaign) != before
    assert campaign.postings.count() == made + 1
    take_back(owner, campaign.postings.latest("pk"))
    assert sheets.everything(campaign) == before


def test_a_commander_leads_one_army_and_serves_in_it(owner, campaign, host, ally, latest):
    war.edit(owner, "armies", host, commander="Osric")
    sheets.bring_in(owner, campaign, "Army,Type,Count,Commander\nAlly,Levy,5,Osric")
    osric = Character.objects.get()
    assert (list(Army.objects.filter(commander=osric)), osric.army) == ([ally], ally)
    take_back(owner, latest())
    osric.refresh_from_db()
    assert (list(Army.objects.filter(commander=osric)), osric.army) == ([host], host)
