"""The referee's side of orders and letters, through the pages."""

import pytest
from django.urls import reverse

from battles.secrecy.messages import messages_of, redact_messages
from campaign import ledger
from campaign.messages import dealing, writing
from campaign.messages.writing import Draft
from campaign.models import Army, Domain, Message, Place, Posting
from tests import factories, table
from tests.campaign.time import war
from tests.table import form_data, parsed, submit, text_of


@pytest.fixture
def thar(campaign):
    war.settle(campaign, day=1, takes_orders=True)
    return players(campaign, "Thar")


@pytest.fixture
def agra(thar):
    return players(thar.campaign, "Agra")


@pytest.fixture
def host(thar):
    """At Ash. It has been by Birch, in 3 days, to Cedar, in 4."""
    army = war.host(thar.campaign, "First Host", "Ash", domain=thar)
    for name, days in (("Birch", 3), ("Birch", 0), ("Cedar", 4), ("Ash", 0)):
        war.send(army, name, days)
    return army


@pytest.fixture
def order(thar, host):
    return writing.write(thar, Draft("By night.", host, places("Birch", "Cedar")))


@pytest.fixture
def letter(thar, agra):
    return writing.write(thar, Draft("Let us talk.", reader=agra))


def players(campaign, name, **values):
    domain = factories.Domain(campaign=campaign, name=name, players=True, **values)
    campaign.links.create(domain=domain)
    return domain


def places(*names):
    return [Place.objects.get(name=name) for name in names]


def deal(client, message, kind, **typed):
    return text_of(submit(client, war.address("deal", message, kind), typed, follow=True))


def send(client, page, **typed):
    action = list(parsed(page).iter("form"))[-1].get("action")
    return client.post(action, form_data(page).dict() | typed, follow=True)


def from_home(client, campaign, ending, **typed):
    page = client.get(campaign.get_absolute_url())
    actions = [form.get("action", "") for form in parsed(page).iter("form")]
    nth = next(n for n, action in enumerate(actions) if f"/{ending}/" in action)
    return client.post(actions[nth], form_data(page, nth).dict() | typed, follow=True)


def waiting(campaign):
    return list(campaign.messages.waiting(war.today(campaign)))


def read_by(domain):
    domain = Domain.objects.get(pk=domain.pk)
    return redact_messages(domain, list(messages_of(domain)))


def now(message):
    return Message.objects.get(pk=message.pk)


def test_it_is_out_of_the_way_until_it_is_turned_on(owner, campaign):
    page, switch = (reverse(name, args=[campaign.pk]) for name in ("orders", "take_orders"))
    for sent, on in (({}, False), ({"on": ""}, True), ({"off": ""}, False)):
        if sent:
            owner.post(switch, sent, follow=True)
        assert ("/orders/" in owner.get(campaign.get_absolute_url()).text) == on
        assert owner.get(page).status_code == (200 if on else 404)


def test_home_has_what_waits_and_who_is_ready(owner, campaign, thar, order, letter):
    writing.set_ready(thar, 1)
    said = war.home(owner, campaign)
    assert "Ready: Thar. Not yet: Agra." in said
    assert "First Host → Birch → Cedar “By night.”" in said
    assert "Thar to Agra today “Let us talk.”" in said
    assert "1 order and 1 letter are waiting for you" in text_of(war.preview(owner, campaign, 7))
    table.wait(campaign, 7)
    assert "Not yet ready: Agra, Thar." in war.home(owner, campaign)
    assert (war.where(order.army), len(waiting(campaign))) == ("Ash", 2)


def test_carrying_out_starts_the_march_once_and_taking_it_back_reopens_it(owner, campaign, order):
    page = owner.get(war.address("carry_out", order))
    boxes = form_data(page)
    assert [boxes[n] for n in ("to", "days", "to2", "days2")] == ["Birch", "3", "Cedar", "4"]
    before = Posting.objects.count()
    send(owner, page)
    assert "saved already" in text_of(send(owner, page))
    assert (war.where(order.army), Posting.objects.count()) == (("Ash", "Birch", 4), before + 1)
    assert (waiting(campaign), read_by(order.sender)[0].fate) == ([], "Carried out")
    ledger.reverse(now(order).posting)
    assert "Its march was taken back" in war.home(owner, campaign)
    submit(owner, war.address("carry_out", order))
    assert waiting(campaign) == []


