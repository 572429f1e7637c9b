"""Small copies of a large picture. A key never names another picture, so none goes stale."""

from io import BytesIO
from typing import cast

from django.core.cache import cache
from PIL import Image

from campaign.display.scenes import Box
from campaign.models import Picture
from campaign.pictures.cleaning import ONE_AT_A_TIME, decoded
from campaign.pictures.pixels import shrunk

_LONGEST, _LONGEST_PART = 2200, 1040
_PAPER = "#f7f1e3"
_SECONDS = 24 * 60 * 60


def small_copy(pk: int, key: str) -> bytes:
    """As JPEG."""

    def make() -> bytes:
        stored = Picture.objects.filter(pk=pk, key=key).values_list("content", flat=True)
        with ONE_AT_A_TIME, decoded(bytes(stored.get()), _LONGEST) as (image, _):
            small = shrunk(image, _LONGEST).convert("RGBA")
        paper = Image.new("RGBA", small.size, _PAPER)
        return _as_jpeg(Image.alpha_composite(paper, small).convert("RGB"), 82)

    return cast(bytes, cache.get_or_set(f"small:{pk}:{key}", make, _SECONDS))


def small_part(pk: int, key: str, box: Box) -> bytes:
    def make() -> bytes:
        with Image.open(BytesIO(small_copy(pk, key))) as image:
            left, top, right, bottom = (a * b for a, b in zip(box, image.size * 2, strict=True))
            scale = min(1, _LONGEST_PART / max(right - left, bottom - top))
            size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
            return _as_jpeg(image.resize(size, box=(left, top, right, bottom)), 75)

    name = f"part:{pk}:{key}:{','.join(map(str, box))}"
    return cast(bytes, cache.get_or_set(name, make, _SECONDS))


def _as_jpeg(image: Image.Image, quality: int) -> bytes:
    image.save(file := BytesIO(), "JPEG", quality=quality)
    return file.getvalue()
