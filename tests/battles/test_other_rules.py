"""A battle under other rules, through its pages."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from battles.exports.formats import FORMATS
from battles.models import Battle
from battles.replay.record import Record
from campaign.models import Campaign
from tests import factories, table
from tests.battles.test_reports import reports
from tests.table import HTMX, form_data, parsed, submit, text_of

pytestmark = pytest.mark.usefixtures("pictures_as_text")
BUILT_IN = re.compile(
    r"12d20|Attrition|Dodge|\bsaves\b|odds|morale|manpower|army value|way out|casualty dice",
    re.IGNORECASE,
)


@pytest.fixture
def armies(campaign):
    rating = factories.column(campaign, "BR", total="unit", players=True)
    Campaign.objects.update(
        systems=["other"], game="ACKS", strength=rating.key, sharing="live", player_dice="type"
    )
    campaign.refresh_from_db()
    host = factories.Army(campaign=campaign, name="The host", domain__players=True)
    horde = factories.Army(campaign=campaign, name="The horde")
    factories.unit_of(host, 120, "Heavy infantry", name="Ashby Foot", own={rating.key: "6"})
    factories.unit_of(host, 60, "Archers", own={rating.key: "3"})
    factories.unit_of(horde, 240, "Levy", own={rating.key: "6"})
    for army in (host, horde):
        factories.Character(army=army)
    campaign.links.create(domain=host.domain)
    return host, horde


@pytest.fixture
def battle(campaign, armies):
    return table.begin(campaign, *armies, system="other")


def send(owner, battle, typed):
    page = owner.get(battle.get_absolute_url())
    actions = [form.get("action") for form in parsed(page).iter("form")]
    data = form_data(page, actions.index(battle.url("answer"))).dict()
    sent = owner.post(battle.url("answer"), data | typed, headers=HTMX)
    battle.refresh_from_db()
    return sent


def tick(battle, side, place=0):
    return {f"whole-{Record(battle).state.sides[side].units[place].key}": "on"}


def phone(campaign, name="player_table"):
    return Client().get(reverse(name, args=[campaign.links.get().token]))


def test_the_totals_and_the_ratio_fall_with_the_losses_and_undo_restores_them(owner, battle):
    def shown():
        return text_of(owner.get(battle.get_absolute_url()))

    assert all(each in shown() for each in ("180 heads", "BR 9", "1.5 : 1 in BR"))
    send(owner, battle, tick(battle, 0) | {"percent-1": "25"})
    assert all(each in shown() for each in ("60 of 180 left", "BR 3", "BR 4.5", "1 : 1.5"))
    assert "The host lost Ashby Foot (120 heavy infantry), or 6 BR." in shown()
    assert "The horde lost 60 heads (25%), or 1.5 BR." in shown()
    owner.post(battle.url("undo"), {"revision": battle.revision})
    assert "1.5 : 1 in BR" in shown()


def test_dice_are_drawn_before_the_losses_and_their_formula_is_remembered(owner, battle):
    rolled = send(owner, battle, {"formula-0": "24d20 counting 16 or more", "do": "roll"})
    faces = Record(battle).state.rolls[0].faces
    drawn = parsed(rolled).findall(".//fieldset//span[@class='dice']/span")[:-1]
    assert [(int(die.text), "kept" in die.get("class")) for die in drawn] == [
        (face, face >= 16) for face in faces
    ]
    assert len(faces) == 24
    assert "Round 2" not in text_of(rolled)
    assert "Round 2" in text_of(send(owner, battle, {"heads-1": "30", "do": "record"}))
    assert "The host rolled 7 hits." in text_of(send(owner, battle, {"dice-0": "7"}))


def test_a_mistake_keeps_all_that_was_typed_and_changes_nothing(owner, battle):
    typed = tick(battle, 0) | {"formula-0": "2d6", "heads-1": "241", "note": "<b>Charge</b>"}
    refused = send(owner, battle, typed)
    assert "With 240 left" in text_of(refused)
    assert battle.revision == 0
    assert typed.items() <= form_data(refused).dict().items()
    assert parsed(refused).find(".//*[@aria-invalid]").get("name") == "heads-1"
    assert "only you can say" in text_of(send(owner, battle, {"pace": "resolve"}))


def test_players_roll_only_when_asked(owner, campaign, battle):
    send(owner, battle, {"formula-0": "2d6+3", "formula-1": "77d6", "do": "record"})
    assert "Your roll" not in text_of(phone(campaign))
    send(owner, battle, {"do": "ask"})
    page = phone(campaign)
    assert "The host, 2d6 + 3" in text_of(page)
    assert "77d6" not in page.text
    address = parsed(page).find(".//form").get("action")
    assert Client().post(address, form_data(page).dict() | {"faces": "6 5"}).status_code == 302
    assert "= 14 on 2d6 + 3" in text_of(owner.get(battle.get_absolute_url()))
    assert "The host rolled 14." in text_of(send(owner, battle, {"do": "roll", "note": "Horns."}))
    assert "Your roll" not in text_of(phone(campaign))
    screen = text_of(phone(campaign, "player_screen"))
    assert all(words in screen for words in ("The host rolled 14.", "Horns."))


def test_the_rounds_add_up_to_the_aftermath_and_outlast_the_campaign_file(
    owner, referee, campaign, armies, battle
):
    send(owner, battle, {"heads-0": "30", "formula-1": "1d100", "note": "The lines met."})
    submit(owner, battle.url("step_note", battle.steps.latest("pk").pk), {"note": "They clashed."})
    archers = Record(battle).state.sides[0].units[1].key
    submit(owner, battle.url("ruling", "withdraw") + "?side=0", {"units": archers})
    send(owner, battle, {"percent-0": "10", "percent-1": "50", "do": "end", "victor": "0"})
    assert "In the rounds120" in text_of(owner.get(battle.url("aftermath")))  # none were rolled
    table.post_losses(battle)
    assert [table.heads(army) for army in armies] == [[90, 50], [120]]
    submit(owner, battle.url("correct_losses"), {f"lost-{archers}": 4})
    assert table.heads(armies[0]) == [90, 56]
    told = text_of(owner.get(battle.url("report")))
    assert "The host defeated the horde" in told
    assert "They clashed." in told
    assert "In the second round the host lost 10 heads (10%)" in told
    assert reports(restore(write(campaign), referee))[0].story == reports(campaign)[0].story
    again = form_data(owner.get(battle.url("rematch")))
    owner.post(reverse("set_up", args=[campaign.pk]), dict(again.lists()))
    setup = Record(Battle.objects.filter(campaign=campaign).latest("pk")).setup
    assert (setup.game, [unit.heads for unit in setup.sides[0].units]) == ("ACKS", [90, 56])


@pytest.mark.parametrize("mode", ["battle", "paper"])
@pytest.mark.parametrize("game", ["ACKS", ""])
def test_no_page_or_export_has_a_word_of_the_built_in_rules(owner, campaign, armies, mode, game):
    campaign.game = game
    battle = table.begin(campaign, *armies, system="other", mode=mode)
    pages = [owner.get(battle.get_absolute_url()), owner.get(battle.url("share_battle"))]
    offered = parsed(pages[0]).iterfind(".//details[@class='menu']//a[@hx-target='#ruling']")
    pages += [owner.get(link.get("href")) for link in offered]
    pages.append(send(owner, battle, {"do": "end", "victor": "0", "ending": "rout", "heads-1": 9}))
    pages += [owner.get(battle.url(name)) for name in ("aftermath", "aftermath_brief")]
    table.post_losses(battle)
    told = [owner.get(battle.url("report")), phone(campaign)]
    told += [owner.get(battle.url("export_battle"), {"format": f, "download": 1}) for f in FORMATS]
    pages += [phone(campaign, "player_screen"), owner.get(battle.url("picture", "card"))]
    for page in pages + told:
        assert page.status_code == 200
        assert not BUILT_IN.findall(text_of(re.sub("(?s)<style.*?</style>", "", page.text)))
    assert {"Fought under" in page.text for page in told} == {bool(game)}
    assert all(f"Fought under {game}." in page.text for page in told if game)
