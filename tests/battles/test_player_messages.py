"""A domain's link writes orders and letters, for its own domain and nothing more."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from battles.models import Sighting
from battles.publishing.sightings import tell
from battles.views.player_messages import WRITES
from campaign import links
from campaign.access import preview_token
from campaign.messages import dealing
from campaign.messages.writing import MOST_STOPS, MOST_WAITING, Draft, write
from campaign.models import Army, Campaign, Domain, Message, Place
from campaign.models.messages import MAX_WORDS
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from campaign.places import marches
from tests import factories, table
from tests.campaign.time import war
from tests.table import HTMX, form_data, text_of


class Phone:
    def __init__(self, campaign, name):
        self.army = factories.army_of(campaign, {"Levy": 9}, name=f"{name} host", domain__name=name)
        self.domain, self.client = self.army.domain, Client()
        links.make(campaign, self.domain)
        self.link = campaign.links.get(domain=self.domain)
        self.address = reverse("player_orders", args=[self.link.token])

    def form(self, query=""):
        return form_data(self.client.get(self.address + query), 0).dict()

    def post(self, headers=None, **data):
        return self.client.post(self.address, data, headers=headers)

    def send(self, words, **typed):
        assert self.post(**self.form() | {"words": words} | typed).status_code == 302
        return Message.objects.latest("pk")

    def reads(self):
        return text_of(self.client.get(self.address).text)


@pytest.fixture
def thar(campaign):
    war.settle(campaign, day=10, takes_orders=True)
    store.replace(campaign, "map", cleaned(factories.picture()), shared=True)
    for n, name in enumerate(("Ford", "Kirkuk"), 1):
        Place.objects.create(campaign=campaign, name=name, x=n / 4, y=0.5)
    return Phone(campaign, "Thar")


@pytest.fixture
def agra(campaign, thar):
    return Phone(campaign, "Agra")


def deal(message, **values):
    Message.objects.filter(pk=message.pk).update(**values)


def test_an_order_is_sent_changed_and_withdrawn(thar):
    order = thar.send("By night.", army="Thar host", stop1="ford", stop2="Kirkuk")
    assert (order.kind, order.sender, order.army) == ("order", thar.domain, thar.army)
    assert "Your order for Thar host March to Ford, then Kirkuk By night." in thar.reads()
    assert "With the referee Written Day 10, today" in thar.reads()

    form = thar.form(f"?change={order.key}")
    assert (form["army"], form["stop2"]) == ("Thar host", "Kirkuk")
    assert thar.post(**form | {"words": "By day.", "stop1": ""}).status_code == 302
    assert "March to Kirkuk By day." in thar.reads()

    assert [thar.post(withdraw=order.key).status_code for _ in range(2)] == [302, 302]
    assert Message.objects.get().state == "withdrawn"


def test_they_see_what_became_of_an_order(campaign, thar):
    order = thar.send("March.")
    deal(order, arrives=12)
    assert "On its way" in thar.reads()
    assert thar.post(withdraw=order.key).status_code == 409
    deal(order, state="refused", reply="The river is up.")
    table.wait(campaign, 3)
    assert "Refused Written Day 10, 3 days ago The referee: The river is up." in thar.reads()


def test_a_letter_shows_from_its_day_with_its_true_age_above_older_things(campaign, thar, agra):
    deal(thar.send("Let us talk.", to="Agra"), state="sent", arrives=14, signed="A friend")
    table.wait(campaign, 3)
    agra.send("Hold.")
    assert "Let us talk" not in agra.reads()
    table.wait(campaign, 1)
    assert (
        "from a friend Let us talk. Sent Day 10, 4 days ago · Reached you Day 14 Your order Hold."
    ) in agra.reads()


def test_sending_twice_is_once_but_the_same_words_can_be_sent_afresh(thar, agra):
    form = thar.form() | {"words": "Hold."}
    assert [phone.post(**form).status_code for phone in (thar, thar, agra)] == [302] * 3
    assert [each.sender for each in Message.objects.order_by("pk")] == [thar.domain, agra.domain]
    thar.post(**form | {"words": "Other words, from a second phone."})
    thar.send("Hold.")
    assert Message.objects.filter(sender=thar.domain).count() == 3


@pytest.mark.parametrize("headers", [None, HTMX])
def test_a_change_that_comes_too_late_is_refused_and_keeps_the_words(thar, headers):
    order = thar.send("March.")
    form = thar.form(f"?change={order.key}") | {"words": "Stay!"}
    deal(order, state="done")
    refused = thar.post(headers, **form)
    assert refused.status_code == 409
    assert "Not sent. That is no longer waiting" in text_of(refused.text)
    assert thar.post(**form_data(refused, 0).dict()).status_code == 302
    assert [each.words for each in Message.objects.order_by("pk")] == ["March.", "Stay!"]


def test_ready_is_set_and_unset_for_the_day_that_they_saw(campaign, thar):
    def ready_after(day):
        status = thar.post(ready=day).status_code
        return status, Domain.objects.get(pk=thar.domain.pk).ready_on

    assert [ready_after(day) for day in (10, "no", 10)] == [(302, 10), (302, None), (302, 10)]
    assert "you are ready" in thar.reads()
    table.wait(campaign, 1)
    assert "you are ready" not in thar.reads()
    assert ready_after(10) == (409, 10)


@pytest.mark.parametrize("why", ["table", "preview", "revoked", "hidden", "archived", "off"])
def test_only_a_domains_own_link_writes(campaign, owner, thar, why):
    order, token = thar.send("March."), thar.link.token
    if why == "table":
        token = campaign.links.create().token
    elif why == "preview":
        token = preview_token(campaign.pk, thar.domain.pk)
    elif why == "revoked":
        thar.link.delete()
    elif why == "off":
        Campaign.objects.update(takes_orders=False)
    else:
        Domain.objects.update(**{why: True})
    address, before = reverse("player_orders", args=[token]), list(Message.objects.values())
    tries = {"words": "x"}, {"words": "x", "change": order.key}, {"withdraw": order.key}
    for data in (*tries, {"ready": 10}):
        assert owner.post(address, data).status_code == (409 if why == "preview" else 404)
    assert list(Message.objects.values()) == before
    assert Domain.objects.get().ready_on is None
    room = owner.get(reverse("player_domain", args=[token]))
    assert ("/orders/" in room.text) == (why == "preview")


@pytest.mark.parametrize("headers", [None, HTMX])
def test_a_secret_gets_the_answer_of_what_does_not_exist(campaign, thar, agra, headers):
    key = "0123456789abcdef"
    tries = [{"army": "Ghosts"}, {"to": "Cabal"}, {"change": key}, {"withdraw": key}]
    tries += [{"army": "Thar host", "stop1": name} for name in ("Lair", "A rival’s goal")]
    tries += [{"change": key[::-1]}, {"withdraw": key[::-1]}, {"army": "Raiders"}]

    def answers():
        got = [thar.post(headers, words="x", **data) for data in tries]
        got.append(thar.client.get(f"{thar.address}?change={key}"))
        return [(each.status_code, dict(each.headers), each.content) for each in got]

    before = answers()
    factories.Army(campaign=campaign, domain=thar.domain, name="Ghosts", hidden=True)
    factories.Army(campaign=campaign, domain=agra.domain, name="Raiders")
    factories.Domain(campaign=campaign, name="Cabal", hidden=True)
    Place.objects.create(campaign=campaign, name="Lair", x=0.1, y=0.1, hidden=True)
    marches.march(agra.army, Place.objects.create(campaign=campaign, name="A rival’s goal"), 0)
    write(agra.domain, Draft("x"), key)
    campaign.messages.create(kind="order", sender=thar.domain, day=10, key=key[::-1], words="x")
    assert answers() == before
    assert {status for status, *_ in before[:-1]} == {409}
    assert [each.state for each in Message.objects.all()] == ["waiting"] * 2


def test_the_list_names_only_what_they_know_now(thar, agra):
    thar.send("March.", army="Thar host", stop1="Ford", stop2="Kirkuk")
    thar.send("Greetings.", to="Agra")
    for model, name in ((Army, "Thar host"), (Place, "Ford"), (Domain, "Agra")):
        model.objects.filter(name=name).update(hidden=True)
        assert name not in thar.client.get(thar.address).text
    assert "Your order March to Kirkuk March." in thar.reads()


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"words": " "}, "Write something"),
        ({"words": "x" * (MAX_WORDS + 1)}, "the most is 2,000"),
        ({"stop1": "Ford"}, "Choose the army"),
        ({"to": "Agra", "army": "Thar host"}, "A letter has no army"),
        ({"to": "Thar"}, "Choose a domain"),
        ({f"stop{MOST_STOPS + 1}": "Ford"}, "at most 12 stops"),
        ({"change": "\0"}, "no longer waiting"),
    ],
)
def test_bad_input_is_refused_and_kept(thar, agra, typed, said):
    typed = {"words": "Mine."} | typed
    refused = thar.post(**typed)
    assert said in text_of(refused.text)
    assert form_data(refused, 0)["words"].strip() == typed["words"].strip()
    assert not Message.objects.exists()


def test_only_so_many_wait_and_only_so_many_come_at_once(thar, agra, monkeypatch):
    monkeypatch.setattr("battles.views.limiting.time", lambda: 0)
    statuses = [thar.post(HTMX, words=f"No. {n}").status_code for n in range(WRITES.most + 1)]
    assert statuses == [200] * MOST_WAITING + [409] * (WRITES.most - MOST_WAITING) + [429]
    assert Message.objects.count() == MOST_WAITING
    agra.send("x\r\n" * (MAX_WORDS // 2))


def test_words_stay_text(thar, agra):
    words = "<b>bold</b> **bold** [a](http://example.com)"
    deal(thar.send(words, to="Agra"), state="sent", arrives=10, reply=words)
    assert (thar.reads().count(words), agra.reads().count(words)) == (2, 1)


def test_the_poll_leaves_the_box_alone_and_queries_stay_level(thar, agra):
    def queries(count):
        for n in range(count):
            thar.send(f"No. {n}", army="Thar host", stop1="Ford")
            deal(agra.send(f"No. {n}", to="Thar"), state="sent", arrives=10)
        with CaptureQueriesContext(connection) as made:
            thar.client.get(thar.address)
        return len(made)

    assert queries(1) == queries(4) <= 24
    polled = thar.client.get(f"{thar.address}?seen=0", headers=HTMX).text
    assert "No. 3" in polled
    assert "<textarea" not in polled


def test_news_shows_its_true_age_and_goes_with_what_it_tells_of(campaign, thar, agra):
    ford = Place.objects.get(name="Ford")
    tell(Sighting(campaign=campaign, words="Smoke", day=8, size=300), ford, days=2)
    battle = table.begin(campaign, agra.army, "9 levy", title="The rout")
    battle.update(shared=True)
    news = {"kind": "news", "state": "sent", "day": 10, "arrives": 12}
    campaign.messages.create(reader=thar.domain, battle=battle.slug, **news)
    assert [words for words in ("Smoke", "The rout") if words in thar.reads()] == []
    table.wait(campaign, 2)
    assert "Smoke Ford · About 300 strong · Day 8, 4 days ago · Reached you Day 12" in thar.reads()
    assert "The rout Day 10, 2 days ago" in thar.reads()
    assert ("Smoke" in agra.reads(), "The rout" in agra.reads()) == (True, False)
    battle.update(shared=False)
    Place.objects.filter(pk=ford.pk).update(hidden=True)
    assert "What you send will be listed here" in thar.reads()


def test_a_third_domain_reads_a_letter_as_it_was(campaign, thar, agra):
    keld, letter = Phone(campaign, "Keld"), thar.send("Let us talk.", to="Agra")
    dealing.let_read(letter, keld.domain, letter.signed, 0)
    assert "An intercepted letter from Thar to Agra Let us talk." in keld.reads()
    Phone(campaign, "Zor")
    thar.send("Other words.", to="Zor", change=letter.key)
    assert "An intercepted letter from Thar Let us talk." in keld.reads()
