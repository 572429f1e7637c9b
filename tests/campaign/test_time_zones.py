from datetime import UTC, datetime

import pytest
from django.urls import reverse

from tests import factories
from tests.table import text_of


@pytest.mark.parametrize(
    ("cookie", "day"),
    [
        ("America/Los_Angeles|-480", "1 March"),
        ("Pacific/Kiritimati|840", "3 March"),
        ("Old/Name|-480", "1 March"),
        *((junk, "2 March") for junk in ("", "America", "../x|y", "|99999", "x|" + "9" * 30)),
    ],
)
def test_a_moment_is_dated_where_the_browser_is(owner, campaign, settings, cookie, day):
    settings.TIME_ZONE = "UTC"
    factories.army_of(campaign, {"Levy": 5})
    hour = 12 if day == "3 March" else 3
    campaign.postings.update(posted=datetime(2026, 3, 2, hour, tzinfo=UTC))
    owner.cookies["marchwarden_zone"] = cookie
    assert f"{day} 2026" in text_of(owner.get(reverse("history", args=[campaign.pk])))
