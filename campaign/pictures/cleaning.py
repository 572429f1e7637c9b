"""An uploaded file as a picture that is safe to keep and to show: its pixels, and nothing else."""

import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from math import ceil
from threading import RLock
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from campaign.pictures import large_webp
from campaign.pictures.chunks import bare_webp, is_lossless_webp, without_spare_metadata
from campaign.pictures.pixels import has_own_colours, in_plain_colours, shrunk

MAX_BYTES = 40 * 2**20
MAX_PIXELS = 80_000_000  # a poster of 24 by 36 inches, at 300 to the inch
MAX_SIDE = 20_000
LIMITS = f"PNG, JPEG or WebP, up to {MAX_BYTES >> 20} MB and {MAX_PIXELS // 10**6} megapixels."
TOO_LARGE = f"A picture can be up to {MAX_BYTES >> 20} MB. Save a smaller copy."

_FORMATS: dict[str, dict[str, Any]] = {
    "PNG": {},
    "JPEG": {"quality": 88, "subsampling": 0},  # coloured lettering stays sharp
    "WEBP": {"quality": 90, "method": 2},
}
_LOSSLESS_WEBP: dict[str, Any] = {"lossless": True, "method": 2}
MEDIA_TYPES = [f"image/{name.lower()}" for name in _FORMATS]

_HEIC = (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf")
_TOO_MANY_PIXELS = (
    f"A picture can have up to {MAX_PIXELS // 10**6} megapixels, and {MAX_SIDE:,} pixels on a "
    "side. Save a smaller copy."
)
_BROKEN = (OSError, SyntaxError, ValueError, TypeError, EOFError, struct.error)
_A_GLANCE = 500  # pixels a side: enough to tell that a file is whole
_MOST_PROGRESSIVE_CMYK = 60_000_000  # pixels; a larger one is read at half its size
# The largest upload takes most of a gigabyte to work on. Take it before reading one from disk.
ONE_AT_A_TIME = RLock()


class CleanPicture(NamedTuple):
    media_type: str
    width: int
    height: int
    content: bytes


def cleaned(data: bytes, longest: int = MAX_SIDE) -> CleanPicture:
    """Upright, in sRGB, and encoded afresh. Of an animation, the first frame.

    It is scaled down until no side is over `longest` pixels. A large WebP cannot be encoded in a
    gigabyte, so it keeps the pixels that it came with, or else becomes a PNG or a JPEG.
    """
    _check_size(data)
    with ONE_AT_A_TIME:
        picture = _encoded(without_spare_metadata(data), longest)
    if len(picture.content) > MAX_BYTES:
        raise ValidationError(
            f"That picture would take over {MAX_BYTES >> 20} MB to keep. Save a smaller copy."
        )
    return picture


def _encoded(data: bytes, longest: int) -> CleanPicture:
    with _opened(data) as (image, kind):
        as_it_is = kind == "WEBP" and large_webp.is_large(image) and _is_fit_to_show(image, longest)
    del image  # it holds a copy of the file
    if as_it_is:
        return verified(bare_webp(data))
    # Twice the size, since a JPEG's own way of shrinking is rough.
    with decoded(data, 2 * longest) as (image, kind):
        lossless = kind == "WEBP" and is_lossless_webp(data)
        # Faulty EXIF is no reason to refuse the pixels.
        with suppress(*_BROKEN):
            ImageOps.exif_transpose(image, in_place=True)
        plain, file = shrunk(in_plain_colours(image), longest), BytesIO()
        # Pillow would write some of the rest back out.
        plain.info = {key: value for key, value in plain.info.items() if key == "transparency"}
        if kind == "WEBP" and large_webp.is_large(plain):
            kind = "PNG" if lossless or plain.has_transparency_data else "JPEG"
        plain.save(
            file, kind, **(_LOSSLESS_WEBP if lossless and kind == "WEBP" else _FORMATS[kind])
        )
        picture = _described(plain, kind, file.getvalue())
        plain.close()
        return picture


def _is_fit_to_show(image: Image.Image, longest: int) -> bool:
    with suppress(*_BROKEN):
        if image.getexif().get(ExifTags.Base.Orientation) in range(2, 9):
            return False
    return max(image.size) <= longest and not has_own_colours(image)


def verified(data: bytes) -> CleanPicture:
    """One that was cleaned before. Encoding it again would blur it a little each time."""
    _check_size(data)
    with _opened(data) as (image, kind):
        picture = _described(image, kind, data)
        if kind == "WEBP" and large_webp.is_large(image):
            if large_webp.checked_size(data) != image.size:
                raise OSError("It is not of the size that it claims.")
        else:
            _loaded(data, image, _A_GLANCE).close()
        return picture


def _described(image: Image.Image, kind: str, content: bytes) -> CleanPicture:
    return CleanPicture(f"image/{kind.lower()}", image.width, image.height, content)


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise ValidationError(TOO_LARGE)


@contextmanager
def decoded(data: bytes, enough: int = MAX_SIDE) -> Iterator[tuple[Image.Image, str]]:
    """It may come out smaller, in far less memory, but with a side of `enough` pixels."""
    # Closed before the next may begin, whoever still holds it.
    with _opened(data) as (image, kind), closing(_loaded(data, image, enough)) as loaded:
        yield loaded, kind


@contextmanager
def _opened(data: bytes) -> Iterator[tuple[Image.Image, str]]:
    if data[4:11] in _HEIC:
        raise ValidationError(
            "That is a HEIC photo, which most browsers cannot show. Export it as JPEG, or on an "
            "iPhone choose Settings, Camera, Formats, Most Compatible."
        )
    try:
        with ONE_AT_A_TIME, Image.open(BytesIO(data), formats=list(_FORMATS)) as image:
            if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
                raise ValidationError(_TOO_MANY_PIXELS)
            # Many phones write a JPEG with a second picture after it.
            yield image, "JPEG" if image.format == "MPO" else str(image.format)
    except Image.DecompressionBombError as error:
        raise ValidationError(_TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        raise ValidationError(
            "That is not a PNG, JPEG or WebP picture. Save it as one of those."
        ) from error
    except _BROKEN as error:
        raise ValidationError("That picture is damaged or cut short. Save it again.") from error


def _loaded(data: bytes, image: Image.Image, enough: int) -> Image.Image:
    if image.format == "WEBP" and large_webp.is_large(image):
        return large_webp.pixels(data, image, enough)
    scale = enough / max(image.size)
    # A progressive JPEG is held whole beside its pixels, and with four inks the two would not fit.
    inked = image.mode == "CMYK" and image.info.get("progressive")
    if scale > 0.5 and inked and image.width * image.height > _MOST_PROGRESSIVE_CMYK:
        image.draft(None, (image.width // 2, image.height // 2))
    elif scale < 1:
        image.draft(None, (ceil(image.width * scale), ceil(image.height * scale)))
    image.load()
    return image
