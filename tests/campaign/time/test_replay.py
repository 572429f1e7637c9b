"""The war, replayed: on the referee's map, and in their copy of the website."""

import pytest
from django.urls import reverse

from campaign import ledger
from campaign.models import Army, Campaign, Place
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from campaign.places import sieges
from campaign.places.map import drawn, referees_ground, referees_map
from campaign.places.replay import Moment, Replay
from campaign.roster import alliances, archiving, changes, editing
from tests import factories, table
from tests.campaign.as_if_never import stories
from tests.campaign.as_if_never.first import First
from tests.campaign.as_if_never.start import furnish
from tests.campaign.time.war import host, place, send, settle
from tests.publishing import followed_links, war_zip
from tests.table import parsed, text_of, wait


def give_a_map(campaign):
    store.replace(campaign, "map", cleaned(factories.picture()), shared=True)
    for n, pk in enumerate(Place.objects.filter(campaign=campaign).values_list("pk", flat=True)):
        Place.objects.filter(pk=pk).update(x=(n + 1) * 0.19 % 1, y=(n + 1) * 0.37 % 1)


def marks(shown):
    """All but where they lead."""
    pins = sorted(pin._replace(address="") for pin in shown.pins)
    tokens = {(*each.force[:4], each.force.hidden, each.x, each.y) for each in shown.tokens}
    return pins, tokens, sorted(shown.elsewhere)


def live(campaign):
    return marks(referees_map(Campaign.objects.get(pk=campaign.pk)))


def replayed(campaign, moment):
    campaign = Campaign.objects.get(pk=campaign.pk)
    return marks(drawn(Replay(campaign).scene(moment), referees_ground(campaign)))


def page(client, campaign, query=""):
    return client.get(reverse("replay", args=[campaign.pk]) + query, follow=True)


def step(response, name):
    return parsed(response).find(f".//a[@id='{name}']").get("href").partition("?")[2]


class War:
    """It notes the live map at the end of each day and each session."""

    def __init__(self, campaign, red, blue):
        self.campaign, self.days, self.sessions = campaign, {}, []
        campaign.sessions.get_or_create(number=1)
        keep = place(campaign, "Keep", domain=blue.domain)
        green = host(campaign, "Green", "Cedar")
        give_a_map(campaign)
        unit = red.units.get()
        send(red, "Keep", 3)
        self.wait(3)
        sieges.besiege(keep, blockade=False)  # Day 4
        factories.change(unit, "recruit", 20)
        self.wait(2, then=2)
        changes.transfer(unit, green)  # Day 6
        mistake = factories.change(blue.units.get(), "recruit", 7)
        ledger.reverse(mistake)
        self.wait(1)
        sieges.surrender(keep, red.domain_id)  # Day 7
        self.wait(2, then=3)
        green = Army.objects.get(pk=green.pk)  # Day 9
        green.domain = blue.domain
        editing.edit(green, ["domain"])
        alliances.ally(red.domain, [blue.domain_id])
        self.wait(1)
        archiving.archive(Army.objects.get(pk=blue.pk))  # Day 10
        self.wait(1)
        archiving.archive(Place.objects.get(name="Birch"))  # Day 11
        self.wait(1)
        self.sessions.append(live(campaign))

    def wait(self, days, then=None):
        for _ in range(days):
            self.days[self.campaign.today] = live(self.campaign)
            wait(self.campaign, 1)
            self.campaign.refresh_from_db()
        if then:
            self.sessions.append(live(self.campaign))
            self.campaign.sessions.create(number=then)


@pytest.fixture
def war(dated, red, blue):
    return War(dated, red, blue)


def test_each_day_and_each_session_is_as_the_map_was_then(war):
    assert {day: replayed(war.campaign, Moment(day)) for day in war.days} == war.days
    ends = Replay(war.campaign).sessions()
    assert ends == [Moment(6, 1), Moment(9, 2), Moment(12, 3)]
    assert [replayed(war.campaign, each) for each in ends] == war.sessions


def test_what_was_done_before_any_session_is_there_in_each(war):
    editing.delete_session(war.campaign.sessions.get(number=1))
    ends = Replay(war.campaign).sessions()
    assert [replayed(war.campaign, each) for each in ends] == war.sessions[1:]


