import re
from traceback import walk_stack

from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign import ledger
from campaign.messages import dealing
from campaign.models import Army, Entry, Unit
from campaign.roster import purses
from tests.benchmarks.campaigns import grown
from tests.campaign.time import war
from tests.routes import add_columns, every_route
from tests.table import rolled_back

WHOLE_CAMPAIGN = ("download_campaign", "export_chronicle")


def query_counts(client, campaign):
    # Where nobody recovers in the week, nobody's name is looked up.
    unit = Unit.objects.filter(campaign=campaign).earliest("pk")
    ledger.post(campaign, "correct", [Entry(unit=unit, wounded=1, due=campaign.today + 1)])
    # The payment to take back: on the one that opened a purse, a payday may rest.
    purses.pay(unit.army.domain, 5)
    # Where no armies meet, nobody's allies are looked up.
    other = Army.objects.filter(campaign=campaign).exclude(domain=unit.army.domain).earliest("pk")
    for army in (unit.army, other):
        war.send(army, "The crossroads", 2)
    counts = {}
    for route in every_route(campaign):
        if route.method == "get":
            with CaptureQueriesContext(connection) as queries:
                client.get(route.address)
            counts[str(route)] = len(queries)
    return counts


def test_query_counts_stay_level_as_a_campaign_grows(owner, referee):
    # With four sessions, a feed has a battle that none of its three recaps holds.
    small = query_counts(owner, grown(referee, domains=2, armies=2, units=4, battles=4, entries=9))
    large = grown(referee, domains=6, armies=30, units=90, battles=14, entries=300)
    assert query_counts(owner, large) == small
    assert small.pop("home") <= 36  # it has a little of everything, and five are for orders
    assert {name.split()[0] for name, count in small.items() if count > 24} <= set(WHOLE_CAMPAIGN)


def test_home_asks_nothing_about_orders_unless_they_are_taken(owner, referee):
    campaign = grown(referee, domains=2, armies=2, units=4, battles=4, entries=9)
    dealing.take_orders(campaign, False)
    with CaptureQueriesContext(connection) as queries:
        owner.get(campaign.get_absolute_url())
    assert [each for each in queries if "campaign_message" in each["sql"]] == []
    assert len(queries) <= 31


def test_query_counts_stay_level_with_columns_of_its_own(owner, referee):
    small = grown(referee, domains=2, armies=2, units=4, battles=4, entries=9)
    large = grown(referee, domains=6, armies=30, units=90, battles=4, entries=9)
    assert query_counts(owner, add_columns(large)) == query_counts(owner, add_columns(small))


def test_templates_run_no_queries(owner, furnished):
    def note_templates(execute, *details):
        frames = (frame for frame, _ in walk_stack(None))
        # Django fetches the login lazily, which on a public page is when the menu asks for it.
        if not re.search('FROM "(django_session|campaign_referee)" WHERE', details[0]):
            files = (frame.f_code.co_filename for frame in frames)
            found.update((name, details[0][:80]) for name in files if name.endswith(".html"))
        return execute(*details)

    found = set()
    for route in every_route(furnished):
        with rolled_back(), connection.execute_wrapper(note_templates):
            getattr(owner, route.method)(route.address)
    assert found == set()
