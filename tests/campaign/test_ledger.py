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
    """A posting, what it should add to each count, and any two units that it merges."""
    units = list(Unit.objects.filter(campaign=campaign, archived=False).order_by("pk"))
    unit, other, n = chance.choice(units), chance.choice(units), chance.randint(1, 30)
    heads, wounded = (unit.pk, "heads"), (unit.pk, "wounded")
    kind = chance.choice(["recruit", "desert", "recover", "correct", "split", "merge", "transfer"])
    if kind == "correct":
        effect = {heads: n - now[heads], wounded: 5 - now[wounded]}
        return factories.correct(unit, n, 5), effect, None
    if kind in ("recruit", "desert", "recover"):
        effect = {heads: -n if kind == "desert" else n, wounded: -n * (kind == "recover")}
        return factories.change(unit, kind, n), effect, None
    if kind == "merge":
        return changes.merge(unit, other), {}, (unit.pk, other.pk)
    if kind == "split":
        posting = changes.split(unit, n, "Half")
    else:
        posting = changes.transfer(unit, chance.choice(armies), n)
    if posting.assignments.exists():  # all of it went
        return posting, {}, None
    return posting, {heads: -n, (Unit.objects.latest("pk").pk, "heads"): n}, None


def by_hand(start, standing):
    count = Counter(start)
    for _, effect, merger in standing:
        count.update(effect)
        for column in ("heads", "wounded") if merger else ():
            count[merger[1], column] += count.pop((merger[0], column), 0)
        assert min(count.values()) >= 0
    return count


@given(chance=st.randoms(use_true_random=True))
def test_every_count_stays_right_and_never_negative(campaign, chance):
    with rolled_back():
        armies = [factories.army_of(campaign, {"Levy": 40}) for _ in "ab"]
        start, standing = counts(campaign), []
        for _ in range(15):
            try:
                if standing and chance.random() < 0.3:
                    chosen = chance.choice(standing)
                    ledger.reverse(chosen[0])
                    standing.remove(chosen)
                else:
                    standing.append(post_at_random(campaign, armies, counts(campaign), chance))
            except ValidationError:
                pass
            assert counts(campaign) == by_hand(start, standing)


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
