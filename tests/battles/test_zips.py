"""The whole war in one download, built by the real Hugo and Jekyll."""

import os
import re
import subprocess
from datetime import UTC, date, datetime, timedelta
from io import BytesIO
from itertools import product
from zipfile import ZipFile

import pytest
from django.urls import reverse
from django.utils import timezone

from battles.exports import blogs, markdown
from battles.publishing.zips import WAR_ZIPS
from tests import factories, needs
from tests.publishing import AWKWARD, SECRET, TITLES, awkward_war, followed_links, war_zip
from tests.table import parsed, text_of

HUGO = {
    "config.toml": 'baseURL = "https://blog.example/war/"\ndisableKinds = ["taxonomy", "term"]',
    "layouts/_default/list.html": (
        '{{ range .Site.RegularPages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}'
    ),
    "layouts/_default/single.html": (
        '{{ template "_internal/opengraph.html" . }}'
        "<article><h1>{{ .Title }}</h1>{{ .Content }}</article>"
    ),
}
JEKYLL = {
    "_config.yml": "theme: minima\nurl: https://blog.example\nbaseurl: /war",
    "index.md": "---\nlayout: home\n---",
}
# As most of GitHub Pages' themes are: one layout, which prints no title.
ONE_LAYOUT = JEKYLL | {
    "_config.yml": "url: https://blog.example\nbaseurl: /war",
    "_layouts/default.html": (
        '<meta property="og:image" content="{{ page.image | absolute_url }}">'
        '<header class="site-header">Blog</header>{{ content }}'
    ),
    "index.md": (
        "---\nlayout: default\n---\n"
        '{% for post in site.posts %}<a href="{{ post.url | relative_url }}">Post</a>{% endfor %}'
    ),
}
BLOGS = {
    "hugo": ("hugo", HUGO),
    "minima": ("jekyll", JEKYLL),
    "one layout": ("jekyll", ONE_LAYOUT),
}
ARGUMENTS = {"hugo": [], "jekyll": ["build", "--strict_front_matter"]}


@pytest.fixture
def war(owner, campaign):
    return awkward_war(owner, campaign)


def files_of(archive):
    return {name: archive.read(name) for name in archive.namelist()}


def build(program, folder, own):
    needs.program(program)
    for name, text in own.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    command = [program, *ARGUMENTS[program], "--destination", "built"]
    environment = os.environ | {"TZ": "UTC", "LC_ALL": "C.UTF-8"}
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "does not exist" not in ran.stdout + ran.stderr


@pytest.mark.parametrize("blog", BLOGS)
def test_a_real_blog_builds_every_post_and_picture(owner, war, tmp_path, settings, blog):
    settings.TIME_ZONE = "Pacific/Kiritimati"  # where today begins first
    program, own = BLOGS[blog]
    archive = war_zip(owner, war, program)
    archive.extractall(tmp_path)
    build(program, tmp_path, own)

    if program == "jekyll":
        built = (tmp_path / "built").rglob("*.html")
        assert all('class="site-header"' in page.read_text("utf-8") for page in built)
    reached = followed_links(tmp_path / "built", "/war/")
    pictures = [name for name in archive.namelist() if not name.endswith((".md", ".htm"))]
    assert sum(name.endswith(".jpg") for name in pictures) == 2 * len(TITLES)  # and in the recap
    assert any(name.endswith(".svg") for name in pictures)
    assert {archive.read(name) for name in pictures} <= {file.read_bytes() for file in reached}
    pages = (parsed(file.read_text("utf-8")) for file in reached if file.suffix == ".html")
    posts = [post for page in pages for post in page.iter("article")]
    titles = [next(post.iter("h1")).text for post in posts]
    assert sorted(titles) == sorted([*TITLES, f"Session 1: {AWKWARD}"])
    assert any("битва-у-брода" in str(file) for file in reached)

    post = posts[titles.index(AWKWARD)]
    words = next(each for each in post.iter("p") if "went to" in (each.text or ""))
    assert re.sub("[“”]", '"', words.text) == f"{AWKWARD} went to "
    assert words.find("a").get("href") == "https://example.org/a_b_c?d=1&e=2"
    assert words.find("br").tail.strip() == "A second line!"
    assert "https://example.org/banner.png" in [each.get("src") for each in post.iter("img")]
    assert "Ulf" in [cell.text for cell in post.iter("td")]
    assert not list(post.iter("b"))


def test_a_blogs_own_layout_wins_over_the_zips(owner, campaign, tmp_path):
    campaign.sessions.create(number=1, shared=True)
    own = {"_layouts/marchwarden.html": "---\nlayout: post\n---\nMine: {{ content }}"}
    archive = war_zip(owner, campaign, "jekyll")
    assert not own.keys() & set(archive.namelist())
    archive.extractall(tmp_path)
    build("jekyll", tmp_path, JEKYLL | own)
    (post,) = (tmp_path / "built").glob("2*/*/*/*.html")
    assert "Mine:" in post.read_text("utf-8")


def test_a_jekyll_address_is_the_same_whenever_and_wherever_it_is_exported(monkeypatch, tmp_path):
    posts = {}
    zones = ["Pacific/Kiritimati", "Australia/Sydney", "Europe/Berlin", "Pacific/Pago_Pago"]
    for number, (zone, hours) in enumerate(product(zones, range(-24, 48, 6))):
        now = datetime(2020, 5, 2, tzinfo=UTC) + timedelta(hours=hours)
        with monkeypatch.context() as patch, timezone.override(zone):
            patch.setattr(timezone, "now", lambda now=now: now)
            fields = blogs.header("Ford", f"battle-{number}", date(2020, 5, 2))
        posts[f"_posts/2000-01-01-{number}.md"] = markdown.front_matter(fields)
    build("jekyll", tmp_path, JEKYLL | posts)
    assert len(list((tmp_path / "built/2020/05/02").glob("ford-*.html"))) == len(posts)


