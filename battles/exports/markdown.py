"""Markdown for Bear, Ghost, Hugo and Jekyll."""

import json
import re
from collections.abc import Iterable, Mapping

from battles.exports.outline import Block
from battles.exports.pictures import Addresses
from battles.exports.text import Dialect, paragraphs, printable

# Markdown's own marks, Liquid's and Hugo's braces, and what Bear and smart punctuation rewrite.
_RISKY = re.compile(
    r"[\\`*_{}\[\]<>|&#~$^]|^[-+=:]|(?<=[-+])-|(?<==)=|(?<=\.)\.|\((?=(?i:c|r|tm|p)\))"
    r"|:(?=[\w+-]+:)"
)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    """Numeric entities, the one escape that all four platforms honour."""
    text = _RISKY.sub(lambda risky: f"&#{ord(risky[0])};", text)
    return _NUMBERED.sub(lambda item: f"{item[1]}&#{ord(item[2])};", text)


MARKDOWN = Dialect(
    escape, deepest_heading=6, tables=True, images=True, bare="<{}>".format, safe_bang="&#33;"
)


def write(blocks: Iterable[Block], pictures: Addresses | None = None) -> str:
    return "\n\n".join(paragraphs(blocks, MARKDOWN._replace(pictures=pictures or {}))) + "\n"


def front_matter(fields: Mapping[str, str]) -> str:
    """JSON's strings are YAML's too."""
    lines = (f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())
    return printable(f"---\n{''.join(lines)}---\n\n")
