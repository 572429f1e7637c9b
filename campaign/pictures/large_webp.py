"""A WebP of many pixels. Pillow would hold four copies to read it, and more to write it."""

from math import ceil
from typing import Any

from PIL import Image

from campaign.pictures.chunks import bare_webp

FROM_PIXELS = 12_000_000
_ROWS = 64  # of the smaller picture, made at a time


def is_large(image: Image.Image) -> bool:
    return image.width * image.height > FROM_PIXELS


def checked_size(data: bytes) -> tuple[int, int]:
    """It is decoded to tell that it is whole, in the fewest bytes that the decoder offers."""
    height, width, _ = _rows(data, "RGB_565").shape
    return width, height


def pixels(data: bytes, opened: Image.Image, enough: int) -> Image.Image:
    """What loading `opened` would give, or a fraction of it with a side of `enough` pixels."""
    rows = _rows(data, opened.mode)
    height, width, _ = rows.shape
    factor = max(1, max(width, height) // enough)
    image = Image.new(opened.mode, (ceil(width / factor), ceil(height / factor)))
    for top in range(0, image.height, _ROWS):
        band = Image.fromarray(rows[top * factor : (top + _ROWS) * factor])
        image.paste(band.reduce(factor), (0, top))
    image.info = opened.info.copy()
    return image


def _rows(data: bytes, mode: str) -> Any:
    import webp

    try:
        return webp.WebPData.from_buffer(bare_webp(data)).decode(webp.WebPColorMode[mode])
    except webp.WebPError as error:
        raise OSError("It cannot be decoded.") from error
