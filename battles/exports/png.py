"""The battle's card and its charts as PNG, which is what blogs and link previews take."""

from textwrap import wrap

import resvg_py
from django.conf import settings
from django.template.loader import render_to_string

from battles.exports.post import Post
from battles.exports.text import printable
from battles.reports.parts import Report
from campaign.display.words import shortened

_FACES = ("Regular", "Semibold", "It")
_REFEREES_MARK = '<text x="99%" y="98%" text-anchor="end" font-size="12">Referee’s copy</text>'


def _ems(lines: list[str]) -> float:
    """Roughly how wide the longest line is, erring on the wide side."""
    return max(
        sum(1 if c in "MWmw@%" or c >= "\u2e80" else 0.72 if c.isupper() else 0.5 for c in line)
        for line in lines
    )


def card_svg(report: Report) -> str:
    def lines(text: str, width: int, most: int) -> list[str]:
        return wrap(text, width, max_lines=most, placeholder="…")

    sides = [
        {
            "name": lines(force.name, 27, 1),
            "colour": force.colour,
            "troops": lines(force.troops, 42, 2),
            "losses": lines(report.losses[index].summary, 46, 2) if report.losses else [],
        }
        for index, force in enumerate(report.forces)
    ]
    context = {
        "ems": _ems,
        "title": lines(report.title, 34, 2),
        "dateline": lines(report.dateline, 72, 1),
        "sides": sides,
        "middle": [],
        "standing": lines(report.standing, 64, 2),
        "footer": "Referee’s copy" if report.for_referees else report.system,
    }
    return render_to_string("pictures/card.svg", context)


def plain_card_svg(title: str, dateline: str, lines: list[str], for_referees: bool) -> str:
    """For a recap, which has no two sides."""
    shown = lines if len(lines) <= 4 else [*lines[:3], f"and {len(lines) - 3} more battles"]
    context = {
        "ems": _ems,
        "title": wrap(title, 34, max_lines=2, placeholder="…"),
        "dateline": wrap(dateline, 72, max_lines=1, placeholder="…"),
        "sides": [],
        "middle": [shortened(line, 60) for line in shown if line],
        "standing": [],
        "footer": "Referee’s copy" if for_referees else "",
    }
    return render_to_string("pictures/card.svg", context)


def draw(svg: str, width: int = 1200) -> bytes:
    text = printable(svg)
    # The serif covers Latin, Greek and Cyrillic; finding other scripts' fonts is slow.
    foreign = any("\u0530" <= letter < "\u1e00" or letter >= "\u2e80" for letter in text)
    return resvg_py.svg_to_bytes(
        text,
        background="#f7f1e3",
        width=width,
        font_files=[str(settings.FONTS / f"SourceSerifPro-{face}.ttf") for face in _FACES],
        font_family="Source Serif Pro",
        skip_system_fonts=not foreign,
    )


def picture(post: Post, name: str) -> bytes | None:
    if name == "card":
        return draw(post.card())
    end = f"{_REFEREES_MARK}</svg>" if post.for_referees else "</svg>"
    drawn = (str(each.svg).replace("</svg>", end) for each in post.charts if each.name == name)
    return next(map(draw, drawn), None)
