"""What holds of any war: time can be split, passages undone, and coins are never lost."""

from contextlib import suppress
from fractions import Fraction

from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign import ledger
from campaign.ledger.payments import balances
from campaign.ledger.strength import unit_count, unit_counts
from campaign.ledger.wounded import batches
from campaign.models import Army, Captives, Entry, Unit
from campaign.places import marches, sieges
from campaign.places.finding import PlaceFinder
from campaign.roster import alliances, changes, grid, musters, purses
from campaign.roster.revising import UnitRow
from campaign.time.due import falls_due
from tests import factories
from tests.campaign.time.war import host, place, send, set_wage, settle, state
from tests.table import rolled_back, wait

PLACES = ("Ash", "Birch", "Cedar")
AMOUNTS = st.sampled_from([Fraction(n) for n in ("1", "1/3", "2/7", "12.5", "0.0001", "9999")])
CALENDARS = st.sampled_from(
    [
        {"period_days": 1},
        {"period_days": 7, "payday": 3},
        {"period_days": None, "day_offset": 20},
        {"period_days": None, "first_payday": 12},
        {"period_days": 3, "payday": 12, "first_payday": 12},
        {"period_days": None, "calendar_kind": "gregorian", "day_offset": 730_170},
        {"period_days": None, "calendar_kind": "own", "months": "Thaw 9, Feast 1, Frost 8"},
    ]
)
ORDERS = ("march", "march", "wound", "wound", "halt", "back", "heal", "transfer", "remind", "wait")
ORDERS += ("repeat", "join", "leave", "leave")
ORDERS += ("route", "route", "besiege", "ally")
DEEDS = st.lists(
    st.tuples(st.sampled_from(ORDERS), st.integers(0, 2), st.integers(1, 12)),
    min_size=4,
    max_size=12,
)
WARS = st.tuples(CALENDARS, AMOUNTS, AMOUNTS, DEEDS)


def wage_war(campaign, calendar, wage, income, deeds):
    campaign.refresh_from_db()
    settle(campaign, day=1, recovery_days=6, **calendar)
    set_wage(campaign, wage)
    domains = [factories.Domain(campaign=campaign, purse=True) for _ in range(2)]
    place(campaign, "Ash", domain=domains[0], income=income)
    armies = [host(campaign, name, name, domain=domains[n % 2]) for n, name in enumerate(PLACES)]
    for order, who, n in deeds:
        with suppress(ValidationError):
            carry_out(order, armies[who], armies[who - 1], n)
    campaign.refresh_from_db()


def carry_out(order, army, other, n):
    campaign, unit = army.campaign, army.units.filter(archived=False).last()
    match order:
        case "march":
            send(army, PLACES[n % 3], n)
        case "route":
            first, *onward = (PlaceFinder(campaign).find(PLACES[(n + k) % 3]) for k in range(3))
            marches.march(army, first, n % 3 + 1, onward=[(each, n % 4 + 1) for each in onward])
        case "besiege":
            sieges.besiege(PlaceFinder(campaign).find(PLACES[n % 3]), blockade=True)
        case "ally" if army.domain != other.domain:
            alliances.ally(army.domain, [other.domain_id] * (n % 2))
        case "halt":
            marches.halt(army)
        case "back":
            marches.turn_back(army)
        case "remind":
            campaign.reminders.create(day=n, text="The herald comes")
        case "repeat":
            campaign.reminders.create(day=n % 5, text="Market day", every=n)
        case "join" if unit:
            new = UnitRow(army.pk, unit.type_id, heads=n).having(hidden=n % 2 == 0)
            grid.revise(army, grid.Revision([(new, None)], joins=n))
        case "leave" if unit:
            musters.give_notice(unit, n)
        case "wait":
            wait(campaign, n % 4 + 1)
        case "wound" if unit:
            now = unit_count(unit)
            factories.correct(unit, now.heads, now.wounded + n, due=n if n % 2 else None)
        case "heal" if unit:
            factories.change(unit, "recover", n)
        case "transfer" if unit:
            changes.transfer(unit, other)


def coming(campaign, days):
    campaign.refresh_from_db()
    return [line._replace(leg=0) for line in falls_due(campaign, days)]


