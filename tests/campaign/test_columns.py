"""A campaign's own columns, through the pages."""

import re

import pytest
from django.urls import reverse

from campaign import ledger
from campaign.fields.own import MAX_COLUMNS
from campaign.ledger.strength import unit_count
from campaign.models import Army, Captives, Column, Entry, Place, Unit, UnitType
from campaign.roster import archiving, changes, grid
from tests import factories, table
from tests.campaign.test_own_cells import fill
from tests.campaign.test_taking_back import take_back, take_back_with
from tests.campaign.time import war
from tests.campaign.time.test_stores import Host
from tests.table import form_data, in_grid, submit, text_of


@pytest.fixture
def host(campaign):
    return Host(campaign)


def page(client, name, campaign, *more):
    return text_of(client.get(reverse(name, args=[campaign.pk, *more])))


def add(client, campaign, part, **typed):
    return submit(client, reverse("add", args=[campaign.pk, "columns"]) + f"?part={part}", typed)


def edit(client, kind, part, typed):
    return submit(client, reverse("edit", args=[part.campaign_id, kind, part.pk]), typed)


def last(campaign):
    return campaign.postings.latest("pk")


def test_a_column_is_added_set_and_told_of(owner, campaign, host):
    add(owner, campaign, "army", name="Fodder", falls="5", players="on")
    fodder = Column.objects.get(name="Fodder", part="army", numeric=True, falls=5)
    said = "Players now see Fodder in their war room, for their own armies."
    assert said in page(owner, "columns", campaign)
    edit(owner, "columns", fodder, {"falls": "", "falls_by": host.eats.key})
    assert "Falls each day by Eats." in page(owner, "columns", campaign)
    told = page(owner, "history", campaign)
    lines = "Fodder added as a column", "no longer falls by 5 a day", "Fodder: falls by Eats a day"
    assert [line for line in lines if line not in told] == []


@pytest.mark.parametrize(
    ("name", "refusal"),
    [("food", "Another column has"), ("Éats", "Another column has"), ("wage", "have a heading")],
)
def test_a_name_that_a_sheet_could_not_tell_apart_is_refused(owner, campaign, host, name, refusal):
    assert refusal in text_of(add(owner, campaign, "unit", name=name))
    assert Column.objects.count() == 2


def test_a_heading_that_is_put_away_is_free(owner, campaign):
    war.settle(campaign, systems=["other"])
    add(owner, campaign, "unit", name="Morale")
    assert Column.objects.get().name == "Morale"


def test_no_way_leads_past_the_limit(owner, campaign):
    old = factories.column(campaign, "Old")
    archiving.archive(old)
    archival = last(campaign)
    for n in range(MAX_COLUMNS):
        factories.column(campaign, f"Column {n}")
    answers = (
        add(owner, campaign, "army", name="More"),
        edit(owner, "columns", old, {"restore": ""}),
        owner.get(reverse("take_back_posting", args=[campaign.pk, archival.pk]), follow=True),
    )
    assert all("at most 30 columns" in text_of(each) for each in answers)
    assert Column.objects.filter(archived=False).count() == MAX_COLUMNS


def test_archiving_one_that_counts_says_so_first(owner, campaign, host):
    war.settle(campaign, strength=host.eats.key)
    asked = edit(owner, "columns", host.eats, {"archive": ""})
    assert "Food falls by it each day." in text_of(asked)
    assert "the campaign’s strength" in text_of(asked)
    assert not Column.objects.filter(archived=True)
    token = re.search(r'name="confirmed"\s+value="(\w+)"', asked.text)[1]
    edit(owner, "columns", host.eats, {"archive": "", "confirmed": token})
    table.wait(campaign, 2)
    assert host.left() == "1,000"
    edit(owner, "columns", host.eats, {"restore": ""})
    table.wait(campaign, 2)
    assert host.left() == "700"


def test_what_a_store_falls_by_stays_a_total(owner, host):
    assert "Food falls by it" in text_of(edit(owner, "columns", host.eats, {"total": ""}))


def test_a_store_rests_on_the_column_that_it_falls_by(owner, campaign, host):
    mouths = factories.column(campaign, "Mouths", "army")
    adding = last(campaign)
    edit(owner, "columns", host.food, {"falls_by": mouths.key})
    take_back_with(owner, adding, "Food: falls by Mouths a day, in place of Eats")
    assert Column.objects.get(name="Food").falls_by == host.eats.key


def test_an_armys_empty_column_can_be_filled_from_the_home_page(owner, campaign, host):
    factories.column(campaign, "Loyalty", "army")
    assert "—: change Loyalty of Host" in page(owner, "home", campaign)


def test_the_grid_has_cells_placeholders_and_totals(owner, campaign, host):
    key = host.eats.key
    assert "Eats: Type a number" in text_of(in_grid(owner, host.levy, **{key: "lots"}))
    in_grid(owner, host.levy, **{key: "1 200"})
    shown = owner.get(host.army.get_absolute_url())
    assert re.search(rf'name="{key}-{host.archers.pk}"[^>]*placeholder="2.5"', shown.text)
    assert "In all 120 120,050" in text_of(shown)
    in_grid(owner, host.levy, {"type-new0": "Levy", "heads-new0": "4", f"{key}-new0": "3"})
    assert Unit.objects.latest("pk").own == {key: "3"}


def test_words_left_in_a_column_of_numbers_hold_nothing_up(owner, host):
    fill(host.levy, host.eats, "plenty")
    fill(host.army, host.food, "none")
    in_grid(owner, host.levy, heads="+1")
    edit(owner, "armies", host.army, {"name": "Horde"})
    assert (unit_count(host.levy).heads, Army.objects.get().name) == (101, "Horde")


