"""A report as its reader meets it: the headline, the lead, the box, the story and the card."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest
from django.urls import reverse

from battles.chronicle.posts import battle_post
from battles.exports import markdown, png
from battles.play import aftermath, steps
from battles.replay.record import Record
from battles.reports.build import report
from battles.visible.battles import VisiblePhoto
from campaign.display.prose import to_html
from campaign.models import Army, Place
from rules import battle as rules
from rules.state import Decided
from tests import factories, needs, table
from tests.secrecy.scenes import decide, hide, put, seen, side
from tests.table import parsed, text_of


@pytest.fixture
def siege(campaign):
    """The players' 46 at the walls of the referee's 34."""
    ours = factories.army_of(campaign, {"Levy": 34}, name="The company", domain__players=True)
    factories.unit_of(ours, 12, "Levy", name="The Eels")
    theirs = factories.army_of(campaign, {"Levy": 34}, name="The guards")
    put(ours, commander=factories.Character(army=ours, name="Wulfwaru"))
    put(theirs, commander=factories.Character(army=theirs, name="Ulfkell"))
    factories.Character(army=ours, name="Osric")
    fort = Place.objects.create(
        campaign=campaign, name="The fort", domain=theirs.domain, defence=Fraction(3, 2)
    )
    battle = table.begin(campaign, ours, theirs, site=fort.pk)
    battle.update(world_date="12 Seedtime", shared=True)
    return battle


def end(battle, victor, lost=(9, 3, 17), **fates):
    decide(battle, victor)
    both = side(battle, 0), side(battle, 1)
    units = sorted((u for s in both for u in s.units), key=lambda u: (u.army, bool(u.name)))
    typed = {f"lost-{unit.key}": heads for unit, heads in zip(units, lost, strict=True)}
    typed |= {f"fate-{c.key}": fates.get(c.name, "unharmed") for s in both for c in s.characters}
    table.post_losses(battle, typed)
    return report(seen(battle))


def exported(battle):
    return markdown.write(battle_post(seen(battle)).blocks)


def story_of(battle):
    return " ".join(text for passage in report(seen(battle)).story for text in passage.paragraphs)


def on_the_card(battle):
    svg = ElementTree.fromstring(png.card_svg(report(seen(battle))).strip())
    return " ".join(" ".join(svg.itertext()).split())


def test_a_place_that_held_and_those_who_fell_come_first(siege):
    told = end(siege, 1, Wulfwaru="captured", Osric="dead")
    assert told.title == "The guards held the fort; Wulfwaru was captured"
    assert told.lead == (
        "The guards drove back the company on 12 Seedtime, and held the fort. "
        "Wulfwaru was captured, and Osric was killed."
    )
    assert battle_post(seen(siege)).summary == told.lead
    assert told.summary.rows[1:] == [
        ["Led by", "Wulfwaru (captured)", "Ulfkell"],
        ["With them", "Osric (killed)", ""],
        ["Strength", "46 levy", "about 30 levy"],
        ["Losses", "12 of 46", "about half"],
    ]
    assert told.losses[0].rows == [
        ["Levy", "46", "12", "34"],
        ["of which the Eels", "12", "3", "9"],
    ]
    assert "Losses: about half" in on_the_card(siege)


def test_a_place_falls_only_while_its_losses_stand(siege):
    assert end(siege, 0).title == "The fort fell to the company"
    assert "provisional" not in exported(siege).lower()
    aftermath.take_back(siege, siege.revision)
    assert report(seen(siege)).title == "The company drove back the guards at the fort"
    assert "The losses are provisional." in exported(siege)
    assert "Provisional losses: 12 of 46" in on_the_card(siege)


def test_the_hidden_are_in_no_headline(siege):
    end(siege, 0, Ulfkell="dead")
    hide(siege, "site", side(siege, 1).characters[0].key)
    assert report(seen(siege)).title == "The company drove back the guards"
    assert [word for word in ("fort", "Ulfkell") if word in exported(siege)] == []


def test_the_commander_is_the_one_on_the_day(siege):
    Army.objects.update(commander=None)
    assert ["Led by", "Wulfwaru", "Ulfkell"] in report(seen(siege)).summary.rows


def test_a_battle_that_recorded_no_commander_claims_none(siege):
    siege.update(setup=siege.setup.replace(',"leads":true', ""))
    rows = {heading: cells for heading, *cells in report(seen(siege)).summary.rows}
    assert ("Led by" in rows, rows["With them"][1]) == (False, "Ulfkell")


def test_quiet_rounds_fold_and_a_side_goes_by_its_short_name(siege):
    siege.update(names={"short-1": "The wall"})
    for rolls in ((10, 11), (10, 12), (9, 10), (10, 14)):
        table.fight(siege, *rolls)
    table.answer(siege, {"morale": "pass"})
    assert story_of(siege) == (
        "The first three rounds settled nothing, though the wall had the edge. "
        "In the fourth round the company gave way, but kept their nerve."
    )


def test_a_photo_follows_its_round(siege):
    for rolls in ((10, 11), (11, 10), (12, 10)):
        table.fight(siege, *rolls)
    moments = "", "Round 2", "Round 9"
    photos = [
        VisiblePhoto(f"p{n}", "", at, "image/png", 1, 1, False) for n, at in enumerate(moments)
    ]
    story = report(seen(siege)._replace(photos=photos)).story
    assert [[photo.key for photo in each.photos] for each in story] == [["p1"], ["p0", "p2"]]
    assert story[0].paragraphs == ["The first two rounds settled nothing."]


@pytest.mark.parametrize("private", [False, True])
def test_the_reason_for_a_corrected_roll_is_told_if_it_is_public(siege, private):
    table.fight(siege, 10, 11)
    decide(siege, 1)
    for throw in rules.correctable(Record(siege).state):
        why = steps.Reason(f"Cocked {throw.key} die", private)
        steps.correct(siege, siege.revision, throw.key, "4", why)
    hide(siege, side(siege, 0).characters[0].key)
    assert exported(siege).count("Cocked") == (0 if private else 3)


def test_a_long_battle_is_whole_while_watched_and_says_when_it_is_cut(client, campaign):
    typed = {"system": "attrition", "party": "none", "a_players": "on"}
    battle = table.begin(campaign, "900 levy", "880 levy", **typed)
    battle.update(shared=True)
    for turn in range(1, 15):
        table.turn(battle, *((1, 1, 100, 1) if turn < 3 else (100, 1, 1, 1)))
    address = reverse("player_battle", args=[campaign.links.create().token, battle.slug])
    page = client.get(address)
    assert [turn for turn in range(1, 15) if f"Turn {turn} " not in text_of(page)] == []
    tags = {tag.get("property"): tag.get("content") for tag in parsed(page).iter("meta")}
    assert tags["og:url"].endswith(address)
    table.rule(battle, Decided(0, "retreat"))
    table.post_losses(battle)
    assert story_of(battle) == (
        "The defenders had the better of the first two turns. "
        "The attackers had the better of the last twelve turns. Then the defenders retreated."
    )
    for text in (exported(battle), text_of(client.get(address))):
        assert "only the turns that stood out" in text
        assert "Turn 12" not in text


@pytest.mark.parametrize(
    ("kinds", "said"), [(5, "100 heavy infantry"), (9, "900 in all, of 9 kinds")]
)
def test_the_card_has_every_kind_of_troops_or_their_total(campaign, kinds, said):
    types = ["levy", "archers", "light infantry", "medium infantry", "heavy infantry"]
    types += ["light cavalry", "medium cavalry", "heavy cavalry", "siege engine"]
    troops = "\n".join(f"100 {kind}" for kind in types[:kinds])
    card = on_the_card(table.begin(campaign, troops, "9 levy", a_players="on"))
    assert said in card
    assert "…" not in card


def test_the_card_has_a_regular_a_semibold_and_an_italic():
    def drawn(face, words="Wend"):
        text = f'<text y="40" font-size="30" {face}>{words}</text>'
        return png.draw(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 60">{text}</svg>')

    faces = [drawn(face) for face in ("", 'font-weight="600"', 'font-style="italic"')]
    assert len({*faces, drawn("", "")}) == 4


def test_the_card_borrows_letters_that_its_font_lacks():
    def drawn(words):
        text = f'<text y="40" font-size="30" font-weight="600">{words}</text>'
        return png.draw(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 60">{text}</svg>'
        )

    # Letters that no font has are all drawn as the same box.
    if drawn("赤") == drawn("壁"):
        needs.missing("This system has no Chinese font, such as Debian's fonts-wqy-microhei.")
    assert drawn("The fight at 赤 ק") != drawn("The fight at 壁 ק")


def test_prose_keeps_its_line_breaks_and_tables():
    html = to_html("Salt\nand eels\n\n| Loot | Worth |\n|:-:|--:|\n| Salt | 40 |")
    assert "Salt<br>" in html
    assert '<td class="figure">40</td>' in html
    assert "style" not in html


def test_a_place_that_nobody_held_or_defended_does_not_fall(campaign):
    army = factories.army_of(campaign, {"Levy": 30}, name="The host")
    battle = table.begin(campaign, army, "30 levy", place="The heath")
    table.rule(battle, Decided(0, "retreat"))
    table.resolve(battle)
    table.post_losses(battle, {"taker": army.domain_id})
    assert report(seen(battle)).title == "The host drove back the defenders at the heath"
