"""The referee's Markdown. Raw HTML stays text."""

from markdown_it import MarkdownIt
from markupsafe import Markup

from campaign.display.addresses import addresses

MAX_PROSE = 20_000

parser = MarkdownIt("js-default", {"maxNesting": 20, "breaks": True}).use(addresses)
# The Content-Security-Policy allows no style attribute.
_ALIGNED = {"text-align:right": "figure", "text-align:center": "centred"}


def to_html(text: str, heading_level: int = 2) -> Markup:
    """Prose sits under a page's own headings, so all of its own take the level given."""
    if not text:
        return Markup()
    tokens = parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{heading_level}"
        elif aligned := _ALIGNED.get(str(token.attrs.pop("style", ""))):
            token.attrs["class"] = aligned
    return Markup(parser.renderer.render(tokens, parser.options, {}))