def test_the_chronicles_address_holds_no_day(owner, campaign):
    address = reverse("export_chronicle", args=[campaign.pk]) + "?download&front_matter=on"
    assert re.search(r'^permalink: "/[\w-]+\.html"$', owner.get(address).text, re.MULTILINE)


@pytest.mark.parametrize("copy", ["", "&referee=on"])
def test_the_site_stands_alone(owner, war, tmp_path, copy):
    token = war.links.create().token
    archive = war_zip(owner, war, "site" + copy)
    archive.extractall(tmp_path)
    wanted = {tmp_path / n for n in archive.namelist() if not n.startswith("fonts/")}
    assert followed_links(tmp_path, "/anywhere/") == wanted
    pages = [file.read_text("utf-8") for file in tmp_path.glob("*.html")]
    assert not re.search(rf"{token}|testserver|/c/\d|<script|hx-get", "".join(pages))
    assert all(("Referee’s copy" in page) == bool(copy) for page in pages)
    assert len(list(tmp_path.glob("battle-*"))) == len(TITLES) + bool(copy)
    assert len(list(tmp_path.glob("pictures/*"))) == len(TITLES) + 1 + bool(copy)
    assert (SECRET in (tmp_path / "map.html").read_text("utf-8")) == bool(copy)
    (domain,) = tmp_path.glob("domain-*")
    assert all(words in text_of(domain.read_text("utf-8")) for words in ["Ours.", *TITLES])
    assert "home guard" not in domain.read_text("utf-8")


@pytest.mark.parametrize("kind", WAR_ZIPS)
def test_a_zip_keeps_secrets_unless_asked_and_its_names_through_edits(owner, war, kind):
    first = war_zip(owner, war, kind)
    assert len(set(first.namelist())) == len(first.namelist())
    assert not any(SECRET.encode() in content for content in files_of(first).values())
    referees = files_of(war_zip(owner, war, f"{kind}&referee=on"))
    assert any(SECRET.encode() in content for content in referees.values())
    war.battles.update(title="Another", date=date(2020, 1, 1))
    war.sessions.update(title="Another", date=date(2020, 1, 2))
    assert sorted(war_zip(owner, war, kind).namelist()) == sorted(first.namelist())


def test_two_campaigns_can_share_a_blog(owner, referee, campaign):
    names = []
    for each in (campaign, factories.campaign_of(referee)):
        each.sessions.create(number=1, shared=True)
        names += war_zip(owner, each, "hugo").namelist()
    assert len(set(names)) == 4


def test_only_the_latest_posts_get_a_card(owner, war, monkeypatch):
    monkeypatch.setattr(blogs, "CARDS", 1)
    covers = [name for name in war_zip(owner, war, "hugo").namelist() if "cover" in name]
    assert len(covers) == 1


def test_an_empty_campaign_has_a_site_and_an_unknown_zip_is_not_found(owner, campaign):
    assert "index.html" in war_zip(owner, campaign, "site").namelist()
    assert owner.get(reverse("export_chronicle", args=[campaign.pk]) + "?zip=x").status_code == 404


@pytest.mark.parametrize(
    ("hour", "written"), [(10, "00:00:00"), (21, "00:00:00"), (23, "12:00:00")]
)
def test_todays_post_is_never_in_the_future(monkeypatch, hour, written):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 5, 1, hour, tzinfo=UTC))
    with timezone.override("Pacific/Kiritimati"):
        assert blogs.header("", "a", date(2026, 5, 2))["date"] == f"2026-05-02T{written}+14:00"


def test_one_post_comes_with_its_pictures(owner, war, tmp_path):
    address = war.battles.get(title=AWKWARD).url("export_battle")
    ZipFile(BytesIO(owner.get(f"{address}?zip=post").content)).extractall(tmp_path)
    linked = followed_links(tmp_path)
    assert {file.suffix for file in linked} == {".jpg", ".png"}
    (text,) = tmp_path.rglob("post.md")
    assert all(f"]({file.name})" in text.read_text("utf-8") for file in linked)
    alone = ZipFile(BytesIO(owner.get(f"{address}?zip=jekyll").content)).namelist()
    assert set(alone) < set(war_zip(owner, war, "jekyll").namelist())
    named = owner.get(f"{address}?download&front_matter=on")["Content-Disposition"]
    assert f"_posts/{named.split(chr(34))[1]}" in alone


def test_a_photo_is_embedded_in_one_file_and_elsewhere_is_its_caption(owner, war):
    address = war.battles.get(title="???").url("export_battle") + "?download&format="
    assert owner.get(address + "file").text.count('src="data:image/jpeg;base64,/9j/') == 1
    assert owner.get(address + "file&referee=on").text.count("data:image/jpeg") == 2
    assert f"Photo: {AWKWARD}" in text_of(owner.get(address + "html").text)


def test_the_chronicle_has_the_words_of_shared_recaps(owner, war):
    address = reverse("export_chronicle", args=[war.pk]) + "?download"
    assert "A long night." in owner.get(address).text
    war.sessions.update(shared=False)
    assert "A long night." not in owner.get(address).text