def test_a_march_that_is_refused_leaves_the_order_waiting(owner, campaign, order):
    page = submit(owner, war.address("carry_out", order), {"days": "soon"})
    assert (form_data(page)["days"], waiting(campaign)) == ("soon", [order])


def test_a_route_may_begin_where_the_army_stands(owner, thar, host):
    order = writing.write(thar, Draft("", host, places("Ash", "Birch")))
    submit(owner, war.address("carry_out", order))
    assert war.where(host) == ("Ash", "Birch", 4)


def test_an_order_to_halt_is_carried_out_by_halting(owner, campaign, thar, host):
    war.send(host, "Birch", 3)
    table.wait(campaign, 1)
    order = writing.write(thar, Draft("Halt."))
    submit(owner, war.address("carry_out", order), {"order": "halt"})
    assert (war.where(host), now(order).state) == (("Ash", "Birch", None), "carried out")


def test_it_asks_which_army(owner, campaign, thar, host):
    second = war.host(campaign, "Second Host", "Ash", domain=thar)
    war.host(campaign, "Strangers", "Ash")
    order = writing.write(thar, Draft("Someone go.", route=places("Birch")))
    links = parsed(owner.get(war.address("carry_out", order))).iterfind(".//form//a[@hx-get]")
    choices = {link.text: link.get("href") for link in links}
    assert list(choices) == ["First Host", "Second Host"]
    submit(owner, choices["Second Host"])
    assert (war.where(host), war.where(second)) == ("Ash", ("Ash", "Birch", 4))


def test_an_order_that_changed_is_shown_and_not_carried_out(owner, thar, order, host):
    page = owner.get(war.address("carry_out", order))
    writing.change(thar, order.key, Draft("By night.", host, places("Birch")))
    again = send(owner, page)
    assert "has changed since it was shown to you, so nothing was done" in text_of(again)
    assert (war.where(host), form_data(again)["to2"]) == ("Ash", "")
    send(owner, again)
    assert Army.objects.get().position.course.onward == ()
    assert now(order).state == "carried out"


@pytest.mark.parametrize("kind", ["reply", "refuse", "done", "delay"])
def test_no_form_acts_on_an_order_that_has_changed_or_gone(owner, thar, order, kind):
    page = owner.get(war.address("deal", order, kind))
    writing.change(thar, order.key, Draft("By day."))
    again = send(owner, page, reply="Very well.", days="2")
    assert "nothing was done" in text_of(again)
    assert "By day." in text_of(again)
    assert form_data(again).get("reply", "Very well.").strip() == "Very well."
    writing.withdraw(thar, order.key)
    assert "Its players have withdrawn this order" in text_of(send(owner, again))
    assert (now(order).state, now(order).reply, now(order).arrives) == ("withdrawn", "", None)


@pytest.mark.parametrize("fate", ["has been archived", "has changed sides, and now serves Agra"])
def test_an_army_that_cannot_obey_does_not_march(owner, campaign, order, agra, fate):
    page = owner.get(war.address("carry_out", order))
    Army.objects.update(**{"archived": True} if "archived" in fate else {"domain": agra})
    assert f"First Host {fate}." in war.home(owner, campaign)
    assert f"First Host {fate}. Nothing has marched." in text_of(send(owner, page))
    assert (war.where(order.army), waiting(campaign)) == ("Ash", [order])


def test_an_archived_place_is_not_marched_to(owner, campaign, order):
    Place.objects.filter(name="Cedar").update(archived=True)
    said = text_of(submit(owner, war.address("carry_out", order)))
    assert "Cedar has been archived. Restore it, or name another place." in said
    assert waiting(campaign) == [order]


