"""Posts as files, with their pictures: for Hugo, for Jekyll, or to upload by hand."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import NamedTuple

from django.utils import timezone
from django.utils.text import slugify

from battles.exports import html, markdown, png
from battles.exports.archive import File, Stored
from battles.exports.outline import Figure, photos_in
from battles.exports.pictures import Pictured, photo_name
from battles.exports.post import Post
from battles.exports.text import printable

CARDS = 10  # drawing one is slow, and it is new posts whose links get passed round
_COVER = "cover.png"  # Hugo takes a picture of this name for the link preview


def lasting_name(post: Post, campaign: int) -> str:
    """No edit changes it. A battle's slug is random, but every campaign has a first session."""
    return post.key if post.key.startswith("battle-") else f"{post.key}-c{campaign}"


def jekyll_name(name: str) -> str:
    """Jekyll wants a date here but goes by the front matter's, which the referee can correct."""
    return f"2000-01-01-{name}"


def readable_name(title: str, name: str) -> str:
    words = slugify(title, allow_unicode=True).replace("_", "-")[:40].strip("-")
    return f"{words}-{name.rpartition('-')[2]}" if words else name


def _moment(day: date, place: int) -> str:
    """Noon is the same day nearly everywhere, but a blog leaves out a post from the future."""
    now, later = timezone.localtime(), timedelta(seconds=place)
    noon, midnight = (timezone.make_aware(datetime.combine(day, time(h))) + later for h in (12, 0))
    return (noon if noon <= now else min(midnight, now)).isoformat(timespec="seconds")


def header(title: str, name: str, day: date | None, place: int = 0) -> dict[str, str]:
    """Front matter that suits both. `place` keeps one day's posts in order.

    The permalink is Jekyll's usual one. Left to itself, it would take the day from the moment, in
    the builder's time zone. What has no day of its own is dated today, outside its address.
    """
    slug = readable_name(title, name)
    folder = day.isoformat().replace("-", "/") + "/" if day else ""
    return {
        "layout": "post",
        "title": title,
        "date": _moment(day or timezone.localdate(), place),
        "slug": slug,
        "permalink": f"/{folder}{slug}.html",
    }


class Blog(NamedTuple):
    post: Callable[[str], str]  # from a lasting name to the path of its text
    folder: str  # of a post's pictures, with {} for that name
    link: Callable[[str], str]  # from a picture's path to how its post refers to it
    card: Callable[[str], dict[str, str]]  # and to the front matter for a card
    layout: str = "post"
    files: Sequence[File] = ()


# Most of GitHub Pages' themes have no `post` layout, and Jekyll cannot fall back from one to
# another. So the zip brings its own, whose classes are minima's.
_LAYOUT = """---
layout: default
---
<article class="post">
  <header class="post-header">
    <h1 class="post-title">{{ page.title | escape }}</h1>
    <p class="post-meta">{{ page.date | date: "%b %-d, %Y" }}</p>
  </header>
  <div class="post-content">{{ content }}</div>
</article>
"""

HUGO = Blog(
    "content/posts/{}/index.md".format,
    "content/posts/{}/",
    lambda path: path.rpartition("/")[2],
    lambda _: {},
)
JEKYLL = Blog(
    lambda name: f"_posts/{jekyll_name(name)}.md",
    "assets/marchwarden/{}/",
    lambda path: f"{{{{ '/{path}' | relative_url }}}}",
    lambda path: {"image": f"/{path}"},
    "marchwarden",
    [("_layouts/marchwarden.htm", _LAYOUT)],  # so that a blog's own .html wins, and is kept
)
BLOGS = {"hugo": HUGO, "jekyll": JEKYLL}


def _pictures(post: Post, as_png: bool) -> dict[Pictured, File]:
    files: dict[Pictured, File] = {
        p: (photo_name(p), Stored(p.key)) for p in photos_in(post.blocks)
    }
    names = {chart.svg: chart.name for chart in post.charts}
    for figure in (block for block in post.blocks if isinstance(block, Figure)):
        name = names[figure.svg]
        if as_png:
            files[figure] = f"{name}.png", png.picture(post, name) or b""
        else:
            # Its ink is dark, so it brings its own paper to a dark blog.
            svg = str(figure.whole).strip().replace("<svg ", '<svg style="background:#f7f1e3" ', 1)
            files[figure] = f"{name}.svg", printable(svg)
    return files


def for_blog(blog: Blog, posts: Sequence[Post], campaign: int) -> Iterator[File]:
    """`posts` are earliest first."""
    yield from blog.files
    places = (n for _, day in groupby(posts, lambda post: post.date) for n, _ in enumerate(day))
    for number, (post, place) in enumerate(zip(posts, places, strict=True)):
        name = lasting_name(post, campaign)
        folder, pictures = blog.folder.format(name), _pictures(post, as_png=False)
        fields = header(post.title, name, post.date, place)
        fields |= {"layout": blog.layout, "description": post.summary}
        if len(posts) - number <= CARDS:
            fields |= blog.card(folder + _COVER)
            yield folder + _COVER, png.draw(post.card())
        links = {block: blog.link(folder + file) for block, (file, _) in pictures.items()}
        text = markdown.write(post.blocks[1:], links)  # the blog prints the title itself
        yield blog.post(name), markdown.front_matter(fields) + text
        yield from ((folder + file, content) for file, content in pictures.values())


def by_hand(post: Post, campaign: int) -> Iterator[File]:
    """Its charts are PNG, since the blogs that one uploads to refuse SVG."""
    name, pictures = lasting_name(post, campaign), _pictures(post, as_png=True)
    links = {block: file for block, (file, _) in pictures.items()}
    yield f"{name}/post.md", markdown.write(post.blocks, links)
    yield f"{name}/post.html", html.single_file(post.title, post.blocks, links)
    yield f"{name}/card.png", png.draw(post.card())
    yield from ((f"{name}/{file}", content) for file, content in pictures.values())
