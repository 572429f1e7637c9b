import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign import ledger
from campaign.ledger.history import lines_of
from campaign.models import Army, Character, Domain, Place, Unit, UnitType
from tests import factories
from tests.sheets import boxes, bring_in, confirm, downloaded, everything, preview, send
from tests.table import form_data, heads, text_of


@pytest.fixture
def host(campaign):
    units = {"Levy": 34, "Archers": 12}
    return factories.army_of(campaign, units, name="Éowa’s host", domain__name="Wend")


def question(page):
    return re.search(r'name="(ask-\w+)"', page.text)[1]


def test_a_pasted_list_sets_or_adds(owner, campaign, host):
    page = preview(owner, campaign, "41 levy", army=host.pk)
    assert "34 → 41" in text_of(page)
    confirm(owner, page)
    assert heads(host) == [41, 12]
    confirm(owner, send(owner, preview(owner, campaign, "5 levy", army=host.pk), mode="add"))
    assert heads(host) == [41, 12, 5]


def test_names_match_loosely_and_stay_as_they_were(owner, campaign, host):
    factories.unit_of(host, 9, name="Ælf’s Own")
    bring_in(owner, campaign, "Army,Name,Type,Count\nEOWA'S HOST,ælf's own,Heavy infantry,8")
    assert (Army.objects.get().name, heads(host)) == ("Éowa’s host", [34, 12, 8])
    bring_in(owner, campaign, "7 Ælf's own", army=host.pk)
    assert Unit.objects.get(name="Ælf’s Own").type.name == "Heavy infantry"
    assert heads(host) == [34, 12, 7]


def test_absent_units_of_the_armies_named_are_kept_unless_ticked(owner, campaign, host):
    other = factories.army_of(campaign, {"Monster": 1})
    page = preview(owner, campaign, "34 levy", army=host.pk)
    assert "1 absent" in text_of(page)
    assert "That would change nothing" in text_of(send(owner, page, confirm=""))
    confirm(owner, page, drop=[host.units.latest("pk").pk, other.units.get().pk])
    assert (heads(host), heads(other)) == ([34], [1])


def test_what_the_file_lacks_is_left_and_a_secret_needs_a_tick(owner, campaign, host):
    unit = factories.unit_of(host, 9, "Monster", hidden=True, note="Sly", wage=3)
    factories.correct(unit, 9, 4)
    before = everything(campaign)
    blank = preview(owner, campaign, "Type,Count,Hidden,Note,Wage\nMonster,9,,,", army=host.pk)
    assert "This changes nothing" in text_of(blank)
    page = preview(owner, campaign, "Type,Count,Hidden\nMonster,9,no", army=host.pk)
    send(owner, page, confirm="")
    assert everything(campaign) == before
    confirm(owner, page, reveal="on")
    assert not Unit.objects.get(pk=unit.pk).hidden


def test_an_unclear_match_is_asked_about_and_the_answer_outlasts_an_edit(owner, campaign, host):
    second = factories.unit_of(host, 20, "Archers")
    page = preview(owner, campaign, "18 archers", army=host.pk)
    assert "Answer the questions" in text_of(send(owner, page, confirm=""))
    page = send(owner, page, **{question(page): second.pk})
    confirm(owner, send(owner, page, text="30 levy\n17 archers"))
    assert heads(host) == [30, 12, 17]


def test_a_type_choice_outlasts_an_edit_and_is_remembered(owner, campaign):
    page = preview(owner, campaign, "5 thegns", new_army="Host")
    levy = UnitType.objects.get(name="Levy")
    page = send(owner, page, text="2 wyrms\n6 thegns", **{boxes(page, "type-")[0]: levy.pk})
    confirm(owner, page)
    assert heads(Army.objects.get()) == [2, 6]
    assert levy.units.count() == 1
    again = preview(owner, campaign, form_data(page)["text"], new_army="Host")
    assert "This changes nothing." in text_of(again)


