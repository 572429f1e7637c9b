from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.benchmarks.campaigns import grown
from tests.routes import every_route

WHOLE_CAMPAIGN = "download_campaign"


def query_counts(client, campaign):
    counts = {}
    for route in every_route(campaign):
        if route.method == "get":
            with CaptureQueriesContext(connection) as queries:
                client.get(route.address)
            counts[str(route)] = len(queries)
    return counts


def test_query_counts_stay_level_as_a_campaign_grows(owner, referee):
    small = query_counts(owner, grown(referee, domains=2, armies=2, units=4, battles=1, entries=9))
    large = grown(referee, domains=6, armies=30, units=90, battles=14, entries=300)
    assert query_counts(owner, large) == small
    assert {name for name, count in small.items() if count > 15} == {WHOLE_CAMPAIGN}
