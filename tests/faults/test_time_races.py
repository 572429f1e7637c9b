"""Many referees let the same week pass, or take it back, at once."""

from django.urls import reverse

from campaign.models.campaigns import new_token
from campaign.roster import purses
from tests import factories
from tests.campaign.time import war
from tests.faults.test_races import AT_ONCE, army, race, servers  # noqa: F401
from tests.table import form_data


def test_one_week_passes_and_is_taken_back_once(race, owner, campaign, army):  # noqa: F811
    war.settle(campaign, day=1, recovery_days=3, period_days=7)
    war.set_wage(campaign, 2)
    purses.pay(army.domain, 1000)
    factories.correct(army.units.get(), 90, 10)
    war.send(army, "Ash", 4)
    before, typed = war.state(campaign), form_data(war.preview(owner, campaign, 7)).dict()
    del typed["csrfmiddlewaretoken"]
    address = reverse("let_time_pass", args=[campaign.pk]) + "?days=7"

    race([(address, typed | {"once": new_token()}) for _ in range(AT_ONCE)])
    assert (war.today(campaign), war.purse(army.domain)) == (8, 800)
    assert (war.where(army), war.numbers(army)) == ("Ash", [(100, 0)])

    race([(war.address("take_time_back", campaign.postings.get(kind="time")), {})] * AT_ONCE)
    assert war.state(campaign) == before
