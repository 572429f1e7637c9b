"""Each reader gets the same from battles under other rules that differ only in their secrets."""

from datetime import UTC, datetime

import pytest
from django.utils import timezone

from battles.replay.record import Record
from campaign import ledger, models
from campaign.referees import found_campaign
from tests import factories, table
from tests.secrecy import scenes
from tests.secrecy.outputs import all_that_players_get
from tests.secrecy.test_each_reader import assert_alike
from tests.secrecy.worlds import SECRET

pytestmark = pytest.mark.usefixtures("pictures_as_text")


def battle_of(referee, secret, shown, figures="close"):
    """With `secret` 0 nothing is hidden. The enemy's true numbers differ within their estimate."""
    settings = {"sharing": "live", "systems": ["12d20", "other"], "game": "ACKS"}
    campaign = found_campaign(referee, models.Campaign(pk=10**6, name="The Marches", **settings))
    rating = factories.column(campaign, "Grit" if shown else SECRET, total="head", players=shown)
    campaign.strength = rating.key
    unknown = secret if figures != "exact" else 0
    ours, theirs = (
        factories.Army(campaign=campaign, name=n, domain__name=n, domain__pk=10**6 + len(n))
        for n in ("Wend", "North")
    )
    ours_worth, theirs_worth = (str(2 + (0 if shown else secret) + n) for n in (0, unknown))
    factories.unit_of(ours, 200, "Levy", own={rating.key: ours_worth})
    factories.unit_of(ours, 40, "Archers", name="Bows", own={rating.key: ours_worth})
    factories.unit_of(theirs, 200 + unknown, "Levy", own={rating.key: theirs_worth})
    name = f"{SECRET}{unknown}" if figures != "exact" else "Wolves"
    factories.unit_of(theirs, 70 + unknown, "Archers", name=name, own={rating.key: theirs_worth})
    for army in (ours, theirs) * (2 if secret else 0):
        factories.unit_of(army, secret, "Monster", name=SECRET, hidden=True, own={rating.key: "9"})
    for number, domain in enumerate((None, ours.domain)):
        campaign.links.create(pk=10**6 + number, token=f"t{number}", domain=domain)
    battle = table.begin(campaign, ours, theirs, system="other", slug="0" * 10)
    battle.update(enemy_figures=figures, changed=timezone.now())
    return battle


def moments(battle, secret, figures):
    first, second = (side.units for side in Record(battle).state.sides)
    pools = {f"formula_{side}": f"{24 + secret}d20>=16" for side in (0, 1)}
    table.play(battle, dice_0=7, dice_1=4, do="roll", **pools)
    table.play(battle, "The lines met.", percent_0=10, percent_1=25, **pools)
    ticks = {f"whole-{unit.key}": "on" for unit in (*first[2:3], *second[2:3])}
    table.play(battle, "A lull.", **ticks)
    yield
    if secret:
        scenes.reinforce(battle, 0, secret, hidden=True)
    added = 0 if figures == "exact" else secret
    dice = {"formula_0": f"{9 + secret}d6", "formula_1": f"1d100+{40 + added}"}
    ticks = {f"whole-{units[1].key}": "on" for units in (first, second)}
    table.play(battle, dice_0=50, dice_1=12, **dice, **ticks)
    table.play(battle, do="end", victor=0, ending="retreat")
    table.post_losses(battle)
    yield


@pytest.mark.parametrize(
    ("shown", "figures"), [(True, "close"), (False, "rough"), (True, "exact"), (False, "exact")]
)
def test_each_reader_gets_the_same(owner, referee, monkeypatch, shown, figures):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 1, 1, tzinfo=UTC))

    def read(secret):
        with table.rolled_back():
            battle = battle_of(referee, secret, shown, figures)
            played = moments(battle, secret, figures)
            return [all_that_players_get(owner, battle.campaign) for _ in played]

    plain, secretive = read(0), read(4)
    for one, other in zip(plain, secretive, strict=True):
        assert_alike(one, other)
    told = table.text_of(secretive[-1]["/p/t1/table/"])
    assert all(words in told for words in ("7 hits", "The lines met.", "A lull.", "Bows"))
    assert ("Grit" in told, "about a quarter" in told) == (shown, figures != "exact")


def test_heads_lost_are_told_without_the_hidden_units_share(referee):
    battle = battle_of(referee, 30, shown=True)
    table.play(battle, heads_0=50, heads_1=91)
    told = scenes.read(battle.campaign, "table")
    assert "Wend lost 40 heads, or 80 Grit. North lost about a quarter." in told


def test_the_strength_is_told_while_its_column_is_for_players(referee):
    campaign = battle_of(referee, 0, shown=True).campaign
    column = models.Column.objects.get()
    for changes, told in (({"name": "Pluck"}, True), ({"players": False}, False)):
        ledger.post(campaign, "revise", ledger.changes_to(column, **changes))
        assert ("Grit 480" in scenes.read(campaign, "screen")) == told
