import re
from datetime import date
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from battles.exports import discord, markdown
from battles.exports.outline import Paragraph
from battles.exports.png import card_svg
from battles.play.record import Record
from battles.reports.build import report
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.redaction import redact
from campaign.models import UnitType
from rules.attrition.events import FieldLaid
from rules.attrition.zones import Zone
from rules.state import Decided, Noted
from tests import factories, table
from tests.table import parsed, text_of

NAME = "<b>Ælf|ric*</b> {{ x }} {% y %} [gallery] @everyone =1+1"
PLACES = ("title", "place", "army", "domain", "unit", "type", "hero", "note", "zone")
ATOM = "{http://www.w3.org/2005/Atom}"
commonmark = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def named(place):
    return f"{NAME} {place}"


@pytest.fixture
def battle(campaign):
    UnitType.objects.create(campaign=campaign, name=named("type"), value=1, worth=1)
    home = factories.Domain(campaign=campaign, name=named("domain"), players=True)
    army = factories.Army(campaign=campaign, name=named("army"), domain=home)
    factories.unit_of(army, 90, named("type"), name=named("unit"))
    factories.Character(army=army, name=named("hero"), player=True)
    words = {"title": named("title"), "place": named("place")}
    battle = table.begin(campaign, army, "80 levy", system="attrition", **words)
    table.rule(battle, FieldLaid((Zone("a", named("zone")),)))
    table.rule(battle, Noted(), note=named("note"), private=False)
    table.answer(battle, {"encounter": 1})
    table.turn(battle, 77, 5, 10, 5)
    table.rule(battle, Decided(0, "retreat"))
    battle.update(shared=True, description="**Bold** <b>plain</b> {{ z }} [gallery]")
    return table.post_losses(battle)


def exported(client, battle, query):
    response = client.get(f"{battle.url('export_battle')}?download&format={query}")
    assert response["Content-Disposition"].isascii()
    return response.text


def assert_names_are_text(html):
    text = text_of(html).replace("\u200b", "")
    assert [place for place in PLACES if named(place) not in text] == []
    assert "Bold <b>plain</b> {{ z }} [gallery]" in text
    assert not list(parsed(html).iter("b"))
    assert "Bold" in [each.text for each in parsed(html).iter("strong")]


def test_names_stay_text_in_markdown(owner, battle):
    text = exported(owner, battle, "markdown")
    assert_names_are_text(commonmark(text))
    assert not re.search(r"\{\{|\{%|\[gallery", text)
    assert named("type") in [cell.text for cell in parsed(commonmark(text)).iter("td")]


def test_front_matter_is_quoted_and_dated_in_the_real_world(owner, battle):
    battle.update(date=date(2999, 1, 1), world_date="3 Thaw")
    header = yaml.safe_load(exported(owner, battle, "markdown&front_matter=on").split("---\n")[1])
    assert header == {"title": named("title"), "date": date.today().isoformat()}


@pytest.mark.parametrize("name", ["html", "rich", "file"])
def test_names_stay_text_in_html(owner, battle, name):
    html = exported(owner, battle, name)
    assert_names_are_text(html)
    assert ("<table" in html) == (name != "rich")
    assert ("<svg" in html) == ("<style" in html) == (name == "file")
    assert not re.search(r"src=|href=|url\(|rgb\(", html)
    assert name == "file" or not re.search(r"\n|\[gallery|\{\{", html)


def test_names_stay_text_in_discord(owner, battle):
    text = exported(owner, battle, "discord")
    assert_names_are_text(commonmark(text))
    assert "@everyone" not in text


def test_names_stay_text_in_the_feed(client, battle):
    link = battle.campaign.links.create()
    feed = ElementTree.fromstring(client.get(link.get_absolute_url() + "feed.xml").content)
    entry = feed.find(f"{ATOM}entry")
    assert all(
        part.findtext(ATOM + n) for part in (feed, entry) for n in ("id", "title", "updated")
    )
    assert entry.findtext(f"{ATOM}title") == named("title")
    assert_names_are_text(named("title").replace("<", "&lt;") + entry.findtext(f"{ATOM}content"))


def test_names_stay_text_in_pages_and_pictures(owner, battle):
    link = battle.campaign.links.create()
    for address in (battle.url("report"), f"{link.get_absolute_url()}battles/{battle.slug}/"):
        assert_names_are_text(owner.get(address))
    told = report(redact(Record(battle), WHOLE_TABLE))
    for svg in (card_svg(told), *(picture.svg for picture in told.pictures)):
        assert "<b>Ælf|ric*</b>" in "".join(ElementTree.fromstring(svg.strip()).itertext())
    for name in ("card", "manpower", "battlefield"):
        assert owner.get(battle.url("picture", name)).content.startswith(b"\x89PNG")


def test_the_dice_can_be_left_out(owner, battle):
    assert "77 on a d100" in exported(owner, battle, "markdown")
    assert "d100" not in exported(owner, battle, "markdown&no_dice=on")


AWKWARD = st.text("ab1 .)*_`~#>-+=|[](){}<&;\\!:😀", min_size=1, max_size=30).map(str.strip)


@settings(max_examples=500)
@given(AWKWARD.filter(bool))
def test_any_words_come_back_whole_from_markdown(words):
    page = parsed(commonmark(markdown.write([Paragraph(words)])))
    assert [(part.tag, part.text) for part in page.find("body").iter()][1:] == [("p", words)]


@given(st.lists(st.tuples(AWKWARD, st.integers(1, 400)), max_size=6))
def test_discord_pieces_fit_a_message_and_lose_nothing(runs):
    texts = [words * times for words, times in runs]
    pieces = discord.write(map(Paragraph, texts))
    assert all(discord.length(piece) <= 2000 for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join("".join(map(discord.escape, texts)).split())
