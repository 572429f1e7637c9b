"""Nothing secret reaches a player's page, fragment, export, picture or feed."""

import re

import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from battles.forms.aftermath import AftermathForm
from battles.play import steps
from battles.replay.record import Record
from battles.reports.forces import roughly
from battles.visible.estimates import estimate
from campaign.models import Army, Campaign, Character, Domain, Place, UnitType
from rules.attrition.events import FieldLaid
from rules.attrition.zones import Zone
from rules.state import Decided, Noted
from tests import factories, table
from tests.secrecy.outputs import all_that_players_get
from tests.table import submit, text_of

pytestmark = pytest.mark.usefixtures("pictures_as_text")

SECRET = "Nightjar"


def linked(campaign):
    home = factories.Domain(campaign=campaign, name="Home", players=True)
    campaign.links.create()
    campaign.links.create(domain=home)
    return home


def plant(campaign):
    home, noted = linked(campaign), {"note": SECRET}
    hidden = {"name": SECRET, "description": SECRET, "hidden": True}
    campaign.sessions.create(number=1, **noted)
    cabal = factories.Domain(campaign=campaign, **hidden)
    lair = Place.objects.create(campaign=campaign, name=SECRET, domain=cabal, hidden=True)
    ours = factories.army_of(campaign, {"Levy": 200}, domain=home, place=lair)
    ours.commander = factories.Character(army=None, campaign=campaign, **hidden)
    ours.save()
    theirs = factories.army_of(campaign, {"Levy": 200}, **noted)
    Domain.objects.update(**noted)
    secret_ally = factories.Army(campaign=campaign, domain=home, **hidden)
    secret_foe = factories.Army(campaign=campaign, domain=cabal, name=f"{SECRET} host")
    UnitType.objects.create(campaign=campaign, name=SECRET, value=5, worth=2)
    for army in (ours, theirs, secret_ally, secret_foe):
        own_secret = army in (ours, theirs)
        unit = factories.unit_of(army, 9, SECRET, name=SECRET, hidden=own_secret)
        factories.change(unit, "recruit", 1, reason=SECRET)
        factories.Character(army=army, **hidden | {"hidden": own_secret})
    factories.Character(army=ours, player=True, description="Known to all.", **noted)
    factories.change(ours.units.earliest("pk"), "recruit", 1, reason=SECRET)

    sides = [ours, secret_ally], [theirs, secret_foe]
    for typed in ({"casualties": "detachment"}, {"b_multipliers": f"{SECRET} 1.1"}, {}):
        system = "12d20" if typed else "attrition"
        battle = table.begin(campaign, *sides, system=system, b_bonuses=f"{SECRET} 5", **typed)
        table.rule(battle, Noted(), note=f"{SECRET}, undone", private=False)
        steps.undo(battle, battle.revision)
        table.rule(battle, Noted(), note=SECRET)
        if system == "attrition":
            zones = Zone("a", "Camp", ("b",)), Zone("b", SECRET, event=SECRET, enemy_party=True)
            table.rule(battle, FieldLaid(zones))
            table.answer(battle, {"encounter": 1})
            table.turn(battle, 5, 5, 5, 5)
        else:
            table.fight(battle, 10, 11)
        table.rule(battle, Decided(0, "retreat"), note=SECRET)
        if battle.status == "open":
            table.resolve(battle)
        battle.update(shared=True, **noted)
    table.post_losses(battle)
    table.begin(campaign, ours, theirs, title=f"{SECRET}, unshared")
    table.begin(campaign, ours, theirs, title=SECRET, mode="rehearsal").update(shared=True)
    table.begin(campaign, ours, theirs, title=SECRET).update(shared=True, archived=True)


def test_a_marker_in_every_secret_field_reaches_nobody(owner, campaign):
    plant(campaign)
    got = all_that_players_get(owner, campaign)
    assert len(got) > 40
    assert [address for address, text in got.items() if SECRET.lower() in text.lower()] == []
    referees = owner.get(reverse("export_chronicle", args=[campaign.pk]) + "?referee=on&download")
    assert SECRET in referees.text
    assert "Referee’s copy" in referees.text


def test_the_sample_keeps_its_secret_and_no_export_holds_a_token(owner, sample):
    got, tokens = all_that_players_get(owner, sample), [link.token for link in sample.links.all()]
    for address, text in got.items():
        assert SECRET not in text, address
        if not address.startswith("/p/") or address.endswith(".xml"):
            assert not any(token in text for token in tokens), address
    assert SECRET in owner.get(table.titled(sample, "Raid").url("report")).text


