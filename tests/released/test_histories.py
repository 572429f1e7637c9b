"""The Histories of the campaign that version 2 wrote."""

from campaign import known
from campaign.hiding import TABLE
from campaign.ledger.charting import changes_in_heads
from campaign.ledger.strength import unit_counts
from campaign.models import Army, Campaign, Domain
from tests.campaign.test_history_lines import filters, read
from tests.released.pages import logged_in
from tests.secrecy.test_redacted_rosters import own_page


def test_every_filter_finds_what_it_is_called(version_2):
    referee, campaign = logged_in("aldith"), Campaign.objects.get()
    offered = filters(referee, campaign)
    assert {"Recruited", "Renamed", "Hidden", "Wounded", "Taken back"} <= offered.keys()
    for label, word in offered.items():
        found = [heading.lower() for heading, *_ in read(referee, campaign, kind=word)]
        assert found, label
        assert all(label.lower() in each and "roster changed" not in each for each in found), label


def test_every_chart_ends_at_the_present_number(version_2):
    def heads(**filters):
        return sum(unit.heads for unit in unit_counts(**filters))

    for army in Army.objects.all():
        assert sum(n for _, n in changes_in_heads(army)) == heads(army=army), army
    for domain in Domain.objects.all():
        assert sum(n for _, n in changes_in_heads(domain)) == heads(army__domain=domain), domain
    for domain in known.domains(TABLE):
        seen = heads(army__domain=domain, pk__in=known.units(TABLE))
        assert sum(n for _, n in own_page(domain).strength) == seen, domain
