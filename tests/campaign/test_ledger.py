"""Random postings and reversals, against a count kept by hand."""

from collections import Counter

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from campaign import ledger
from campaign.ledger.strength import unit_counts
from campaign.models import Unit
from campaign.roster import changes
from tests import factories
from tests.table import rolled_back


def counts(campaign):
    units = unit_counts(campaign=campaign)
    assert all(min(u.heads, u.wounded) >= 0 and not (u.archived and u.heads) for u in units)
    return Counter({(u.pk, kind): getattr(u, kind) for u in units for kind in ("heads", "wounded")})


def post_at_random(campaign, armies, now, chance):
    """A posting, and what it should do to each count."""
    units = list(Unit.objects.filter(campaign=campaign).order_by("pk"))
    unit, other, n = chance.choice(units), chance.choice(units), chance.randint(1, 30)
    heads, wounded = (unit.pk, "heads"), (unit.pk, "wounded")
    kind = chance.choice(["recruit", "desert", "recover", "correct", "split", "merge", "transfer"])
    if kind == "correct":
        return factories.correct(unit, n, 5), {heads: n - now[heads], wounded: 5 - now[wounded]}
    if kind in ("recruit", "desert", "recover"):
        effect = {heads: -n if kind == "desert" else n, wounded: -n * (kind == "recover")}
        return factories.change(unit, kind, n), effect
    if kind == "merge":
        moved = {(other.pk, "heads"): now[heads], (other.pk, "wounded"): now[wounded]}
        return changes.merge(unit, other), moved | {heads: -now[heads], wounded: -now[wounded]}
    if kind == "split":
        posting = changes.split(unit, n, "Half")
    else:
        posting = changes.transfer(unit, chance.choice(armies), n)
    return posting, {heads: -n, (Unit.objects.latest("pk").pk, "heads"): n}


@given(chance=st.randoms(use_true_random=True))
def test_every_count_stays_right_and_never_negative(campaign, chance):
    with rolled_back():
        armies = [factories.army_of(campaign, {"Levy": 40}) for _ in "ab"]
        expected, standing = counts(campaign), []
        for _ in range(15):
            try:
                if standing and chance.random() < 0.3:
                    posting, effect = chosen = chance.choice(standing)
                    ledger.reverse(posting)
                    standing.remove(chosen)
                    expected.subtract(effect)
                else:
                    standing.append(post_at_random(campaign, armies, expected, chance))
                    expected.update(standing[-1][1])
            except ValidationError:
                pass
            assert counts(campaign) == expected


def test_a_posting_is_taken_back_once_and_can_be_redone(campaign):
    unit = factories.unit_of(factories.Army(campaign=campaign), 10)
    posting = factories.change(unit, "recruit", 5, "Harvest")
    reversal = ledger.reverse(posting, "A slip")
    with pytest.raises(ValidationError, match="done already"):
        ledger.reverse(posting)
    assert unit_counts(pk=unit.pk)[0].heads == 10
    again = ledger.reverse(reversal)
    assert (again.kind, again.reason, unit_counts(pk=unit.pk)[0].heads) == (
        "recruit",
        "Harvest",
        15,
    )


def test_a_unit_stops_at_a_million(campaign):
    unit = factories.unit_of(factories.Army(campaign=campaign), 1_000_000)
    with pytest.raises(ValidationError, match="would pass 1,000,000 heads"):
        factories.change(unit, "recruit", 1)
