"""The battle's card and its charts as PNG, which is what blogs and link previews take."""

import re
from textwrap import wrap

import resvg_py
from django.conf import settings
from django.template.loader import render_to_string

from battles.exports.outline import figures
from battles.exports.post import Post
from battles.exports.text import printable
from battles.visible.report_parts import Report, ReportedForce

# The serif covers Latin, Greek, Cyrillic and punctuation. Finding the system's fonts is slow.
_FOREIGN = re.compile("[^\0-\u017f\u0386-\u03ce\u0400-\u045f\u2010-\u2026]")
_WORDS = re.compile("(?<=>)[^<]+")
_REFEREES_MARK = (
    '<text x="99%" y="98%" text-anchor="end" font-size="12" stroke="#f7f1e3" stroke-width="3" '
    'paint-order="stroke">Referee’s copy</text>'
)
_SQUEEZE = 44  # letters more to a line, at which its type can still be read


def _ems(lines: list[str]) -> float:
    """Roughly how wide the longest line is, erring on the wide side."""
    return max(
        sum(1 if c in "MWmw@%" or c >= "\u2e80" else 0.72 if c.isupper() else 0.5 for c in line)
        for line in lines
    )


def _fitted(text: str, width: int, most: int) -> list[str]:
    """In longer lines, and so smaller type, before any of it is cut. Then it ends on a word."""
    widest = width + _SQUEEZE
    for each in range(width, widest, 4):
        lines = wrap(text, each, break_on_hyphens=False)
        if len(lines) <= most:
            return lines
    return wrap(text, widest, max_lines=most, placeholder="…", break_on_hyphens=False)


def _troops(force: ReportedForce) -> list[str]:
    """All of them, in smaller type if need be, or else their total. Never some of them."""
    wrapped = (wrap(force.troops, width) for width in (42, 54))
    return next((lines for lines in wrapped if len(lines) <= 3), [force.in_short])


def _losses(report: Report, side: int) -> list[str]:
    if not report.losses:
        return []
    text = f"{'Losses' if report.finished else 'Provisional losses'}: {report.losses[side].cost}"
    lines = wrap(text, 50)
    return lines if len(lines) <= 2 else []


def card_svg(report: Report) -> str:
    sides = [
        {
            "name": wrap(
                force.name if len(force.name) <= 40 else report.short_names[index],
                50,
                max_lines=1,
                placeholder="…",
            ),
            "colour": force.colour,
            "troops": _troops(force),
            "losses": _losses(report, index),
        }
        for index, force in enumerate(report.forces)
    ]
    news = f"{report.headline}." if report.decided else report.standing
    context = {
        "ems": _ems,
        "title": _fitted(report.title, 34, 2),
        "dateline": _fitted(report.dateline, 72, 1),
        "sides": sides,
        "middle": [],
        "standing": []
        if report.decided and report.title == report.headline
        else _fitted(news, 64, 2),
        "footer": "Referee’s copy" if report.for_referees else report.system,
    }
    return render_to_string("pictures/card.svg", context)


def plain_card_svg(title: str, dateline: str, lines: list[str], for_referees: bool) -> str:
    """For a recap, which has no two sides."""
    shown = lines if len(lines) <= 4 else [*lines[:3], f"and {len(lines) - 3} more battles"]
    context = {
        "ems": _ems,
        "title": _fitted(title, 34, 2),
        "dateline": _fitted(dateline, 72, 1),
        "sides": [],
        "middle": [part for line in shown for part in _fitted(line, 60, 1 if shown[1:] else 3)],
        "standing": [],
        "footer": "Referee’s copy" if for_referees else "",
    }
    return render_to_string("pictures/card.svg", context)


def draw(svg: str, width: int = 1200) -> bytes:
    text = printable(svg)
    if foreign := _FOREIGN.search(text):
        # resvg borrows letters from another font only if both make as many glyphs of the line,
        # which a ligature such as "fi" upsets.
        text = _WORDS.sub(lambda words: words[0].replace("f", "f\u200c"), text)
    return resvg_py.svg_to_bytes(
        text,
        background="#f7f1e3",
        width=width,
        font_dirs=[str(settings.FONTS)],
        font_family="Source Serif 4",
        skip_system_fonts=not foreign,
    )


def picture(post: Post, name: str) -> bytes | None:
    if name == "card":
        return draw(post.card())
    found = figures(*(each for each in post.charts if each.name == name))
    if not found:
        return None
    start, end, _ = str(found[0].whole).rpartition("</svg>")
    return draw(start + _REFEREES_MARK * post.for_referees + end)
