"""What players know of others, from the referee and from shared battles."""

import pytest
from django.test import Client
from django.urls import reverse

from battles.replay.record import Record
from battles.secrecy.sharing import Sharing, share
from campaign import links
from campaign.models import Place
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from tests import factories, table
from tests.campaign.time.war import host, place, send, settle
from tests.secrecy.scenes import SECRET
from tests.table import form_data, parsed, submit, text_of


@pytest.fixture
def ours(campaign):
    settle(campaign, day=5)
    store.replace(campaign, "map", cleaned(factories.picture()), shared=True)
    place(campaign, "Ford", x=0.5, y=0.5)
    return host(campaign, "Red", domain__players=True)


@pytest.fixture
def theirs(campaign, ours):
    army = factories.army_of(campaign, {"Levy": 171}, name="Blue")
    send(army, "Ford")
    return army


def get(campaign, domain, page):
    return Client().get(links.make(campaign, domain).get_absolute_url() + page)


def read(campaign, domain=None, page="sightings/"):
    return text_of(get(campaign, domain, page))


def tokens(campaign, domain=None):
    marks = parsed(get(campaign, domain, "map/")).iter("{http://www.w3.org/2000/svg}a")
    return [mark[0].text for mark in marks if mark.get("class").startswith("token")]


def tell(owner, campaign, query="", **typed):
    return submit(owner, reverse("add_sighting", args=[campaign.pk]) + query, typed)


def test_one_from_a_real_army_looks_like_a_false_one_and_stays_put(owner, campaign, ours, theirs):
    tell(owner, campaign, f"?army={theirs.pk}")
    true, size = get(campaign, ours.domain, "domain/").content, campaign.sightings.get().size
    assert size != 171
    campaign.sightings.all().delete()
    tell(owner, campaign, words="Blue", place="Ford", size=size)
    assert get(campaign, ours.domain, "domain/").content == true
    send(theirs, "Birch")
    table.wait(campaign, 3)
    assert f"3 days ago · Ford Blue About {size} strong · Day 5" in read(campaign, None, "world/")
    assert tokens(campaign) == [f"Blue: about {size} strong, Ford, 3 days ago"]


def test_one_domain_can_be_told_alone(owner, campaign, ours):
    rival = host(campaign, "Green", domain__players=True).domain
    tell(owner, campaign, f"?domain={ours.domain_id}", words="Wolves", place="Ford")
    for page in ("sightings/", "map/"):
        heard = ["Wolves" in read(campaign, who, page) for who in (ours.domain, rival, None)]
        assert heard == [True, False, False]


def test_a_hidden_place_is_refused_and_later_hiding_withholds_it(owner, campaign, ours):
    place(campaign, SECRET, hidden=True)
    assert "is hidden from players" in text_of(tell(owner, campaign, words="Bats", place=SECRET))
    assert "still to come" in text_of(tell(owner, campaign, words="Bats", day="Day 6"))
    assert not campaign.sightings.exists()
    tell(owner, campaign, words="Bats", place="Ford")
    Place.objects.filter(name="Ford").update(hidden=True)
    assert "Bats" not in read(campaign)
    assert "who do not know of Ford" in text_of(owner.get(reverse("sightings", args=[campaign.pk])))


def test_filling_in_names_nothing_hidden(owner, campaign, ours):
    place(campaign, SECRET, hidden=True)
    army = host(campaign, SECRET, SECRET, hidden=True)
    form = form_data(owner.get(reverse("add_sighting", args=[campaign.pk]), {"army": army.pk}))
    assert (form["words"].strip(), form["place"]) == ("An army", "")


def test_filling_in_counts_no_hidden_unit(owner, campaign, theirs):
    def size():
        page = owner.get(reverse("add_sighting", args=[campaign.pk]), {"army": theirs.pk})
        return int(form_data(page)["size"])

    seen = size()
    unit = factories.unit_of(theirs, 700, hidden=True)
    assert size() == seen
    table.in_grid(owner, unit, hidden=None)
    assert size() > seen


def test_it_can_be_edited_and_removed(owner, campaign, ours):
    tell(owner, campaign, words="Bats", place="Ford", day="Day 4")
    address = reverse("edit_sighting", args=[campaign.pk, campaign.sightings.get().pk])
    submit(owner, address, {"words": "Owls"})
    assert "yesterday · Ford Owls" in read(campaign)
    removal = form_data(owner.get(address)).dict() | {"remove": ""}
    assert [owner.post(address, removal).status_code for _ in range(2)] == [302, 302]
    assert "Owls" not in read(campaign)


def test_a_shared_battle_leaves_one_until_it_is_unshared_or_hidden(campaign, ours, theirs):
    battle = table.begin(campaign, ours, theirs, place="Ford")
    assert tokens(campaign, ours.domain) == []
    share(battle, Sharing(shared=True))
    for reader in (ours.domain, None):
        (mark,) = tokens(campaign, reader)
        assert mark.startswith("Blue: about ")
        assert mark.endswith(" levy, Ford, today")
    share(battle, Sharing(enemy_figures="exact"))
    assert "Blue 171 levy" in read(campaign, ours.domain, "domain/")
    share(battle, Sharing(hide={"site": True}))
    assert (tokens(campaign), "Ford" in read(campaign)) == ([], False)
    share(battle, Sharing(hide={Record(battle).state.sides[1].armies[0].key: True}))
    assert "Nothing has been seen" in read(campaign, ours.domain)


def test_a_hidden_place_that_a_report_names_is_not_put_on_the_map(campaign, ours, theirs):
    battle = table.begin(campaign, ours, theirs, place="Ford")
    Place.objects.filter(name="Ford").update(hidden=True)
    share(battle, Sharing(shared=True, hide={"site": False}))
    assert ("Ford" in read(campaign), tokens(campaign)) == (True, [])


def test_a_force_is_sighted_once_as_it_was_last_met(campaign, ours, theirs):
    for name in ("Ford", "Birch"):
        share(table.begin(campaign, ours, theirs, place=name), Sharing(shared=True))
    text = read(campaign, ours.domain)
    assert (text.count("Blue"), "Birch" in text, "Ford" in text) == (1, True, False)


def test_one_told_before_there_was_a_date_is_not_dated_by_an_edit(owner, campaign):
    tell(owner, campaign, words="Smoke")
    settle(campaign, day=5)
    address = reverse("edit_sighting", args=[campaign.pk, campaign.sightings.get().pk])
    submit(owner, address, {"words": "Black smoke"})
    assert list(campaign.sightings.values_list("words", "day")) == [("Black smoke", None)]
    submit(owner, address, {"day": "3"})
    assert campaign.sightings.get().day == 3
