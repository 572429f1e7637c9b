"""The Atom feed. Readers pass entries on, so it carries whole reports and no link back.

Django's Atom writer insists on a link for the feed and for each entry, so it does not serve.
"""

from collections.abc import Iterable
from uuid import NAMESPACE_URL, uuid5

from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac

from battles.exports import html
from battles.exports.post import Post
from battles.exports.text import printable

LATEST, LATEST_RECAPS = 10, 3
_NEVER = "1970-01-01T00:00:00+00:00"


def write(campaign: int, name: str, posts: Iterable[Post]) -> str:
    own = salted_hmac("feed", str(campaign)).hexdigest()
    entries = [
        {
            "id": uuid5(NAMESPACE_URL, _lasting_name(post, own)).urn,
            "title": post.title,
            "summary": post.summary,
            "updated": post.changed.isoformat(timespec="seconds") if post.changed else _NEVER,
            "content": html.write(post.blocks[1:], html.PLAIN),
        }
        for post in posts
    ]
    context = {
        "id": uuid5(NAMESPACE_URL, own).urn,
        "name": name,
        "updated": max((entry["updated"] for entry in entries), default=_NEVER),
        "entries": entries,
    }
    return printable(render_to_string("exports/feed.xml", context))


def _lasting_name(post: Post, campaign: str) -> str:
    """A battle's slug is random, but every campaign has a first session."""
    kind, _, name = post.key.partition("-")
    return f"marchwarden:{kind}:{name}" + ("" if kind == "battle" else f":{campaign}")