def test_the_referee_is_told_what_its_writers_no_longer_see(owner, campaign, thar, order):
    Place.objects.filter(name="Birch").update(hidden=(thar.key,))
    assert "hidden from its writers" not in war.home(owner, campaign)
    Place.objects.filter(name="Cedar").update(hidden=True)
    Army.objects.update(hidden=True)
    assert (read_by(thar)[0].army, read_by(thar)[0].route) == ("", ["Birch"])
    said = war.home(owner, campaign)
    for name in ("First Host", "Cedar"):
        assert f"{name} is now hidden from its writers" in said


def test_replying_refusing_marking_done_and_putting_back(owner, campaign, thar, order):
    def seen():
        return read_by(thar)[0].fate, read_by(thar)[0].reply

    postings = Posting.objects.count()
    deal(owner, order, "reply", reply="Which ford?")
    assert seen() == ("With the referee", "Which ford?")
    deal(owner, order, "refuse", reply="It is in flood.")
    assert seen() == ("Refused", "It is in flood.")
    deal(owner, order, "put-back")
    assert seen() == ("With the referee", "")
    from_home(owner, campaign, "done")
    assert seen() == ("Done", "")
    deal(owner, order, "put-back")
    deal(owner, order, "reply", reply="So be it.", done="")
    assert (seen(), Posting.objects.count()) == (("Done", "So be it."), postings)


def test_a_delayed_order_falls_due_and_time_can_stop_there(owner, campaign, order):
    deal(owner, order, "delay", days="3")
    line = "An order reaches First Host: “By night.”"
    assert waiting(campaign) == []
    assert line in war.home(owner, campaign)
    assert "Let 3 days pass" in text_of(war.preview(owner, campaign, "next"))
    page = war.preview(owner, campaign, 7)
    assert war.lines(page) == [line]
    war.confirm(owner, page, {"stop": "0"})
    assert (war.today(campaign), waiting(campaign), war.where(order.army)) == (4, [order], "Ash")
    war.take_time_back(owner, campaign)
    assert waiting(campaign) == []


def test_noting_orders_for_one_army_after_another(owner, campaign, thar, host):
    second = war.host(campaign, "Second Host", "Ash", domain=thar)
    address = reverse("note_order", args=[campaign.pk], query={"whom": f"army-{host.pk}"})
    refused = submit(owner, address, {"to": "Brich", "day": "+5"})
    assert "No place is called Brich" in text_of(refused)
    page = send(owner, refused, to="Birch", to2="Cedar", another="")
    send(owner, page, words="Hold.")
    first, other = campaign.messages.order_by("pk")
    assert [(each.army, each.arrives) for each in (first, other)] == [(host, 6), (second, 6)]
    assert (read_by(thar), waiting(campaign)) == ([], [])
    submit(owner, war.address("change_order", first), {"day": "+2", "to2": ""})
    deal(owner, other, "drop")
    assert war.lines(war.preview(owner, campaign, 7)) == ["Your order for First Host falls due"]
    table.wait(campaign, 2)
    submit(owner, war.address("carry_out", first))
    assert (war.where(host), read_by(thar)) == (("Ash", "Birch", 6), [])


def test_the_referees_letter_arrives_in_its_days(owner, campaign, thar):
    typed = {"words": "Beware.", "signed": "A friend", "days": "2"}
    submit(owner, reverse("write_letter", args=[campaign.pk]), typed)
    line = "A letter signed “A friend” reaches Thar: “Beware.”"
    assert (war.lines(war.preview(owner, campaign, 7)), read_by(thar)) == ([line], [])
    war.let_pass(owner, campaign, 2)
    assert [(each.signed, each.words) for each in read_by(thar)] == [("A friend", "Beware.")]


def test_a_delay_starts_the_calendar(owner, campaign, thar):
    war.settle(campaign, day=None)
    for days, today in (("", None), ("2", 1)):
        submit(owner, reverse("write_letter", args=[campaign.pk]), {"words": "Hail.", "days": days})
        assert (war.today(campaign), len(read_by(thar))) == (today, 1)


