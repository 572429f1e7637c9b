"""Only a domain's own players see its cells, and only in the columns that are marked for them."""

import pytest
from django.urls import reverse

from campaign import ledger, links
from campaign.ledger.amendments import PARTS
from campaign.models import Campaign, Unit
from campaign.models.columns import OWNERS
from campaign.roster import musters
from tests import factories, table
from tests.campaign.test_own_cells import fill
from tests.campaign.time import war
from tests.campaign.time.test_stores import Host
from tests.secrecy.outputs import all_that_is_read_by


@pytest.mark.usefixtures("pictures_as_text")
def test_no_other_cell_reaches_any_link_or_export(owner, campaign, thar, agra):
    war.place(campaign, "Tharton", domain=thar.domain)
    lurkers = factories.unit_of(thar, 9, "Monster", hidden=True)
    for part in OWNERS:
        private = factories.column(campaign, f"SECRET {part}", part, numeric=False)
        shown = factories.column(campaign, f"Known {part}", part, numeric=False, players=True)
        for row in PARTS[part].objects.all():
            fill(row, private, "SECRET cell")
            unseen = row in (lurkers, lurkers.type)
            theirs = row in (agra, agra.domain, agra.units.get())
            fill(
                row,
                shown,
                "SECRET hidden" if unseen else f"{'AGRAS' if theirs else 'THARS'} {part}",
            )
    battle = table.begin(campaign, thar, agra)
    table.resolve(battle)
    table.post_losses(battle).update(shared=True)

    for link in campaign.links.all():
        read = "".join(all_that_is_read_by(link, owner).values())
        assert "SECRET" not in read
        assert ("AGRAS" in read) == (link.domain == agra.domain)
        seen = {part for part in OWNERS if f"THARS {part}" in read}
        assert seen == {thar.domain: set(OWNERS), agra.domain: {"type"}, None: set()}[link.domain]


def test_the_war_room_counts_only_the_troops_that_they_know_of(client, campaign):
    host = Host(campaign)
    links.make(campaign, host.army.domain)
    address = reverse("player_domain", args=[campaign.links.get(domain=host.army.domain).token])

    def change(row, **now):
        ledger.post(campaign, "revise", ledger.changes_to(row, **now))
        return table.text_of(client.get(address))

    assert "Eats" not in change(Unit.objects.get(pk=host.archers.pk), hidden=True)
    table.wait(campaign, 4)
    assert host.left() == "400"
    campaign.refresh_from_db()
    musters.give_notice(host.levy, campaign.today + 2)  # of which they are not told
    assert "Eats 100 · Food 600 (6 days left)" in change(host.eats, players=True)
    assert "Eats 100 · Food 600 100 levy Eats 1" in change(host.food, falls_by="")


def test_their_spreadsheet_has_their_columns_and_a_store_as_they_know_it(client, campaign):
    host = Host(campaign)
    Campaign.objects.update(systems=["other"])
    links.make(campaign, host.army.domain)
    address = reverse("player_domain", args=[campaign.links.get(domain=host.army.domain).token])
    fill(host.army, factories.column(campaign, "Plots", "army", numeric=False), "Treason")
    fill(
        host.army.domain,
        factories.column(campaign, "=Faith", "domain", numeric=False, players=True),
        "+Sun",
    )
    ledger.post(
        campaign, "revise", ledger.changes_to(Unit.objects.get(pk=host.archers.pk), hidden=True)
    )
    ledger.post(campaign, "revise", ledger.changes_to(host.eats, players=True))
    table.wait(campaign, 4)
    top, row = (
        client.get(f"{address.rstrip('/')}/roster.csv").content.decode("utf-8-sig").splitlines()
    )
    assert top == "Domain,Army,Name,Type,Count,Wounded,Eats,Food,'=Faith"
    assert (host.left(), row.split(",")[3:]) == ("400", ["Levy", "100", "0", "1", "600", "'+Sun"])
