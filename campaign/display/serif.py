"""The pages' serif, cut from its two fonts of a megabyte each into pieces that suit a phone.

A piece is one weight and slant of one alphabet, and a browser fetches only those that a page uses.
"""

from functools import cache
from importlib.util import find_spec
from itertools import product
from typing import NamedTuple

from django.conf import settings

_FONTS = {"normal": "SourceSerif4[opsz,wght].ttf", "italic": "SourceSerif4-Italic[opsz,wght].ttf"}
_OPTICAL_SIZES = {400: 18, 600: 24}  # by weight: the lighter is for text, the bolder for headings
# Spacing, ligatures, accents, and figures that line up. Fractions and the like are a seventh more.
_FEATURES = b"kern", b"liga", b"ccmp", b"mark", b"mkmk", b"tnum"
# They hold every letter that the fonts have. None overlap, or Safari would fetch both.
_ALPHABETS = {
    "latin": "0-A0 AB B7 BB D7 DF-FF 2010-2027 2212",
    "latin-more": "C0-D6 D8-DE 100-17F 218-21B",
    "greek": "370-3FF 1F00-1FFF",
    "cyrillic": "400-45F 490-491",
    "rare": "180-217 21C-36F 460-48F 492-52F 1D00-1EFF",
    "marks": "A1-AA AC-B6 B8-BA BC-BF",
    "signs": "2000-200F 2028-2211 2213-22FF 25A0-25FF 2610-2611 266A 2713 2752 2E00-2E7F FB00-FB06",
}


class Piece(NamedTuple):
    alphabet: str
    style: str
    weight: int

    @property
    def path(self) -> str:
        return f"fonts/{self.alphabet}-{self.style}-{self.weight}.ttf"


def pieces() -> list[Piece]:
    """None on Windows for ARM, which HarfBuzz is not built for. Readers then see Georgia."""
    if not find_spec("uharfbuzz"):
        return []
    return [Piece(*each) for each in product(_ALPHABETS, _FONTS, _OPTICAL_SIZES)]


def stylesheet() -> str:
    """For a folder beside `fonts`."""
    return "".join(
        f'@font-face {{ font-family: "Source Serif 4"; src: url("../{piece.path}"); '
        f"font-style: {piece.style}; font-weight: {piece.weight}; font-display: swap; "
        f"unicode-range: U+{_ALPHABETS[piece.alphabet].replace(' ', ', U+')}; }}\n"
        for piece in pieces()
    )


@cache
def cut(piece: Piece) -> bytes:
    """It takes about 10 ms, so nothing is kept on disk."""
    import uharfbuzz as harfbuzz  # type: ignore[import-untyped]

    face = harfbuzz.Face((settings.FONTS / _FONTS[piece.style]).read_bytes())
    wanted = harfbuzz.SubsetInput()
    for span in _ALPHABETS[piece.alphabet].split():
        first, _, last = span.partition("-")
        wanted.unicode_set.add_range(int(first, 16), int(last or first, 16))
    wanted.layout_feature_tag_set.clear()
    wanted.layout_feature_tag_set.update([int.from_bytes(tag) for tag in _FEATURES])
    wanted.pin_axis_location(face, "wght", piece.weight)
    wanted.pin_axis_location(face, "opsz", _OPTICAL_SIZES[piece.weight])
    return bytes(harfbuzz.subset(face, wanted).blob.data)
