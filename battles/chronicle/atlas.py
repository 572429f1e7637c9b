"""The website's map. The referee's copy has one for each session, on linked pages."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from battles.exports.pictures import file_name
from campaign.display.maps import Map
from campaign.display.still_map import still


class Leaf(NamedTuple):
    """The map at one time. It is drawn when its page is, so that a long war's are not all held."""

    draw: Callable[[], Map]
    session: int | None = None  # at whose end; with none it is the start, or the only one
    date: str = ""

    @property
    def title(self) -> str:
        return "The start" if self.session is None else f"After session {self.session}"


class Atlas(NamedTuple):
    leaves: Sequence[Leaf]  # the last is the present
    key: str  # of the picture under them
    media_type: str

    @property
    def picture(self) -> str:
        return f"pictures/{file_name(self.key, self.media_type)}"


def battle_page(slug: str) -> str:
    return f"battle-{slug}.html"


def map_pages(atlas: Atlas) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each with its path, its title and its template's context."""
    names = ("start" if each.session is None else each.session for each in atlas.leaves[:-1])
    pages = list(
        zip([*(f"map-{name}.html" for name in names), "map.html"], atlas.leaves, strict=True)
    )
    near = [None, *pages, None]
    for (path, leaf), before, after in zip(pages, near, near[2:], strict=False):
        drawn = leaf.draw()
        drawn = drawn._replace(ground=drawn.ground._replace(address=atlas.picture))
        context = {"map": still(drawn), "leaf": leaf, "near": (before, after), "here": "map.html"}
        context["pages"] = pages[:-1] if after is None else ()
        yield path, f"The map: {leaf.title.lower()}" if after else "The map", context
