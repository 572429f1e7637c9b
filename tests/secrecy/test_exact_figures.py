"""Who gets whose exact figures."""

from battles.secrecy.sharing import Sharing, share
from tests import factories, table
from tests.secrecy.scenes import armies, decide, exact_heads, put, seen, side


def test_a_domain_marked_as_the_players_is_a_rival_without_a_link(campaign):
    battle = table.begin(campaign, *armies(campaign))
    assert exact_heads(battle) == [137]
    factories.Domain(campaign=campaign, players=True)
    assert exact_heads(battle) == []


def test_a_domain_that_was_a_players_keeps_its_figures(campaign):
    ours, theirs = armies(campaign)
    put(theirs.domain, players=True)
    battle = table.begin(campaign, ours, theirs)
    put(theirs.domain, players=False)
    battle.update(enemy_figures="exact")
    assert exact_heads(battle, ours.domain) == [137]


def test_player_characters_on_both_sides_make_neither_the_players(campaign):
    ours, theirs = armies(campaign)
    factories.Character(army=theirs, player=True)
    assert exact_heads(table.begin(campaign, ours, theirs)) == []


def test_a_hidden_players_army_keeps_its_enemy_from_being_the_players_side(campaign):
    ours, theirs = armies(campaign)
    factories.Character(army=theirs, player=True)
    put(ours, hidden=True)
    assert exact_heads(table.begin(campaign, ours, theirs)) == []


def test_a_hidden_army_does_not_give_its_players_the_figures_of_its_side(campaign):
    ours, theirs = armies(campaign)
    battle = table.begin(campaign, [ours, theirs], "9 archers")
    assert sum(exact_heads(battle, ours.domain)) == 137 + 171
    put(ours, hidden=True)
    assert exact_heads(battle, ours.domain) == []


def test_a_feed_has_no_figures_that_the_tables_link_lacks(campaign):
    ours, theirs = armies(campaign)
    battle = table.begin(campaign, ours, theirs)
    battle.update(players_side="second")
    assert exact_heads(battle) == [171]
    assert exact_heads(battle, ours.domain, passed_on=True) == [171]


def test_a_players_figures_do_not_bring_those_of_the_referees_allies(campaign):
    ours, theirs = armies(campaign)
    rival = factories.Domain(campaign=campaign, players=True)
    battle = table.begin(campaign, [ours, theirs], "9 archers", a_troops="3 archers")
    to_all = {(side(battle, 0).armies[0].domain.key, ""): True}
    share(battle, Sharing(players_side="neither", disclose=to_all))
    assert exact_heads(battle, rival) == [137, 3]


def test_long_odds_are_told_roughly(campaign):
    battle = table.begin(campaign, *armies(campaign))
    decide(battle)
    battle.update(chances=[1 / 137, 136 / 137])
    assert seen(battle).odds == 100


def test_a_typed_enemy_is_estimated(campaign):
    ours, _ = armies(campaign)
    assert exact_heads(table.begin(campaign, ours, "171 levy")) == [137]