def test_other_figures_make_another_type_once(owner, campaign, host):
    text = "Army,Type,Count,CV\nGuard,Archers,5,9"
    bring_in(owner, campaign, text)
    assert UnitType.objects.get(name="Archers").value == 6
    assert "This changes nothing." in text_of(preview(owner, campaign, text))


def test_a_preview_is_refused_once_the_roster_has_changed(owner, campaign, host):
    page = preview(owner, campaign, "41 levy", army=host.pk)
    factories.change(host.units.earliest("pk"), "recruit", 10)
    refused = text_of(send(owner, page, confirm=""))
    assert "Nothing is saved yet" in refused
    assert "44 → 41" in refused
    assert heads(host) == [44, 12]


def test_cells_about_an_army_may_be_on_one_row_but_must_agree(owner, campaign):
    text = "Army,Domain,Type,Count,Commander,Morale\nHost,,Levy,5,,Good\nHost,Wend,Archers,6,Ulf,9"
    page = preview(owner, campaign, text + "\nHost,,Monster,1,Osric,")
    assert "disagree about its commander: “Ulf” and “Osric”" in text_of(page)
    assert "“Good” is not a morale" in text_of(page)
    bring_in(owner, campaign, text)
    army = Army.objects.get()
    assert (army.domain.name, army.commander.name, army.morale) == ("Wend", "Ulf", 9)


def test_wages_may_be_for_whole_units(owner, campaign):
    text = "Type,Count,Upkeep\nLevy,40,60 gp"
    bring_in(owner, campaign, text, wages="unit")
    assert Unit.objects.get().wage == 1.5


@pytest.mark.parametrize(
    ("heading", "cell", "terms"),
    [
        ("Wage", "3 sp", "sp a month"),
        ("Wage (sp)", "3", "sp a month"),
        ("Daily wage", "3", "gp a day"),
        ("Pay per week", "£3 each", "£ a week"),
        ("Upkeep", "3 sp/day", "sp a day"),
    ],
)
def test_the_rate_of_other_wages_is_asked_for_once(owner, campaign, heading, cell, terms):
    rows = f"Levy,4,{cell}\nArchers,2,{cell}\nMonster,1,7 GP a month"
    page = preview(owner, campaign, f"Type,Count,{heading}\n{rows}")
    assert f"What is 1 {terms}, in gp a month?" in text_of(page)
    assert "Give the rate" in text_of(send(owner, page, confirm=""))
    (rate,) = boxes(page, "rate-")
    confirm(owner, page, **{rate: "1/2"})
    assert [unit.wage for unit in Unit.objects.order_by("pk")] == [1.5, 1.5, 7]


def test_an_accent_is_one_however_it_is_typed(owner, referee, campaign):
    for name in ("Host", "Guard"):
        factories.army_of(campaign, {"Levy": 3}, name=name, domain__name=f"{name} of Vale\u0301")
    text = (
        downloaded(owner, campaign).read().decode().replace("Guard of Valé", "Host of Vale\u0301")
    )
    empty = factories.campaign_of(referee)
    bring_in(owner, empty, text)
    assert [each.name for each in Domain.objects.filter(campaign=empty)] == ["Host of Valé"]
    bring_in(owner, campaign, text)
    assert (
        Domain.objects.filter(campaign=campaign).count(),
        len({a.domain_id for a in Army.objects.filter(campaign=campaign)}),
    ) == (2, 1)


@pytest.mark.parametrize(
    ("text", "wage"),
    [("Type,Count,Wounded,Upkeep\nLevy,34,26,120", 2), ("Type,Count,Upkeep\nLevy,34,120", 3)],
    ids=["in the file", "on the roster"],
)
def test_a_whole_units_wage_is_shared_with_its_wounded(owner, campaign, host, text, wage):
    levy = host.units.earliest("pk")
    factories.correct(levy, 34, 6)
    bring_in(owner, campaign, text, army=host.pk, wages="unit")
    levy.refresh_from_db()
    assert levy.wage == wage