@pytest.mark.parametrize(
    ("typed", "left"),
    [("+200", "1,200"), ("-50", "950"), ("−5000", "0"), ("200", "200"), ("1,000 + 5", "1,005")],
)
def test_a_store_rises_falls_or_is_set(owner, host, typed, left):
    edit(owner, "cells", host.army, {host.food.key: typed})
    assert host.left() == left


def test_a_resupply_is_added_once_to_whatever_is_there_by_then(owner, campaign, host):
    address = reverse("edit", args=[campaign.pk, "armies", host.army.pk])
    data = form_data(owner.get(address)).dict() | {host.food.key: "+200"}
    table.wait(campaign, 2)
    days = last(campaign)
    owner.post(address, data)
    owner.post(address, data | {"note": "After Back"})
    assert host.left() == "900"
    take_back(owner, days)
    assert host.left() == "1,200"


def test_pages_say_how_many_days_are_left(owner, campaign, host):
    grain = factories.column(campaign, "Grain", "place", falls=10)
    submit(owner, reverse("add", args=[campaign.pk, "places"]), {"name": "Keep", grain.key: "25"})
    assert "Food 1,000 7 days left" in page(owner, "army", campaign, host.army.pk)
    assert "150 1,000: change Food of Host 7 days left" in page(owner, "home", campaign)
    for name in ("armies", "muster"):
        assert "Food 1,000 (7 days left)" in page(owner, name, campaign)
    assert "Grain 25 (3 days left)" in page(owner, "places", campaign)
    table.wait(campaign, 3)
    assert "Grain 0 (run out)" in page(owner, "places", campaign)


def test_parts_and_copies_keep_their_cells(campaign, host):
    fill(host.levy, host.eats, "3")
    host.levy.refresh_from_db()
    host.army.refresh_from_db()
    changes.split(host.levy, 10, "Van")
    copy = grid.copy_army(host.army, "Twin", host.army.domain)
    assert copy.own == {host.food.key: "1,000"}
    assert [unit.own for unit in Unit.objects.filter(name="Van")] == [{host.eats.key: "3"}] * 2


def test_a_part_rests_on_the_cell_that_it_took(owner, host):
    filling = fill(host.levy, host.eats, "3")
    host.levy.refresh_from_db()
    changes.split(host.levy, 10, "Van")
    take_back_with(owner, filling, "Van")
    assert unit_count(host.levy).heads == 100


def test_a_merge_that_would_drop_a_cell_asks_first(owner, campaign, host):
    other = factories.unit_of(host.army, 5, "Levy", own={host.eats.key: "3"})
    address = reverse("change_unit", args=[campaign.pk, other.pk, "merge"])
    assert "would lose its Eats 3" in text_of(submit(owner, address, {"into": host.levy.pk}))
    fill(other, host.eats, "1")  # as its type has
    submit(owner, address, {"into": host.levy.pk})
    assert unit_count(host.levy).heads == 105


@pytest.mark.parametrize(
    ("kind", "told"),
    [
        ("split", "Each part will count for the whole Rating 4.5."),
        ("transfer", "each part will count for the whole Rating 4.5."),
        ("merge", "Its Rating 4.5 is not added"),
    ],
)
def test_a_change_that_moves_a_total_says_so(owner, campaign, host, kind, told):
    rating = factories.column(campaign, "Rating", total="unit")
    address = reverse("change_unit", args=[campaign.pk, host.levy.pk, kind])
    assert "in the grid" not in text_of(owner.get(address))
    fill(host.levy, rating, "4.5")
    assert told in text_of(owner.get(address))


def test_the_grid_takes_what_an_import_takes(owner, host):
    in_grid(owner, host.levy, heads="1 200", wage="2 gp")
    edit(owner, "armies", host.army, {"morale": "8.0"})
    levy = unit_count(host.levy)
    assert (levy.heads, levy.wage, Army.objects.get().morale) == (1200, 2, 8)


def test_other_rules_put_the_built_in_figures_away(owner, campaign, host):
    war.settle(campaign, systems=["other"])
    army, domain = host.army, host.army.domain
    keep = war.place(campaign, "Keep", domain=domain, stronghold=True, defence=2)
    factories.Character(army=army)
    link = campaign.links.create(domain=domain)
    names = "home", "armies", "domains", "characters", "types", "places", "muster", "columns"
    shown = [page(owner, name, campaign) for name in names]
    shown += [page(owner, "army", campaign, army.pk), page(owner, "domain", campaign, domain.pk)]
    shown += [page(owner, "add", campaign, k) for k in ("types", "armies", "places", "characters")]
    shown.append(text_of(owner.get(reverse("player_domain", args=[link.token]))))
    ours = "(?i)12d20|attrition|dodge|morale|worth|value|stronghold|hit dice"
    assert re.findall(ours, " ".join(shown)) == []

    edit(owner, "places", keep, {"name": "Fort"})
    assert Place.objects.get(name="Fort").stronghold


def test_new_types_get_ordinary_values_unasked(owner, campaign, host):
    war.settle(campaign, systems=["other"])
    submit(owner, reverse("add", args=[campaign.pk, "types"]), {"name": "Ogres"})
    in_grid(owner, host.levy, {"type-new0": "Trolls", "heads-new0": "4"})
    band = Captives.objects.create(campaign=campaign, type="Gnolls")
    ledger.post(campaign, "correct", [Entry(captives=band, heads=3)])
    freeing = reverse("free_captives", args=[campaign.pk, band.pk])
    submit(owner, freeing, {"home": f"army-{host.army.pk}"})
    new = UnitType.objects.filter(name__in=("Ogres", "Trolls", "Gnolls"))
    assert list(new.values_list("value", "worth")) == [(6, 1)] * 3
