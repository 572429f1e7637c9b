"""The whole war as a static site: one folder of pages, which link to each other by name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.conf import settings
from django.template.loader import render_to_string

from battles.chronicle.atlas import Atlas, battle_page, map_pages
from battles.chronicle.recaps import recap
from battles.chronicle.sessions import chapters
from battles.chronicle.war import War
from battles.exports.archive import File, Stored
from battles.exports.outline import REFEREES_COPY
from battles.exports.pictures import digest, photo_name
from battles.exports.text import printable
from battles.reports.build import Headline, headline, report
from battles.visible.battles import VisiblePhoto
from battles.visible.rosters import Described
from campaign.display import serif
from campaign.display.words import natural

_SHEETS = ("theme", "layout", "controls", "battle", "report", "map", "print", "site")


class _Domain(NamedTuple):
    name: str
    colour: str
    description: str
    battles: list[Headline]

    @property
    def page(self) -> str:
        """By its name, since its number would tell how many hidden ones came before it."""
        return f"domain-{digest(self.name)}.html"


def _domains(war: War, described: Sequence[Described]) -> list[_Domain]:
    """Those that the reader has heard of: by a description, or in a battle."""
    known = {each.name: each for each in described if each.kind == "Domains"}
    fought: dict[str, list[Headline]] = defaultdict(list)
    for battle in reversed(war.battles):
        line = headline(battle)
        for name in {name for force in battle.forces for name in force.domains}:
            fought[name].append(line)
    return [
        _Domain(name, known[name].colour, known[name].description, fought[name])
        if name in known
        else _Domain(name, "", "", fought[name])
        for name in sorted(known.keys() | fought.keys(), key=lambda name: (natural(name), name))
    ]


def _photo_path(photo: VisiblePhoto) -> str:
    return f"pictures/{photo_name(photo)}"


def _styles() -> Iterator[File]:
    static = settings.ASSETS / "static"
    sheets = ((static / "styles" / f"{name}.css").read_text("utf-8") for name in _SHEETS)
    yield "styles/site.css", "\n".join([serif.stylesheet(), *sheets])
    yield "icon.svg", (static / "icon.svg").read_bytes()
    yield from ((piece.path, serif.cut(piece)) for piece in serif.pieces())
    yield "fonts/LICENSE", (settings.FONTS.parent / "LICENSE").read_bytes()


def site(war: War, described: Sequence[Described], atlas: Atlas | None) -> Iterator[File]:
    domains = _domains(war, described)
    others = [each for each in described if each.kind != "Domains"]
    tabs = {"index.html": "Chronicle"}
    tabs |= {"who.html": "Who’s who"} if domains or others else {}
    tabs |= {"map.html": "Map"} if atlas else {}
    shared = {"site": war.name, "tabs": tabs, "photo_path": _photo_path}
    shared["warning"] = REFEREES_COPY if war.for_referees else ""

    def page(path: str, template: str, title: str, **context: object) -> File:
        context = shared | {"here": path, "title": title} | context
        return path, printable(render_to_string(f"site/{template}.html", context))

    titles = {each.number: each.title for each in war.recaps}
    nights = chapters(reversed(war.battles), titles, above=None, last=True)
    yield page("index.html", "chronicle", "The chronicle", nights=nights, words=war.description)
    lines = [None, *map(headline, war.battles), None]
    for battle, before, after in zip(war.battles, lines, lines[2:], strict=False):
        told = report(battle)
        yield page(battle_page(told.slug), "battle", told.title, report=told, near=(before, after))
        yield from ((_photo_path(photo), Stored(photo.key)) for photo in battle.photos)
    for night in map(recap, war.recaps):
        yield page(f"session-{night.number}.html", "recap", night.title, recap=night)
    if "who.html" in tabs:
        yield page("who.html", "who", "Who’s who", domains=domains, others=others)
    yield from (page(each.page, "domain", each.name, domain=each) for each in domains)
    if atlas:
        for path, title, context in map_pages(atlas):
            yield page(path, "map", title, **context)
        yield atlas.picture, Stored(atlas.key)
    yield from _styles()
