"""A domain's own page and the public descriptions."""

import pytest

from battles.secrecy.changes import DomainChanges
from battles.secrecy.domains import redact_descriptions, redact_history
from campaign import ledger
from campaign.hiding import TABLE
from campaign.roster import changes
from tests import factories
from tests.secrecy.scenes import SECRET, armies


def own_page(domain):
    known = DomainChanges(domain)
    return redact_history(known, list(known.postings()))


@pytest.mark.parametrize("kind", ["split", "merge", "transfer", "correct"])
def test_a_change_with_a_half_out_of_sight_is_not_named(campaign, kind):
    ours, theirs = armies(campaign)
    unit = ours.units.get()
    {
        "split": lambda: changes.split(unit, 5, "Scouts"),
        "merge": lambda: changes.merge(factories.unit_of(ours, 5, "Levy"), unit),
        "transfer": lambda: changes.transfer(unit, theirs, 5),
        "correct": lambda: factories.correct(unit, 100, 0),
    }[kind]()
    if kind in ("split", "merge"):
        assert own_page(ours.domain).changes[0].kind == kind  # all of it is in sight
        ours.units.exclude(pk=unit.pk).update(hidden=True)
    latest, *_, mustered = own_page(ours.domain).changes
    assert (bool(latest.kind), bool(mustered.kind)) == (False, True)


def test_a_change_that_was_taken_back_leaves_no_trace(campaign):
    ours, _ = armies(campaign)
    before = own_page(ours.domain)
    ledger.reverse(factories.change(ours.units.get(), "recruit", 3))
    assert own_page(ours.domain) == before


def test_an_army_of_a_hidden_domain_is_not_described(campaign):
    factories.Army(campaign=campaign, description=SECRET, domain__hidden=True)
    assert redact_descriptions(campaign, TABLE) == []


def test_nothing_of_another_campaign_is_described(campaign, referee):
    elsewhere = factories.campaign_of(referee, "Elsewhere")
    army = factories.Army(campaign=elsewhere, description=SECRET, domain__description=SECRET)
    factories.Character(army=army, description=SECRET)
    assert len(redact_descriptions(elsewhere, TABLE)) == 3
    assert redact_descriptions(campaign, TABLE) == []


def test_secret_changes_take_no_room_in_the_pages_of_a_history(campaign):
    ours, _ = armies(campaign)
    factories.unit_of(ours, 5, hidden=True)
    assert len(DomainChanges(ours.domain).postings()) == 1
