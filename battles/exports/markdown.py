"""Markdown for Bear, Ghost, Hugo and Jekyll."""

import json
import re
from collections.abc import Iterable
from datetime import date

from battles.exports.outline import Block
from battles.exports.text import Dialect, paragraphs, printable

# Markdown's own marks, Liquid's and Hugo's braces, and what Bear and smart punctuation rewrite.
_RISKY = re.compile(
    r"[\\`*_{}\[\]<>|&#~$^]|^[-+=:]|(?<=[-+])-|(?<==)=|(?<=\.)\.|!$|\((?=(?i:c|r|tm|p)\))"
    r"|:(?=[\w+-]+:)"
)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    """Numeric entities, the one escape that all four platforms honour."""
    text = _RISKY.sub(lambda risky: f"&#{ord(risky[0])};", text)
    return _NUMBERED.sub(lambda item: f"{item[1]}&#{ord(item[2])};", text)


MARKDOWN = Dialect(escape, deepest_heading=6, tables=True)


def write(blocks: Iterable[Block]) -> str:
    return "\n\n".join(paragraphs(blocks, MARKDOWN)) + "\n"


def front_matter(title: str, when: date) -> str:
    quoted = json.dumps(printable(title), ensure_ascii=False)
    return f'---\ntitle: {quoted}\ndate: "{when.isoformat()}"\n---\n\n'
