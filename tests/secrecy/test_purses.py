"""The books are right, and players see the purse as they know it."""

import pytest

from campaign import links
from campaign.roster import changes, purses
from tests import factories, table
from tests.battles.test_aftermath import decided
from tests.campaign.time import war
from tests.secrecy.scenes import put, read
from tests.table import in_grid, text_of


def with_secrets(army):
    """Each week, 137 is paid openly and 25 in secret, and 9 comes in secret."""
    campaign = army.campaign
    war.set_wage(campaign, 1)
    purses.pay(army.domain, 1000)
    factories.unit_of(army, 20, "Levy", name="Spies", hidden=True)
    factories.army_of(campaign, {"Levy": 5}, domain=army.domain, hidden=True)
    war.place(campaign, "Mine", domain=army.domain, income=9, hidden=True)
    return army


def test_hidden_troops_are_paid_unknown_to_their_players(owner, campaign, thar):
    war.let_pass(owner, with_secrets(thar).campaign, 7)
    assert war.purse(thar.domain) == 1000 - 137 - 25 + 9
    assert "Purse 863 gp" in read(thar, "domain")
    assert "Paid 137 gp in wages" in read(thar, "history")
    page = text_of(owner.get(thar.domain.get_absolute_url()))
    assert "Purse: 847 gp" in page
    assert "Its players think that it holds 863 gp" in page
    put(thar.units.get(name="Spies"), hidden=(thar.domain.key,))
    assert "Purse 843 gp" in read(thar, "domain")


def test_a_link_made_later_shows_no_past_secret(owner, campaign, foe):
    war.let_pass(owner, with_secrets(foe).campaign, 7)
    links.make(campaign, foe.domain)
    assert war.purse(foe.domain) == 847
    assert "Purse 863 gp" in read(foe, "domain")


@pytest.mark.parametrize("typed", [0, 1, 100, 500])
def test_another_sum_is_paid_in_full_however_it_is_shared(owner, campaign, foe, typed):
    war.let_pass(owner, with_secrets(foe).campaign, 7, {f"wages-{foe.domain_id}-8": typed})
    assert war.purse(foe.domain) == 1009 - typed


def test_what_a_secret_costs_is_a_secret(owner, thar, foe):
    spy = factories.Character(army=with_secrets(thar), hidden=True, status="captive")
    changes.free_character(spy, "ransom", ransom=50)
    in_grid(owner, thar.units.get(name="Spies"), {"cost": 30}, heads="+1")
    in_grid(owner, thar.units.get(name=""), {"cost": 7}, heads="+1")
    assert war.purse(thar.domain) == 913
    assert "Purse 993 gp" in read(thar, "domain")


def test_plunder_is_known_as_its_battle_is(thar, foe):
    purses.pay(thar.domain, 1000)
    battle = table.post_losses(decided(foe, thar), {"plunder": 60})
    assert "Purse 1,000 gp" in read(thar, "domain")
    battle.update(shared=True)
    assert "Purse 1,060 gp" in read(thar, "domain")


def test_players_learn_of_a_skipped_payday_only_if_it_was_theirs(owner, campaign, thar):
    war.let_pass(
        owner, with_secrets(thar).campaign, 7, {f"keep-wages-{thar.domain_id}-8-hidden": None}
    )
    assert "no wages" not in read(thar, "history")
    told = text_of(owner.get(war.address("domain_history", thar.domain)))
    assert "some wages skipped on Day 8" in told
    war.let_pass(owner, campaign, 7, {f"keep-wages-{thar.domain_id}-15": None})
    assert "A payday went by with no wages" in read(thar, "history")


def test_a_reason_for_the_players_reaches_only_that_domain(owner, campaign, thar, foe):
    pay = war.address("pay", foe.domain)
    assert "players may read" not in text_of(owner.get(pay))
    links.make(campaign, foe.domain)
    purses.pay(thar.domain, 1000)
    typed = {"amount": "40", "other": thar.domain_id, "reason": "Blackmail", "told": "A gift"}
    table.submit(owner, pay, typed)
    theirs, ours = read(foe, "history"), read(thar, "history")
    assert ("Received 40 gp: A gift" in theirs, "Blackmail" in theirs) == (True, False)
    assert ("Paid 40 gp" in ours, "A gift" in ours) == (True, False)
    told = text_of(owner.get(war.address("domain_history", foe.domain)))
    assert "told to its players as “A gift”" in told


def test_what_is_to_come_and_hidden_troops_back_pay_are_not_told(owner, campaign, thar):
    def pages():
        return read(thar, "domain"), read(thar, "history")

    table.wait(with_secrets(thar).campaign, 3)
    before, spies = pages(), thar.units.get(name="Spies")
    table.submit(owner, war.address("change_unit", spies, "dismiss"), {"heads": "7"})
    table.submit(owner, war.address("change_unit", spies, "dismiss"), {"day": "Day 6"})
    new = {"type-new0": "Levy", "heads-new0": "10", "joins": "Day 7"}
    in_grid(owner, spies, new | {"hidden-new0": "on", "cost": "50"})
    in_grid(owner, spies, new | {"joins": "Day 30"})
    assert (pages(), war.purse(thar.domain)) == (before, 1000 - 3 - 50)
    war.let_pass(owner, campaign, 4)
    assert war.purse(thar.domain) == 947 - 9 - 137 - 15 + 9
    assert "Purse 863 gp" in read(thar, "domain")
    assert "back pay" not in read(thar, "history")
