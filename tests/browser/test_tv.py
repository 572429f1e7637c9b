"""The page for a TV, which nobody can scroll."""

import pytest
from playwright.sync_api import expect

from campaign.models import UnitType
from rules.state import Decided
from tests import factories, table

TV = {"viewport": {"width": 1920, "height": 1080}}
KINDS = ("Levy", "Archers", "Medium infantry", "Heavy infantry")


def begun(campaign, system, units):
    armies = [factories.Army(campaign=campaign, name=name) for name in ("Wend’s host", "Raiders")]
    kinds = list(UnitType.objects.filter(campaign=campaign, name__in=KINDS))
    named = [(a, kinds[n % 4], f"Company {n + 1}", 20 + n) for a in armies for n in range(units)]
    factories.muster(campaign, named)
    battle = table.begin(campaign, *armies, system=system)
    battle.update(shared=True, enemy_figures="exact")
    if system == "attrition":
        table.answer(battle, {"encounter": 1})
        table.turn(battle, 90, 7, 10, 3)
    else:
        table.fight(battle, 11, 10)
    return battle


def fits(page):
    return page.evaluate("document.documentElement.scrollHeight <= innerHeight")


@pytest.mark.browser_context_args(**TV)
@pytest.mark.parametrize("units", [6, 12, 25, 60])
@pytest.mark.parametrize("system", ["12d20", "attrition"])
def test_it_fits_every_unit_and_ends_with_the_losses(page, server, campaign, system, units):
    battle = begun(campaign, system, units)
    page.goto(f"{server.url}{campaign.links.create().get_absolute_url()}screen/")
    last = page.get_by_text(f"Company {units}" if units < 60 else "archers")
    expect(last).to_have_count(2)
    for each in last.all():
        expect(each).to_be_in_viewport(ratio=1)
    assert fits(page)

    table.rule(battle, Decided(0, "retreat"))
    if battle.status == "open":
        table.resolve(battle)
    table.post_losses(battle)
    expect(page.get_by_text("Losses: ").filter(has_not_text="Provisional")).to_have_count(2)
    expect(page.locator("h1")).to_have_text("Wend’s host against Raiders")
    assert page.locator(".screen").inner_text().count("Wend’s host won") == 1
    assert fits(page)
