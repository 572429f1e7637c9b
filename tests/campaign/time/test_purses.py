"""Wages, income, and the sums that recruiting, ransom and plunder move."""

from fractions import Fraction

import pytest
from django.urls import reverse

from campaign.models import Captives, Payment, UnitType
from campaign.roster import archiving, purses
from tests import factories, table
from tests.campaign.time.war import (
    address,
    edit,
    home,
    let_pass,
    lines,
    place,
    preview,
    purse,
    set_wage,
)
from tests.table import submit, text_of, wait


@pytest.fixture(autouse=True)
def _funded(red, blue):
    for army in (red, blue):
        purses.pay(army.domain, 1000)


def domain_page(client, army):
    return text_of(client.get(army.domain.get_absolute_url()))


def test_a_units_own_wage_replaces_its_types(owner, dated, red, blue):
    edit(owner, "types", UnitType.objects.get(name="Levy"), wage="1/3")
    table.in_grid(owner, factories.unit_of(red, 10, "Levy"), wage="2.5")
    table.in_grid(owner, factories.unit_of(red, 10, "Levy"), wage="0")
    for page in (home(owner, dated), text_of(owner.get(red.get_absolute_url()))):
        assert "58 1/3" in page
    wait(dated, 21)
    assert (purse(red.domain), purse(blue.domain)) == (825, 900)


def test_the_wounded_are_paid_and_the_archived_are_not(dated, red, blue):
    set_wage(dated, 1)
    factories.correct(red.units.get(), 60, 40)
    archiving.archive(blue)
    wait(dated, 7)
    assert (purse(red.domain), purse(blue.domain)) == (900, 1000)


def test_an_archived_domain_has_no_payday_until_it_is_restored(owner, dated, red, blue):
    for army in (red, blue):
        place(dated, f"{army} mill", domain=army.domain, income=50)
    table.archive(owner, "domains", blue.domain)
    assert lines(preview(owner, dated, 7)) == [f"{red.domain} takes its income"]
    let_pass(owner, dated, 7)
    assert (purse(red.domain), purse(blue.domain)) == (1050, 1000)
    table.archive(owner, "domains", blue.domain, "restore")
    let_pass(owner, dated, 7)
    assert (purse(red.domain), purse(blue.domain)) == (1100, 1050)


def test_a_domain_with_no_purse_keeps_no_books(dated, red):
    set_wage(dated, 1)
    outsider = factories.army_of(dated, {"Levy": 5}).domain
    place(dated, "Mill", domain=outsider, income=5)
    wait(dated, 7)
    assert not Payment.objects.filter(domain=outsider).exists()


def test_income_goes_to_whoever_holds_the_place(owner, dated, red, blue):
    mill = place(dated, "Mill", domain=red.domain)
    edit(owner, "places", mill, income="25,000")
    wait(dated, 14)
    edit(owner, "places", mill, domain=blue.domain_id)
    wait(dated, 7)
    archiving.archive(mill)
    wait(dated, 7)
    assert (purse(red.domain), purse(blue.domain)) == (51_000, 26_000)


def test_the_money_lasts_as_long_as_it_says_and_nobody_deserts(owner, dated, red):
    assert "The income covers the wages" in domain_page(owner, red)
    set_wage(dated, 4)
    place(dated, "Mill", domain=red.domain, income=100)
    assert "It meets 3 more paydays, and runs short on Day 29" in domain_page(owner, red)
    wait(dated, 27)
    assert purse(red.domain) == 100
    wait(dated, 1)
    assert "200 gp in arrears" in domain_page(owner, red)
    assert "200 in arrears" in text_of(owner.get(reverse("domains", args=[dated.pk])))
    assert table.heads(red) == [100]


def test_any_other_sum_is_posted_with_its_reason(owner, red, blue):
    typed = {"direction": "out", "amount": "12.5", "other": blue.domain_id, "reason": "Tribute"}
    submit(owner, address("pay", red.domain), typed)
    assert (purse(red.domain), purse(blue.domain)) == (Fraction("987.5"), Fraction("1012.5"))
    told = text_of(owner.get(address("domain_history", red.domain)))
    assert ("Paid: Tribute" in told, f"{red.domain}: −12.5 gp" in told) == (True, True)


@pytest.mark.parametrize("amount", ["", "0", "-5", "many", "1e9", "100000000001", "0.00001"])
def test_a_bad_sum_posts_nothing(owner, dated, red, amount):
    before = dated.postings.count()
    assert submit(owner, address("pay", red.domain), {"amount": amount}).status_code == 200
    assert dated.postings.count() == before


@pytest.mark.parametrize(("cost", "left"), [("", 1000), ("1,250", -250)])
def test_recruits_can_cost_something(owner, dated, red, cost, left):
    table.in_grid(owner, red.units.get(), {"cost": cost}, heads="+5")
    assert (table.heads(red), purse(red.domain)) == ([105], left)
    submit(owner, address("take_back_posting", dated.postings.latest("pk")))
    assert (table.heads(red), purse(red.domain)) == ([100], 1000)


@pytest.fixture
def beaten(dated, red, blue):
    battle = table.begin(dated, red, blue)
    table.fight(battle, 1, 20)
    table.resolve(battle)
    return battle


def test_plunder_goes_to_the_victor_until_it_is_taken_back(owner, red, blue, beaten):
    submit(owner, beaten.url("aftermath"), {"plunder": "300"})
    assert (purse(red.domain), purse(blue.domain)) == (700, 1300)
    beaten.refresh_from_db()
    owner.post(beaten.url("take_back"), {"revision": beaten.revision})
    assert (purse(red.domain), purse(blue.domain)) == (1000, 1000)
    submit(owner, beaten.url("aftermath"))
    assert purse(red.domain) == 700


def test_a_ransom_goes_to_the_captor(owner, red, blue, beaten):
    key = table.Record(beaten).state.sides[0].units[0].key
    table.post_losses(beaten, {f"lost-{key}": 20, f"captured-{key}": 10})
    submit(owner, address("free_captives", Captives.objects.get()), {"heads": 4, "ransom": "40"})
    lord = factories.Character(army=red, status="captive", captor=blue.domain)
    submit(owner, address("free_character", lord), {"ransom": "500"})
    assert (purse(red.domain), purse(blue.domain)) == (460, 1540)


def test_a_ransom_typed_for_a_release_is_not_dropped_in_silence(owner, red, blue):
    lord = factories.Character(army=red, status="captive", captor=blue.domain)
    page = submit(owner, address("free_character", lord), {"kind": "release", "ransom": "500"})
    lord.refresh_from_db()
    assert ("Only a ransom" in text_of(page), lord.status) == (True, "captive")
