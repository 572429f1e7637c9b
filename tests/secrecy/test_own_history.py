"""A domain's History for its players, where units move, merge and have changes taken back."""

from itertools import permutations

import pytest

from battles.chronicle.changes import heading, lines
from battles.chronicle.timeline import timeline
from battles.secrecy.audience import players_of
from battles.secrecy.recaps import redact_recaps
from campaign import ledger
from campaign.ledger.charting import changes_in_heads
from campaign.ledger.strength import unit_counts
from campaign.models import Army, Entry, Unit
from campaign.roster import archiving, changes
from tests import factories, table
from tests.secrecy.test_redacted_rosters import own_page

SECRET = "Nightjar"


@pytest.fixture
def host(campaign):
    campaign.sessions.create(number=1)
    return factories.Army(campaign=campaign, name="Host")


@pytest.fixture
def levy(host):
    return factories.unit_of(host, 80, "Levy", name="Fyrd")


@pytest.fixture
def reserve(campaign, host):
    return factories.Army(campaign=campaign, name="Reserve", domain=host.domain)


@pytest.fixture
def rival(campaign):
    return factories.Army(campaign=campaign, name="Rival")


def told(domain):
    """Each change from the earliest, the recap, and the chart, which must end at what they have."""
    seen = own_page(domain)
    known = unit_counts(army__domain=domain, army__hidden=False, hidden=False)
    assert sum(heads for _, heads in seen.strength) == sum(unit.heads for unit in known)
    each = [[heading(c), *lines(c, seen.calendar, "gp")] for c in seen.changes[::-1]]
    (night,) = redact_recaps(domain.campaign, domain.campaign.sessions.all(), players_of(domain))
    dated, also = timeline(night.happenings, {})
    return each, [line.text for line in (*dated, *also)], [n for _, n in seen.strength]


def amend(row, **now):
    row.refresh_from_db()
    return ledger.post(row.campaign, "revise", ledger.changes_to(row, **now))


def test_a_move_a_merger_and_a_correction_after_it_are_a_line_each(host, reserve, levy):
    ban = factories.unit_of(reserve, 5, "Levy", name="Ban")
    changes.transfer(levy, reserve)
    changes.merge(levy, ban)
    ledger.post(host.campaign, "desert", [Entry(unit=levy, heads=-3)])
    each, recap, _ = told(host.domain)
    assert each[2:] == [
        ["Transferred", "Reserve: 80 levy came from Host, as Fyrd"],
        ["Merged", "Reserve: 80 levy came from Fyrd, as Ban"],
        ["Deserted", "Reserve: −3 levy “Fyrd”"],
    ]
    assert "80 levy moved from Host to Reserve; 3 levy deserted from Reserve." in recap[0]


def test_what_was_taken_back_leaves_no_trace_in_any_history_or_chart(host, reserve, rival, levy):
    ban = factories.unit_of(rival, 5, "Levy", name="Ban")
    domains = host.domain, rival.domain

    def unit():
        live = Unit.objects.get(pk=levy.pk)
        return live.merged_into or live

    steps = {
        "lose": lambda: factories.change(unit(), "desert", 10),
        "move": lambda: amend(unit(), army_id=reserve.pk),
        "go over": lambda: amend(Unit.objects.get(pk=ban.pk), army_id=host.pk),
        "defect": lambda: amend(Army.objects.get(pk=reserve.pk), domain_id=rival.domain_id),
        "merge": lambda: changes.merge(unit(), Unit.objects.get(pk=ban.pk)),
        "archive": lambda: (archiving.archive(it := unit()), archiving.restore(it)),
    }

    def seen():
        charts = [[n for _, n in changes_in_heads(each)] for each in (host, reserve, *domains)]
        return [told(domain) for domain in domains], charts

    orders = [("lose", *pair) for pair in permutations(("move", "merge", "archive"), 2)]
    orders += [("move", "lose", "defect"), ("go over", "lose", "move"), ("merge",)]
    orders += [("defect", "move", "lose"), ("lose", "move", "defect", "merge", "go over")]
    for first, *others in orders:
        with table.rolled_back():
            for name in others:
                steps[name]()
            never = seen()
        with table.rolled_back():
            posting = steps[first]()
            for name in others:
                steps[name]()
            ledger.reverse(posting)
            assert seen() == never, (first, others)


@pytest.mark.parametrize("whose", ["ours", "theirs"])
def test_what_becomes_of_a_unit_out_of_their_sight_is_not_told(host, reserve, rival, levy, whose):
    there = reserve if whose == "ours" else rival
    amend(levy, name=SECRET)
    factories.change(levy, "recruit", 1)
    amend(levy, name="Fyrd")
    amend(there, hidden=whose == "ours")
    changes.transfer(levy, there)
    before = told(host.domain)
    assert before[0] == [
        ["Mustered", "Host: +80 levy “Fyrd”"],
        ["Recruited", "Host: +1 levy “Fyrd”"],
        ["Numbers changed", "Host: −81 levy “Fyrd”"],
    ]
    amend(levy, name=SECRET)
    amend(there, hidden=True)
    factories.change(levy, "recruit", 9)
    assert told(host.domain) == before
    amend(levy, hidden=True)
    assert told(host.domain) == ([], [], [])


def test_a_unit_that_left_in_secret_stays_a_secret_when_its_new_owner_shows_it(host, rival, levy):
    amend(levy, hidden=True)
    changes.transfer(levy, rival)
    amend(levy, hidden=False)
    assert told(host.domain) == ([], [], [])
    assert told(rival.domain)[0] == [["Numbers changed", "Rival: +80 levy “Fyrd”"]]


def test_a_unit_from_a_hidden_army_has_no_past(campaign, host):
    lair = factories.Army(campaign=campaign, name=SECRET, domain=host.domain, hidden=True)
    unit = factories.unit_of(lair, 30, "Levy", name=SECRET)
    changes.transfer(unit, host)
    assert told(host.domain) == ([], [], [])
    amend(unit, name="Fyrd", hidden=False)
    assert told(host.domain)[0] == [["Numbers changed", "Host: +30 levy “Fyrd”"]]