def test_an_edited_download_moves_copies_retypes_and_reorders(owner, campaign, host):
    other = factories.army_of(
        campaign, {"Monster": 1}, name="Reserve", domain__name="Fen", morale=3
    )
    levy_key = host.units.earliest("pk").key
    top, levy, archers, monster = downloaded(owner, campaign).read().decode().splitlines()
    copy = levy.replace("Levy,34", "Levy,7")
    rows = [top, archers.replace("Archers", "heavy foot"), copy, levy]
    text = "\n".join([*rows, monster.replace("Reserve", host.name)])
    bring_in(owner, campaign, text)
    assert (heads(host), heads(other)) == ([12, 7, 34, 1], [])
    assert host.units.filter(key=levy_key).get().pk == host.units.earliest("pk").pk
    assert UnitType.objects.get(name="Heavy infantry", value=8).units.count() == 1
    assert Army.objects.get(pk=host.pk).morale == host.morale
    assert Army.objects.get(pk=host.pk).domain == host.domain
    assert "This changes nothing." in text_of(preview(owner, campaign, text))


def test_one_undo_takes_all_of_it_back_and_redo_brings_it_again(owner, campaign, host):
    factories.unit_of(host, 0, "Monster")
    before, postings = everything(campaign), campaign.postings.count()
    page = preview(
        owner,
        campaign,
        "Domain,Army,Type,Count,Commander,Location,Morale,Wage,Notes\n"
        "Fen,Éowa’s host,Levy,41,Éowa,The Ford,9,2,Tired\n"
        "Fen,Éowa’s host,Monster,3,,,,,\n"
        "Fen,Raiders,Wyrms,2,Ulf,The Ford,,,\n"
        "Fen,Raiders,Levy,0,,,,,",
    )
    confirm(owner, send(owner, page, **{question(page): host.pk}), drop_all="on")
    after = everything(campaign)
    assert (heads(host), campaign.postings.count()) == ([41, 3], postings + 1)
    assert (Place.objects.count(), Character.objects.count()) == (1, 2)
    history = str(lines_of([campaign.postings.latest("pk")]))
    for told in ("passes from Wend to Fen", "Ulf leads Raiders", "stood at the Ford"):
        assert told in history
    for expected in (before, after, before):
        ledger.reverse(campaign.postings.latest("pk"))
        assert everything(campaign) == expected


def test_queries_stay_level(owner, referee):
    def queries(armies):
        campaign = factories.campaign_of(referee)
        rows = "".join(f"\nD{n},A{n},Levy,5,C{n},P{n},7" for n in range(armies))
        text = "Domain,Army,Type,Count,Commander,Location,Morale" + rows
        with CaptureQueriesContext(connection) as made:
            bring_in(owner, campaign, text)
            bring_in(owner, campaign, text.replace("5,C", "6,K").replace(",7", ",8"))
            downloaded(owner, campaign)
        return len(made)

    assert queries(3) == queries(18)  # with many more, SQLite needs a second INSERT


def test_what_is_said_of_a_known_type_names_the_unit(owner, campaign):
    text = "12 archers with axes\n30 archers"
    bring_in(owner, campaign, text)
    assert [str(unit) for unit in Unit.objects.order_by("pk")] == ["archers with axes", "Archers"]
    assert "This changes nothing." in text_of(preview(owner, campaign, text))


def test_only_a_change_to_its_own_armies_outdates_a_preview(owner, campaign, host):
    other = factories.army_of(campaign, {"Monster": 1})
    page = preview(owner, campaign, "Army,Type,Count\nÉowa’s host,Levy,41")
    factories.change(host.units.earliest("pk"), "recruit", 2)
    page = send(owner, page, confirm="")
    assert ("36 → 41" in text_of(page), heads(host)) == (True, [36, 12])
    factories.change(other.units.get(), "recruit", 2)
    confirm(owner, page)
    assert (heads(host), heads(other)) == ([41, 12], [3])
