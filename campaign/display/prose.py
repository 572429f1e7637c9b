"""The referee's Markdown. Raw HTML stays text."""

from markdown_it import MarkdownIt
from markupsafe import Markup

MAX_PROSE = 20_000

# Not every place that a report goes has tables, and none can reach the referee's pictures.
parser = MarkdownIt("js-default", {"maxNesting": 20}).disable(["table", "image"])


def to_html(text: str, heading_level: int = 2) -> Markup:
    """Prose sits under a page's own headings, so all of its own take the level given."""
    if not text:
        return Markup()
    tokens = parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{heading_level}"
    return Markup(parser.renderer.render(tokens, parser.options, {}))
