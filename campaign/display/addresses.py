"""Web addresses in the referee's prose: bare ones, and those of pictures."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Brackets count only in pairs, and punctuation at the end belongs to the sentence.
_PART, _PAIR = r"[^\s<>\"()\[\]“”\u3000-\u303f\uff00-\uff65]", r"\([^\s<>()]*\)"
BARE = re.compile(rf"(https?://\w(?:{_PART}|{_PAIR})*(?<![.,;:!?*_~'’…]))")
_SCHEME = re.compile(r"\bhttps?$")


def _bare(state: StateInline, silent: bool) -> bool:
    """The parser stops at the colon, with the scheme already read as text."""
    if silent or state.linkLevel or not state.src.startswith("://", state.pos):
        return False
    scheme = _SCHEME.search(state.pending[-6:])
    found = scheme and BARE.match(state.src, state.pos - len(scheme[0]), state.posMax)
    if not (scheme and found):
        return False
    state.pending = state.pending.removesuffix(scheme[0])
    opening = state.push("link_open", "a", 1)
    opening.attrs, opening.info = {"href": state.md.normalizeLink(found[0])}, "auto"
    state.push("text", "", 0).content = found[0]
    state.push("link_close", "a", -1).info = "auto"
    state.pos = found.end()
    return True


def described(image: Token) -> str:
    return "".join(map(described, image.children)) if image.children else image.content


def _as_links(tokens: list[Token], keep_web: bool = False) -> Iterator[Token]:
    """Each picture as a link to it, or as its words where it is in a link or not on the web."""
    depth = 0
    for token in tokens:
        depth += token.nesting if token.tag == "a" else 0
        address = str(token.attrs.get("src", ""))
        on_the_web = address.lower().startswith(("http://", "https://"))
        if token.type != "image" or (keep_web and on_the_web):
            yield token
            continue
        words = Token("text", "", 0, content=described(token) or "A picture")
        if on_the_web and not depth:
            opening = Token("link_open", "a", 1, attrs={"href": address})
            yield from (opening, words, Token("link_close", "a", -1))
        else:
            yield words


def _pictures(state: StateCore) -> None:
    for token in state.tokens:
        if token.children:
            token.children = list(_as_links(token.children, state.env.get("images", False)))


def addresses(parser: MarkdownIt) -> None:
    """Pages load nothing from elsewhere, so a picture stays one only with `images` in the env."""
    parser.inline.ruler.after("text", "bare_address", _bare)
    parser.core.ruler.push("pictures", _pictures)
