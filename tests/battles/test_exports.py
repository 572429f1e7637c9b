import re
from datetime import date, datetime
from xml.etree import ElementTree

import pytest
import yaml
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from battles.exports import discord, html, markdown
from battles.exports.outline import Paragraph, Prose, Quote, Table
from battles.exports.png import card_svg
from battles.replay.record import Record
from battles.reports.build import report
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.redaction import redact
from campaign.display import prose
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


def assert_names_are_text(page):
    text = text_of(page).replace("\u200b", "")
    assert [place for place in PLACES if named(place) not in text] == []
    assert "Bold <b>plain</b> {{ z }} [gallery]" in text
    assert not list(parsed(page).iter("b"))
    assert "Bold" in [each.text for each in parsed(page).iter("strong")]


def test_names_stay_text_in_markdown(owner, battle):
    text = exported(owner, battle, "markdown")
    assert_names_are_text(commonmark(text))
    assert not re.search(r"\{\{|\{%|\[gallery", text)
    cells = [cell.text for cell in parsed(commonmark(text)).iter("td")]
    assert f"{named('unit')} ({named('type')})" in cells


def test_front_matter_is_quoted_and_dated_in_the_real_world(owner, battle):
    battle.update(date=date(2999, 1, 1), world_date="3 Thaw")
    header = yaml.safe_load(exported(owner, battle, "markdown&front_matter=on").split("---\n")[1])
    assert (header["title"], header["layout"]) == (named("title"), "post")
    assert datetime.fromisoformat(header["date"]).date() == timezone.localdate()
    assert datetime.fromisoformat(header["date"]) <= timezone.now()


@pytest.mark.parametrize("name", ["html", "rich", "file"])
def test_names_stay_text_in_html(owner, battle, name):
    page = exported(owner, battle, name)
    assert_names_are_text(page)
    assert ("<table" in page) == (name != "rich")
    assert ("<svg" in page) == ("<style" in page) == (name == "file")
    assert not re.search(r"src=|href=|url\(|rgb\(", page)
    assert name == "file" or not re.search(r"\n|\[gallery|\{\{", page)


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


def in_each(*blocks):
    """As Markdown, for Discord, as HTML and as rich text."""
    pages = (html.write(blocks, flavour) for flavour in (html.PLAIN, html.RICH_TEXT))
    return markdown.write(blocks).strip(), "".join(discord.write(blocks)), *pages


@pytest.mark.parametrize(
    "address",
    ["https://example.org/a_b/_c_/~d?e=1&f=2#g", "http://example.org/@ulf", "https://example.org"],
)
def test_a_bare_address_stays_a_working_link(address):
    words = f"See {address}. Or (*{address}*), or [{address}](https://example.com/)"
    text, message, page, _ = in_each(Prose(words, 2))
    for written in (commonmark(text), page):
        links = [link.get("href") for link in parsed(written).iter("a")]
        assert links == [address, address, "https://example.com/"]
    assert message.startswith(f"See {address}. Or (*{address}*)")
    assert in_each(Quote(f"At {address}!"))[:2] == (f"> At <{address}>!", f"> At {address}!")


def test_an_address_runs_no_command_and_pings_nobody():
    text, message, *_ = in_each(Prose("https://example.org/{{x}}|/@everyone", 2))
    assert text == "<https://example.org/%7B%7Bx%7D%7D%7C/@everyone>"
    assert "@everyone" not in message


def test_an_image_stays_one_or_becomes_a_clean_link():
    text, message, page, _ = in_each(
        Prose("![The *ford*](https://example.org/a.png) ![Mine](a)", 2)
    )
    assert text == "![The ford](https://example.org/a.png) Mine"
    assert message == "[The ford](https://example.org/a.png) Mine"
    assert '<img src="https://example.org/a.png" alt="The ford"> Mine' in page


def test_an_exclamation_mark_is_escaped_only_before_a_link():
    text = markdown.write([Paragraph("Charge!"), Prose("*Go!* Now\\![here](https://a.org/)!", 2)])
    assert text == "Charge!\n\n*Go!* Now&#33;[here](https://a.org/)!\n"


def test_prose_keeps_its_line_breaks_and_joins_no_words():
    text, message, page, _ = in_each(Prose("*One*\n**two**\n\n```\na\nb\n```\n\n*c*\n*d*", 2))
    assert text.startswith("*One*  \n**two**")
    assert message.startswith("*One*  \n**two**")
    assert "<em>One</em><br> <strong>two</strong>" in page
    assert "a&#10;b" in page
    assert page.count("&#10;") == 2


def test_prose_keeps_its_tables():
    words = "Loot:\n\n| Who | Gold |\n|---|--:|\n| *Ulf* \\| Co | 12 |\n\nAfter."
    text, message, page, rich = in_each(Prose(words, 2))
    assert text == "Loot:\n\n| Who | Gold |\n|:--|--:|\n| *Ulf* &#124; Co | 12 |\n\nAfter."
    assert "- Who: *Ulf* \\| Co; Gold: 12" in message
    assert "<td><em>Ulf</em> | Co</td><td>12</td></tr></tbody></table><p>After." in page
    assert "<li>Who: <em>Ulf</em> | Co; Gold: 12</li>" in rich


def test_a_table_of_words_has_row_headings_or_becomes_a_line_for_each_side():
    box = Table(["", "Us", "Them"], [["Led by", "Ulf", ""], ["Losses", "3 of 9", "few"]])
    text, message, page, _ = in_each(box)
    assert "|:--|:--|:--|" in text
    assert message == "- Us. Led by: Ulf; Losses: 3 of 9\n- Them. Losses: few"
    assert '<th scope="row">Led by</th><td>Ulf</td>' in page
    assert "right" not in html.write([box], html.BLOG)


def test_on_a_page_an_image_is_a_clean_link_and_a_table_has_no_styles():
    page = prose.to_html("![Ford](https://a.org/b.png) ![x](javascript:x)\n\n| a |\n|--:|\n| 1 |")
    assert page.startswith('<p><a href="https://a.org/b.png">Ford</a> ')
    assert '<td class="figure">1</td>' in page
    assert not re.search('<img|style=|"javascript', page)