def players_output(owner, referee, foot, horse, plan, lurkers):
    campaign = factories.campaign_of(referee, pk=10**6)  # file names have its number
    ours = factories.army_of(campaign, {"Levy": 260}, name="Ours", domain=linked(campaign))
    foes = factories.Domain(campaign=campaign, name="Foes")
    theirs = factories.army_of(
        campaign, {"Levy": foot, "Light cavalry": horse}, name="Theirs", domain=foes
    )
    factories.Character(army=ours, name="Hero", player=True)
    factories.Character(army=theirs, name="Villain", dodge=foot % 3 + 5)
    for _ in range(lurkers):
        factories.unit_of(theirs, 1, "Levy", hidden=True)

    pitched = table.begin(campaign, ours, theirs, b_plan=plan, b_morale=foot % 3 + 6, slug="a" * 10)
    siege = table.begin(campaign, ours, theirs, system="attrition", slug="b" * 10)
    for _ in range(lurkers):
        table.rule(pitched, Noted(), note="Unseen")
    table.fight(pitched, 15, 11)
    table.answer(pitched, {"morale": 5})
    state = table.answer(pitched, {"casualties-0": 4, "casualties-1": 15}).state
    table.answer(pitched, {state.sides[1].characters[0].key: 12})
    for dice in [(1, 1, 100, 1)] * 3 + [(100, 1, 1, 1)] * 8:
        table.answer(siege, {"encounter": 5})
        table.turn(siege, *dice)
    table.rule(siege, Decided(0, "retreat"))
    for battle in (pitched, siege):
        table.post_losses(battle, {"shortfall": AftermathForm(None, Record(battle)).shortfall})
        battle.update(shared=True, enemy_figures="rough")

    cache.clear()
    got = all_that_players_get(owner, campaign)
    text = "\n".join(sorted(got[address] for address in got if "seen=" not in address))
    for link in campaign.links.all():
        text = text.replace(link.token, "token")
    text = re.sub(r'data-mark="\w+"', "", text)  # each is made from the link's token
    Campaign.objects.filter(pk=campaign.pk).delete()
    return sorted(re.sub(r"<(updated|id)>[^<]*|seen=\w+|/c/\d+", "", text).splitlines())


def test_the_enemys_exact_numbers_make_no_difference_to_what_players_get(owner, referee):
    first = players_output(owner, referee, foot=212, horse=4, plan="1", lurkers=0)
    second = players_output(owner, referee, foot=205, horse=5, plan="1.02", lurkers=2)
    assert "about 200 levy" in "".join(first)
    assert first == second
    assert first != players_output(owner, referee, foot=212, horse=3, plan="1", lurkers=0)


@pytest.mark.parametrize(
    ("count", "nearest", "words"),
    [
        (1, 1, "perhaps 1"),
        (3, 2, "about 2"),
        (34, 20, "about 20"),
        (37, 50, "about 50"),
        (760, 1000, "about 1,000"),
        (1_000_000, 1_000_000, "about 1,000,000"),
    ],
)
def test_estimates(count, nearest, words):
    assert (estimate(count), roughly(nearest)) == (nearest, words)


@pytest.fixture
def rivals(campaign):
    """Two players' domains at war, each with a link, and the campaign's link."""
    armies = [factories.army_of(campaign, {"Levy": heads}) for heads in (137, 171)]
    Domain.objects.update(players=True)
    battle = table.begin(campaign, *armies)
    battle.update(shared=True)
    links = [campaign.links.create(domain=d) for d in (armies[0].domain, armies[1].domain, None)]
    return battle, links


def figures_seen(battle, links):
    pages = (Client().get(reverse("player_battle", args=[x.token, battle.slug])) for x in links)
    return [sorted(set(re.findall(r"(137|171) levy", text_of(page)))) for page in pages]


def test_when_players_fight_each_other_each_sees_only_their_own(rivals):
    assert figures_seen(*rivals) == [["137"], ["171"], []]


def test_revealing_the_referees_forces_reveals_no_players(owner, rivals):
    submit(owner, rivals[0].url("share_battle"), {"enemy_figures": "exact"})
    assert figures_seen(*rivals) == [["137"], ["171"], []]


def test_the_referee_sees_a_page_as_a_link_does(owner, rivals):
    battle, links = rivals
    for link in links:
        theirs = Client().get(reverse("player_battle", args=[link.token, battle.slug]))
        pages = theirs, owner.get(battle.url("view_as", link.pk))
        assert len({re.search("<article.*</article>", p.text, re.DOTALL)[0] for p in pages}) == 1


def test_hiding_something_later_hides_it_in_the_battles_it_fought(owner, sample):
    for kind, part in (
        ("armies", Army.objects.get(name__contains="raiders")),
        ("characters", Character.objects.get(name__contains="Aldith")),
    ):
        submit(owner, reverse("edit", args=[sample.pk, kind, part.pk]), {"hidden": "on"})
    battle, link = table.titled(sample, "North Road"), sample.links.first()
    text = Client().get(reverse("player_battle", args=[link.token, battle.slug])).text
    assert "northern raiders" not in text
    assert "Aldith" not in text


