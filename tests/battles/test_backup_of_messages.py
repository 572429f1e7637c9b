"""Orders, letters and news in the campaign file."""

import pytest
from django.core.exceptions import ValidationError

from battles.backup.restore import check, restore
from battles.backup.write import write
from battles.models import Sighting
from battles.publishing.sightings import tell
from battles.secrecy.messages import messages_of, redact_messages
from battles.secrecy.sharing import Sharing, share
from campaign import ledger
from campaign.messages import dealing, writing
from campaign.models import Domain
from tests import table
from tests.battles.test_backup import changed
from tests.campaign.time.war import host, place, send, settle


@pytest.fixture
def file(campaign):
    """In order: an order, a letter, its reading, a sighting, and a battle that Green knows by."""
    settle(campaign, day=5, takes_orders=True)
    red, blue, green = (host(campaign, n, domain__players=True) for n in ("Red", "Blue", "Green"))
    order = writing.write(red.domain, writing.Draft("March", red, [place(campaign, "Ford")]))
    dealing.mark_carried_out(order, send(red, "Ford"))
    letter = writing.write(red.domain, writing.Draft("Parley", reader=blue.domain))
    dealing.send_on(letter, 4, "Red", letter.words)
    dealing.let_read(letter, green.domain, "Red", 1)
    tell(Sighting(campaign=campaign, words="Smoke", domain=blue.domain, day=5), None, 3)
    share(table.begin(campaign, red, blue), Sharing(shared=False, news={green.domain_id: 2}))
    table.wait(campaign, 2)
    return write(campaign)


def read_by_each(campaign):
    domains = Domain.objects.filter(campaign=campaign).order_by("pk")
    return [redact_messages(each, list(messages_of(each))) for each in domains]


def test_a_restored_campaign_goes_on_as_the_first_does(campaign, referee, file):
    copy = restore(file, referee)
    assert write(copy) == file
    for each in (campaign, copy):
        ledger.reverse(each.postings.get(kind="time"))
        assert not each.battles.get().shared
        table.wait(each, 4)
    assert read_by_each(copy) == read_by_each(campaign)
    assert [len(each) for each in read_by_each(copy)] == [2, 2, 2]


@pytest.mark.parametrize(
    ("rows", "index", "damage"),
    [
        ("messages", 0, {"sender": None}),
        ("messages", 0, {"state": "sent", "arrives": 5}),
        ("messages", 1, {"reader": None}),
        ("messages", 1, {"arrives": None}),
        ("messages", 1, {"copy_of": 3}),
        ("messages", 3, {"reader": None}),
        ("messages", 4, {"battle": "0" * 10}),
        ("waypoints", 0, {"message": 2}),
    ],
)
def test_ones_that_do_not_add_up_are_refused(file, rows, index, damage):
    with pytest.raises(ValidationError, match=r"damaged.*(letters|news|routes)"):
        check(changed(lambda whole: whole[rows][index].update(damage))(file))