@settings(max_examples=40)
@given(war=WARS, orders=DEEDS)
def test_no_order_makes_a_token_jump(campaign, war, orders):
    def points():
        campaign.refresh_from_db()
        return [army.position.point(campaign.day) for army in Army.objects.order_by("pk")]

    with rolled_back():
        wage_war(campaign, *war)
        armies = list(Army.objects.order_by("pk"))
        for order, who, n in orders:
            before = points()
            with suppress(ValidationError):
                carry_out(order, armies[who], armies[who - 1], n)
            assert order == "wait" or points() == before
            wait(campaign, 1)


@settings(max_examples=30)
@given(war=WARS, spans=st.lists(st.integers(1, 9), min_size=2, max_size=5))
def test_splitting_a_span_changes_nothing(campaign, war, spans):
    with rolled_back():
        wage_war(campaign, *war)
        with rolled_back():
            foreseen = coming(campaign, sum(spans))
            wait(campaign, sum(spans))
            at_once = state(campaign)
        seen = []
        for days in spans:
            seen += coming(campaign, days)
            wait(campaign, days)
        assert state(campaign) == at_once
        assert seen == foreseen


@settings(max_examples=25)
@given(war=WARS, spans=st.lists(st.integers(1, 20), min_size=1, max_size=2))
def test_taking_time_back_is_exact_and_can_be_redone(campaign, war, spans):
    with rolled_back():
        wage_war(campaign, *war)
        states, passages = [state(campaign)], []
        for days in spans:
            passages.append(wait(campaign, days))
            states.append(state(campaign))
        reversals = []
        for passage, before in zip(passages[::-1], states[-2::-1], strict=True):
            reversals.append(ledger.reverse(passage))
            assert state(campaign) == before
        for reversal, after in zip(reversals[::-1], states[1:], strict=True):
            ledger.reverse(reversal)
            assert state(campaign) == after


@settings(max_examples=25)
@given(war=WARS, undone=st.lists(st.integers(0, 5), max_size=4))
def test_every_wounded_head_recovers_once_whatever_is_taken_back(campaign, war, undone):
    with rolled_back():
        wage_war(campaign, *war)
        for n in undone:
            with suppress(ValidationError):
                ledger.reverse(campaign.postings.order_by("-pk")[n])
        campaign.refresh_from_db()
        before, waiting = unit_counts(campaign=campaign), batches(campaign)
        for unit in before:
            assert sum(batch.heads for batch in waiting[unit.pk]) == unit.wounded
        Unit.objects.update(joins=None, leaves=None)
        wait(campaign, 60)
        after = [(unit.heads, unit.wounded) for unit in unit_counts(campaign=campaign)]
        assert after == [(unit.heads + unit.wounded, 0) for unit in before]


DEALS = st.tuples(
    st.sampled_from(["band", "character", "sum", "undo"]),
    st.permutations(range(3)),
    AMOUNTS,
)


@settings(max_examples=25)
@given(deals=st.lists(DEALS, min_size=1, max_size=6))
def test_coins_between_purses_are_conserved(campaign, deals):
    with rolled_back():
        armies = [host(campaign, name) for name in PLACES]
        for army in armies:
            purses.pay(army.domain, Fraction(100))
        expected, last = {army.domain_id: Fraction(100) for army in armies}, None
        for kind, (first, second, _), amount in deals:
            payer, payee = armies[first], armies[second]
            if kind == "undo" and last:
                posting, payee, payer, amount = last
                posting = ledger.reverse(posting)
            else:
                posting = deal(kind, payer, payee.domain, amount)
            last = posting, payer, payee, amount
            expected[payer.domain_id] -= amount
            expected[payee.domain_id] += amount
            held = balances(domain__campaign=campaign)
            assert (held, sum(held.values())) == (expected, 300)


def deal(kind, army, captor, amount):
    if kind == "character":
        captive = factories.Character(army=army, status="captive", captor=captor)
        return changes.free_character(captive, "ransom", ransom=amount)
    if kind == "band":
        unit = Unit.objects.get(army=army)
        band = Captives.objects.create(
            campaign=army.campaign, type="Levy", unit=unit, captor=captor
        )
        ledger.post(army.campaign, "correct", [Entry(captives=band, heads=5)])
        return changes.free_captives(band, "ransom", 5, unit, ransom=amount)
    return purses.pay(captor, amount, army.domain)