@pytest.fixture
def war(campaign):
    """The players' 137 against the referee's 171, shared."""
    # The factories number their names, and "Army 1370" would pass for a leak.
    home = factories.Domain(campaign=campaign, name="Home", players=True)
    ours = factories.army_of(campaign, {"Levy": 137}, name="Ours", domain=home)
    theirs = factories.army_of(campaign, {"Levy": 171}, name=SECRET, domain__name="Foes")
    battle = table.begin(campaign, ours, theirs)
    battle.update(shared=True)
    return battle, ours, theirs


@pytest.mark.parametrize("hidden", [False, True])
def test_another_domains_link_never_has_the_players_figures(client, war, hidden):
    battle, ours, _ = war
    link = battle.campaign.links.create(
        domain=factories.Domain(campaign=ours.campaign, hidden=hidden)
    )
    assert figures_seen(battle, [link]) == [[]]
    assert "137" not in client.get(link.get_absolute_url() + "feed.xml").text.split("<content")[1]


def test_a_hidden_rival_still_means_that_players_fight_each_other(rivals):
    battle, links = rivals
    links[1].domain.hidden = True
    links[1].domain.save()
    assert figures_seen(battle, links) == [["137"], [], []]


def test_a_spy_does_not_make_the_enemy_the_players_side(campaign, war):
    _, ours, theirs = war
    factories.Character(army=theirs, player=True, hidden=True)
    for first, seen in ((ours, ["137"]), ("5 archers", [])):
        battle = table.begin(campaign, first, theirs)
        battle.update(shared=True)
        assert figures_seen(battle, [campaign.links.create()]) == [seen]


@pytest.mark.parametrize(("side", "seen"), [("", ["137"]), ("second", ["171"]), ("neither", [])])
def test_the_referee_can_say_which_side_is_the_players(owner, campaign, war, side, seen):
    submit(owner, war[0].url("share_battle"), {"players_side": side})
    assert figures_seen(war[0], [campaign.links.create()]) == [seen]


def test_a_rematch_hides_what_the_battle_hid(owner, campaign, war):
    first = table.begin(campaign, *war[1:], b_characters=f"{SECRET} 9")
    enemy = Record(first).state.sides[1]
    submit(
        owner, first.url("share_battle"), {"hidden": [enemy.armies[0].key, enemy.characters[0].key]}
    )
    form = table.form_data(owner.get(first.url("rematch")))
    address = owner.post(reverse("set_up", args=[campaign.pk]), dict(form.lists()))["Location"]
    assert SECRET not in owner.get(f"{address}as/0/").text


def test_a_hidden_place_is_not_named_by_its_defences(owner, campaign, war):
    battle, ours, theirs = war
    cabal = factories.Domain(campaign=campaign, hidden=True)
    lair = Place.objects.create(
        campaign=campaign, name=SECRET, domain=cabal, defence=2, hidden=True
    )
    joining = {"hidden": "on", "domain": cabal.pk}
    submit(owner, reverse("edit", args=[campaign.pk, "armies", theirs.pk]), joining)
    for each in (battle, table.begin(campaign, ours, theirs, site=lair.pk)):
        each.update(enemy_figures="exact")
        assert SECRET not in owner.get(each.url("view_as", 0)).text
    # With an army in plain sight holding it, the revealed multipliers are listed.
    held = table.begin(campaign, ours, "9 levy", site=lair.pk, defender=1)
    held.update(enemy_figures="exact")
    text = text_of(owner.get(held.url("view_as", 0)))
    assert "× 2" in text.partition("9 levy × 2")[2]
    assert SECRET not in text


@pytest.mark.parametrize("kept", ["nothing", "the battle", "the army"])
def test_a_domains_history_names_no_battle_that_it_may_not_read(client, campaign, war, kept):
    battle, ours, _ = war
    table.fight(battle, 1, 20)
    state = table.answer(battle, {"casualties-0": 7, "casualties-1": 1}).state
    hidden = {state.sides[0].armies[0].key: kept == "the army"}
    table.post_losses(battle).update(shared=kept != "the battle", overrides=hidden)
    text = text_of(
        client.get(campaign.links.create(domain=ours.domain).get_absolute_url() + "history/")
    )
    assert "−127 levy" in text
    assert ("Battle" in text) == (kept == "nothing") != ("Numbers changed" in text)


def test_the_map_does_not_follow_the_enemy_party(owner, campaign, war):
    battle = table.begin(campaign, *war[1:], system="attrition", layout="siege", party=0)
    steps.move(battle, battle.revision, "z2")
    submit(owner, battle.url("ruling", "zones"), {"enemy_party-1": "on"})
    assert "enemy party" not in owner.get(battle.url("view_as", 0)).text.lower()
