"""How closely the enemy's figures are told, and that its losses give nothing more away."""

from collections import defaultdict

import pytest

from battles.reports.build import report
from battles.visible.estimates import FEWEST_FOR_A_SHARE, estimate, share_of
from rules.state import PercentSet
from tests import factories, table
from tests.secrecy.scenes import armies, decide, seen
from tests.table import submit


def test_a_close_figure_is_within_a_fifth_and_exact_up_to_five():
    for count in (*range(1, 20_000), 1_000_000, 499_999_999):
        assert abs(estimate(count, close=True) - count) <= (count / 5 if count > 5 else 0)


@pytest.mark.parametrize("close", [False, True])
def test_no_share_tells_apart_two_sizes_that_look_alike(close):
    possible = defaultdict(set)
    for heads in range(2, 400):
        told = estimate(heads, close)
        shares = (share_of(lost, heads, told < FEWEST_FOR_A_SHARE) for lost in range(heads + 1))
        possible[told].add(frozenset(shares))
    assert [told for told, sets in possible.items() if len(sets) > 1] == []


@pytest.mark.parametrize(
    ("chosen", "strength", "losses"),
    [
        (None, "about 150 levy and 3 monsters", "about half"),
        ("rough", "about 200 levy and about 2 monsters", "about half"),
        ("exact", "171 levy and 3 monsters", "88 of 174"),
    ],
)
def test_the_referee_chooses_how_closely(owner, campaign, chosen, strength, losses):
    ours, theirs = armies(campaign)
    factories.unit_of(theirs, 3, "Monster")
    battle = table.begin(campaign, ours, theirs)
    decide(battle)
    table.rule(battle, PercentSet(1, 50))
    submit(owner, battle.url("share_battle"), {"enemy_figures": chosen} if chosen else {})
    assert [row[2] for row in report(seen(battle)).summary.rows[-2:]] == [strength, losses]


def test_an_allys_losses_are_a_share_beside_the_readers_own(campaign):
    ours, ally = armies(campaign)
    campaign.links.create(domain=ally.domain)
    battle = table.begin(campaign, [ours, ally], "9 archers")
    decide(battle)
    table.rule(battle, PercentSet(0, 25))
    assert (
        report(seen(battle, ours.domain)).losses[0].cost
        == "34 levy; of the others, about a quarter"
    )
