"""Rulings, odd names and short battles, as a blog's reader meets them."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest
from django.urls import reverse

from battles.chronicle.posts import battle_post
from battles.exports import discord, html, png
from battles.replay.record import Record
from battles.reports.build import report
from battles.secrecy.audience import REFEREE
from battles.secrecy.redaction import redact
from campaign.display.words import as_ground, at_place, troops, within
from rules.forces import Modifier
from rules.state import Changed, Decided
from tests import table
from tests.secrecy.scenes import decide, hide, reinforce, seen, side
from tests.table import parsed, text_of

ATTRITION = {"system": "attrition", "party": "none"}
WON, LOST = (100, 1, 1, 20), (1, 20, 100, 1)  # a turn's dice, for the first side


def begin(campaign, ours="100 levy", theirs="100 levy", **typed):
    return table.begin(campaign, ours, theirs, a_players="on", b_name="the dead", **typed)


def story_of(battle, referee=False):
    told = report(redact(Record(battle), REFEREE) if referee else seen(battle))
    return " ".join(text for passage in told.story for text in passage.paragraphs)


@pytest.mark.parametrize(
    ("typed", "amount", "news", "working"),
    [
        ({}, Fraction(2), "gained an advantage", "× 2"),
        ({}, Fraction(1, 2), "suffered a setback", "× 0.5"),
        (ATTRITION, Fraction(1), "gained an advantage", "+ 1"),
    ],
)
def test_a_change_says_which_way_it_went(campaign, typed, amount, news, working):
    battle = begin(campaign, **typed)
    table.rule(battle, Changed(1, (Modifier("The fog", amount),)))
    assert story_of(battle) == f"The dead {news}."
    assert story_of(battle, True) == f"The dead {news}: the referee now counted the fog {working}."
    table.rule(battle, Changed(1, ()))
    assert story_of(battle, True).endswith(": the fog no longer counted.")
    assert story_of(battle).count(news) == 1


def test_a_hidden_unit_has_no_say_in_which_way_it_went(campaign):
    battle = begin(campaign, theirs="100 levy\n9 archers")
    levy, archers = (unit.key for unit in side(battle, 1).units)
    table.rule(battle, Changed(1, (), Fraction(1), {levy: Fraction(2), archers: Fraction(1, 2)}))
    assert story_of(battle) == "The dead had mixed fortunes."
    hide(battle, archers)
    assert story_of(battle) == "The dead gained an advantage."


@pytest.mark.parametrize(
    ("ruling", "said"),
    [
        (Decided(0, "surrender"), "The referee ruled that the dead surrendered."),
        (Decided(1, "rout"), "referee gave it to the dead, and the attackers fled in rout."),
        (Decided(None, "called off"), "but the referee ruled that the battle was called off."),
    ],
)
def test_an_overruling_says_what_happened_instead(campaign, ruling, said):
    battle = begin(campaign)
    table.fight(battle, 20, 1)
    table.rule(battle, ruling)
    assert story_of(battle).endswith(said)


@pytest.mark.parametrize(
    ("lost", "captured", "cost"),
    [
        (0, 100, "all 100 captured"),
        (0, 40, "40 of 100 captured"),
        (10, 90, "10 of 100, and 90 captured"),
        (100, 0, "all 100"),
        (0, 0, "none of 100"),
    ],
)
def test_a_surrender_counts_its_captives(campaign, lost, captured, cost):
    battle = begin(campaign, place="on the dykes")
    for _ in range(2):
        table.fight(battle, 10, 11)
    decide(battle, 1, "surrender")
    key = side(battle, 0).units[0].key
    table.post_losses(battle, {f"lost-{key}": lost, f"captured-{key}": captured})
    told = report(seen(battle))
    assert told.losses[0].cost == cost
    assert told.title == "The dead forced the attackers to surrender on the dykes"
    assert story_of(battle) == (
        "The two rounds settled nothing, though the dead had the edge. "
        "Then the attackers surrendered."
    )


@pytest.mark.parametrize(
    ("place", "where", "ground"),
    [
        ("on the dykes", "on the dykes", "the dykes"),
        ("At The Eyrie", "at The Eyrie", "the Eyrie"),
        ("North of Oxford", "north of Oxford", "the ground north of Oxford"),
        ("The north road", "on the north road", "the north road"),
        ("Over Wallop", "at Over Wallop", "Over Wallop"),
        ("Onslow", "at Onslow", "Onslow"),
    ],
)
def test_a_place_may_say_where_it_is(place, where, ground):
    assert (at_place(place), as_ground(place)) == (where, ground)


def test_only_an_article_loses_its_capital():
    names = "A band of orcs", "A Company", "An Lushan", "Theobald"
    assert list(map(within, names)) == ["a band of orcs", *names[1:]]


@pytest.mark.parametrize(
    "forms",
    [
        "Knights/Knight",
        " owlbears/owlbear",
        " Spearmen/Spearman",
        " Men-at-arms/Man-at-arms",
        " Elves/Elf",
        "\n    Dire Wolves/Dire Wolf",
        " Thieves/Thief",
        " Zombies/Zombie",
        " Harpies/Harpy",
        " Witches/Witch",
        "\n    Knights of the Marsh/Knight of the Marsh",
        " Ogres (armoured)/Ogre (armoured)",
        " Axes/Axe",
        "\n    Heroes/Hero",
        " Slaves/Slave",
        " Colossus",
        " Cyclops",
        " Huntress",
        " Fyrd",
        " Omen",
        " SAS",
        " 騎兵",
    ],
    ids=str.strip,
)
def test_one_of_a_type_is_singular(forms):
    many, _, one = forms.strip().partition("/")
    assert (troops(1, many), troops(2, many)) == (f"1 {one or many}", f"2 {many}")


@pytest.mark.parametrize(
    ("turns", "said"),
    [
        ([WON], "the only turn"),
        ([WON] * 2, "both turns"),
        ([WON] * 3, "all three turns"),
        ([WON, LOST, WON], "two of the three turns"),
    ],
)
def test_the_whole_of_a_battle_is_not_its_first_turns(campaign, turns, said):
    battle = begin(campaign, "300 levy", "280 levy", **ATTRITION)
    for dice in turns:
        table.turn(battle, *dice)
    assert "first" in story_of(battle)
    decide(battle)
    assert story_of(battle).startswith(f"The attackers had the better of {said}. Then")


@pytest.mark.parametrize("victor", [0, 1])
def test_only_those_who_know_the_manpower_hear_that_the_lead_changed(campaign, victor):
    battle = begin(campaign, "300 levy", "300 levy", **ATTRITION)
    battle.update(enemy_figures="exact")
    for dice in (LOST, WON, WON, WON):
        table.turn(battle, *dice)
    decide(battle, victor)
    tide = "The lead changed hands" if victor else "The tide turned"
    assert f"{tide} in the third turn, when the attackers drew ahead." in story_of(battle, True)
    assert story_of(battle).startswith(
        "The dead had the better of the first turn. "
        "The attackers had the better of the last three turns."
    )


def test_a_lead_that_reinforcements_gave_was_won_in_no_turn(campaign):
    battle = begin(campaign, **ATTRITION)
    table.turn(battle, *LOST)
    reinforce(battle, 0, 200, hidden=False)
    table.turn(battle, *WON)
    assert "drew ahead" not in story_of(battle, True)


def test_the_samples_tide_never_turned(sample):
    battle = table.titled(sample, "Crossing")
    assert "tide" not in story_of(battle) + story_of(battle, True)


def test_without_tables_the_dice_go_round_by_round(campaign):
    battle = begin(campaign)
    table.fight(battle, 10, 11)
    table.fight(battle, 12, 10)
    blocks = battle_post(seen(battle)).blocks
    first = "Round 1. The attackers: 10, the highest of 6d20. The dead: 11, the highest of 6d20."
    for text in (discord.write(blocks)[0], text_of(html.write(blocks, html.RICH_TEXT))):
        assert f"{first} A lead of 1." in text
        assert ".;" not in text


def test_a_roll_that_is_withheld_is_said_to_be(campaign):
    battle = table.begin_other(campaign, "100 levy", "90 levy", a_players="on")
    table.play(battle, formula_0="1d20+3", formula_1="1d20+5", dice_0=10, dice_1=4)
    (text,) = discord.write(battle_post(seen(battle)).blocks)
    assert "(13 on 1d20 + 3). The defenders: rolled in secret." in text


def test_lists_name_the_game_that_a_battle_was_fought_under(owner, campaign):
    table.begin_other(campaign, "9 levy", "9 levy")
    campaign.game = 'Domains "at" War'
    table.begin_other(campaign, "9 levy", "9 levy", a_name='"game":""')
    for address in (campaign.get_absolute_url(), reverse("battles", args=[campaign.pk])):
        text = text_of(owner.get(address))
        assert (text.count('· Domains "at" War'), text.count("· Other rules")) == (1, 1)


@pytest.mark.parametrize("battles", [1, 4])
def test_a_card_sets_a_long_headline_smaller_before_it_cuts_it(battles):
    def words(line):
        svg = png.plain_card_svg(line, "", [line] * battles, False)
        return " ".join(ElementTree.fromstring(svg.strip()).itertext()).split()

    line = "The Saltmere fyrd drove back the northern raiders at Wend-on-Sea; Hrafn was captured"
    assert words(line) == line.split() * (battles + 1)
    assert {word.removesuffix("…") for word in words(f"{line} " * 9)} <= set(line.split())


def test_an_export_is_not_called_the_links_unless_the_link_opens_it(owner, campaign):
    battle = begin(campaign)
    session = campaign.sessions.create(number=99)
    pages = battle.url("export_battle"), reverse("export_recap", args=[campaign.pk, 99])
    for shared in (False, True):
        battle.update(shared=shared)
        campaign.sessions.filter(pk=session.pk).update(shared=shared)
        for text in (text_of(owner.get(address)) for address in pages):
            assert ("Safe for players" in text, "cannot open" in text) == (shared, not shared)


def test_a_rehearsals_box_says_that_it_is_the_referees_copy(owner, campaign):
    battle = begin(campaign)
    battle.update(rehearsal=True)
    page = owner.get(battle.url("export_battle"))
    box = parsed(page).find(".//input[@name='referee']")
    assert {"checked", "disabled"} <= box.attrib.keys()
    assert "This is the referee’s copy" in text_of(page)