@pytest.mark.parametrize("seed", [1, 3, 9, 15])
def test_the_present_is_the_live_map_whatever_is_taken_back(owner, campaign, seed):
    furnish(campaign)
    first = First(owner, Campaign.objects.get())
    for each in stories.entangled(seed):
        first.play(each)
        campaign.refresh_from_db()
        give_a_map(campaign)
        assert replayed(campaign, Moment(campaign.day)) == live(campaign)


def test_a_loss_that_is_taken_back_never_shows_even_in_a_unit_that_moved(dated, red, blue):
    give_a_map(dated)
    loss = factories.change(red.units.get(), "desert", 10)
    wait(dated, 1)
    changes.transfer(red.units.get(), blue)
    wait(dated, 1)
    ledger.reverse(loss)
    dated.refresh_from_db()
    heads = [sorted(a.heads for a in Replay(dated).scene(Moment(day)).armies) for day in (1, 2)]
    assert heads == [[100, 100], [0, 200]]


def test_the_page_steps_by_days_and_events_and_gives_no_orders(owner, war):
    shown = page(owner, war.campaign, "?day=7")
    steps = [step(shown, name) for name in ("earlier-event", "earlier", "later", "later-event")]
    assert steps == ["day=4", "day=6", "day=8", "day=9"]
    assert all(words in text_of(shown) for words in ("The past", "5 days ago", "Keep passed to"))
    assert "/march/" not in shown.text
    assert "/pins/" not in shown.text
    assert "Red laid siege to Keep." in text_of(page(owner, war.campaign, "?day=4"))


@pytest.mark.parametrize(
    ("query", "day"),
    [("", 10), ("?day=x", 10), ("?day=-5", 1), ("?day=99", 12), ("?on=Day+3", 3), ("?on=-2", 10)],
)
def test_any_address_gives_a_day_of_the_war(owner, war, query, day):
    assert parsed(page(owner, war.campaign, query)).find(".//h1").text == f"Day {day}"


def test_a_typed_day_outside_the_war_is_refused_and_kept(owner, war):
    shown = page(owner, war.campaign, "?day=5&on=Day+40")
    assert "Give a day from Day 1 to Day 12." in text_of(shown)
    assert (parsed(shown).find(".//h1").text, 'value="Day 40"' in shown.text) == ("Day 5", True)


def test_a_battle_is_marked_on_its_day_alone(owner, sample):
    battle = sample.battles.filter(status="posted").exclude(site=None).latest("day")
    for day, marked in ((battle.day, True), (battle.day - 1, False)):
        spots = parsed(page(owner, sample, f"?day={day}")).iter()
        found = [each.get("href") for each in spots if "battle-spot" in each.get("class", "")]
        assert (battle.url("report") in found) == marked


def test_with_no_dates_it_steps_by_session(owner, campaign):
    settle(campaign, day=None)
    campaign.sessions.get_or_create(number=1)
    red = host(campaign, "Red", "Ash")
    give_a_map(campaign)
    assert "Replay the war" not in owner.get(reverse("map", args=[campaign.pk])).text
    campaign.sessions.create(number=2)
    send(red, "Birch")
    give_a_map(campaign)
    assert "Replay the war" in owner.get(reverse("map", args=[campaign.pk])).text
    first = page(owner, campaign)
    assert "100 fit. Ash" in text_of(first)
    assert "100 fit. Birch" in text_of(page(owner, campaign, "?" + step(first, "later-event")))


def test_with_no_map_there_is_nothing_to_replay(owner, dated):
    assert page(owner, dated).request["PATH_INFO"] == reverse("map", args=[dated.pk])


def test_only_the_referees_website_steps_through_the_sessions(owner, war, tmp_path):
    table.begin(war.campaign, "9 levy", "9 levy", title="The last stand", place="Keep")
    war.campaign.sessions.update(shared=True)
    assert [n for n in war_zip(owner, war.campaign, "site").namelist() if "map" in n] == [
        "map.html"
    ]
    war_zip(owner, war.campaign, "site&referee=on").extractall(tmp_path)
    pages = {file.name: text_of(file.read_text("utf-8")) for file in tmp_path.glob("map*")}
    assert pages.keys() == {"map-start.html", "map-1.html", "map-2.html", "map.html"}
    assert {tmp_path / name for name in pages} <= followed_links(tmp_path)
    assert [name for name, text in pages.items() if "Besieging Keep" in text] == ["map-1.html"]
    assert [name for name, text in pages.items() if "The last stand" in text] == ["map.html"]