def test_a_letter_is_sent_on_and_can_be_changed_at_any_time(owner, campaign, letter, agra):
    assert "Say how many days it takes." in text_of(from_home(owner, campaign, "send"))
    from_home(owner, campaign, "send", days="4")
    table.wait(campaign, 5)
    deal(owner, letter, "send", signed="A friend")
    assert (now(letter).arrives, read_by(agra)[0].signed) == (5, "A friend")
    deal(owner, letter, "send", days="2")
    assert (now(letter).arrives, read_by(agra)) == (8, [])
    deal(owner, letter, "lose")
    table.wait(campaign, 5)
    assert (read_by(agra), read_by(letter.sender)[0].fate) == ([], "Sent")
    deal(owner, letter, "put-back")
    assert waiting(campaign) == [letter]


@pytest.mark.parametrize("lost", ["on", None])
def test_a_third_domain_reads_a_letter(owner, campaign, thar, letter, agra, lost):
    kush = players(campaign, "Kush")
    deal(owner, letter, "send", days="1")
    before = read_by(thar)
    deal(owner, letter, "read", days="3", lost=lost)
    table.wait(campaign, 2)
    assert (len(read_by(agra)), read_by(kush)) == (0 if lost else 1, [])
    table.wait(campaign, 1)
    assert ([each.words for each in read_by(kush)], read_by(thar)) == (["Let us talk."], before)


def test_a_name_that_gives_a_domain_away_is_asked_about(owner, campaign, thar, letter, agra):
    players(campaign, "Kush")
    Domain.objects.filter(pk=thar.pk).update(hidden=[thar.key])
    assert "players of Kush do not know of Thar" in deal(owner, letter, "read", days="0")
    address = reverse("write_letter", args=[campaign.pk], query={"to": agra.pk})
    said = text_of(submit(owner, address, {"words": "Hail.", "signed": "The king of THAR"}))
    assert "players of Agra do not know of Thar" in said
    asked = from_home(owner, campaign, "send", days="0")
    assert (read_by(agra), campaign.messages.count()) == ([], 1)
    table.confirm(owner, war.address("deal", letter, "send"), asked)
    assert read_by(agra)[0].signed == "Thar"
    submit(owner, address, {"words": "Hail.", "signed": "Lothar"})
    assert len(read_by(agra)) == 2


def test_the_page_has_each_part_in_turn_by_domain_and_in_pages(owner, campaign, order, agra):
    for n in range(52):
        dealing.write_letter(agra, "", f"<{n}>", {0: 9, 1: 2}.get(n, 0))
    address = reverse("orders", args=[campaign.pk])
    said = text_of(owner.get(address))
    parts = ["Waiting for you", "By night.", "On their way", "<1>", "<0>", "Past", "<51>", "<5>"]
    assert sorted(parts, key=said.index) == parts
    assert "<2>" in text_of(owner.get(address + "?page=2"))
    assert "By night." not in text_of(owner.get(f"{address}?domain={agra.pk}"))
    assert "<1>" not in text_of(owner.get(f"{address}?domain={order.sender_id}"))


def test_news_on_its_way_is_listed_and_falls_due(owner, campaign, thar):
    typed = {"words": "Smoke in the east", "days": "3"}
    submit(owner, reverse("add_sighting", args=[campaign.pk]), typed)
    assert war.lines(war.preview(owner, campaign, 7)) == [
        "News reaches everyone: “Smoke in the east”"
    ]
    assert "“Smoke in the east” Change" in text_of(owner.get(reverse("orders", args=[campaign.pk])))


def test_players_words_are_plain_text(owner, campaign, thar, host):
    words = "<b id=x>**[a](b)**</b>"
    order = writing.write(thar, Draft(words))
    dealing.delay(writing.write(thar, Draft(words)), 1)
    for page in (
        owner.get(campaign.get_absolute_url()),
        owner.get(reverse("orders", args=[campaign.pk])),
        owner.get(war.address("carry_out", order)),
        war.preview(owner, campaign, 2),
    ):
        assert words in text_of(page)
        assert parsed(page).find(".//*[@id='x']") is None


def test_the_sample_has_an_order_waiting_and_a_letter_on_its_way(owner, sample):
    said = war.home(owner, sample)
    assert "The Saltmere fyrd → Ulfkell’s Fort" in said
    assert "A letter signed “Ulfkell” reaches Saltmere" in said
