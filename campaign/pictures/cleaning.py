"""An uploaded file as a picture that is safe to keep and to show: its pixels, and nothing else."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from math import ceil
from threading import Lock
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from campaign.pictures.chunks import is_lossless_webp, without_spare_metadata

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
_one_at_a_time = Lock()  # the largest takes most of a gigabyte to work on


class CleanPicture(NamedTuple):
    media_type: str
    width: int
    height: int
    content: bytes


def cleaned(data: bytes, longest: int = MAX_SIDE) -> CleanPicture:
    """Upright, in sRGB, and encoded afresh. Of an animation, the first frame.

    It is scaled down until no side is over `longest` pixels.
    """
    _check_size(data)
    with decoded(without_spare_metadata(data)) as (image, kind):
        # Faulty EXIF is no reason to refuse the pixels.
        with suppress(*_BROKEN):
            ImageOps.exif_transpose(image, in_place=True)
        plain, file = _shrunk(_in_plain_colours(image), longest), BytesIO()
        # Pillow would write some of the rest back out.
        plain.info = {key: value for key, value in plain.info.items() if key == "transparency"}
        lossless = kind == "WEBP" and is_lossless_webp(data)
        plain.save(file, kind, **(_LOSSLESS_WEBP if lossless else _FORMATS[kind]))
        picture = _described(plain, kind, file.getvalue())
    if len(picture.content) > MAX_BYTES:
        raise ValidationError(
            f"That picture would take over {MAX_BYTES >> 20} MB to keep. Save a smaller copy."
        )
    return picture


def verified(data: bytes) -> CleanPicture:
    """One that was cleaned before. Encoding it again would blur it a little each time."""
    _check_size(data)
    with decoded(data) as (image, kind):
        return _described(image, kind, data)


def _described(image: Image.Image, kind: str, content: bytes) -> CleanPicture:
    return CleanPicture(f"image/{kind.lower()}", image.width, image.height, content)


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise ValidationError(TOO_LARGE)


@contextmanager
def decoded(data: bytes, enough: int = MAX_SIDE) -> Iterator[tuple[Image.Image, str]]:
    """A JPEG may come out smaller, in far less memory, but with a side of `enough` pixels."""
    if data[4:11] in _HEIC:
        raise ValidationError(
            "That is a HEIC photo, which most browsers cannot show. Export it as JPEG, or on an "
            "iPhone choose Settings, Camera, Formats, Most Compatible."
        )
    try:
        with Image.open(BytesIO(data), formats=list(_FORMATS)) as image:
            if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
                raise ValidationError(_TOO_MANY_PIXELS)
            if (scale := enough / max(image.size)) < 1:
                image.draft(None, (ceil(image.width * scale), ceil(image.height * scale)))
            with _one_at_a_time:
                image.load()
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


def _shrunk(image: Image.Image, longest: int) -> Image.Image:
    if max(image.size) <= longest:
        return image
    # Pillow blends no pixels of a palette, and a blend of a transparent colour is not transparent.
    if image.has_transparency_data and image.mode not in ("LA", "RGBA"):
        image = image.convert("RGBA")
    elif image.mode in ("1", "P"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    image.thumbnail((longest, longest))
    return image


def _in_plain_colours(image: Image.Image) -> Image.Image:
    """As it is meant to look, without the colour profile that says how."""
    if image.mode == "I;16":
        # Converting alone would turn all but the darkest greys white.
        image = image.point(lambda grey: grey / 257).convert("L")
        image.info.clear()
    if profile := image.info.get("icc_profile"):
        if image.mode == "P" or "transparency" in image.info:
            image = image.convert("RGBA")
        mode = "RGBA" if image.has_transparency_data else "RGB"
        # Browsers, too, ignore a profile that is broken or does not fit.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            if image.mode != "LA":  # its alpha would be lost
                converted = ImageCms.profileToProfile(
                    image, BytesIO(profile), srgb, outputMode=mode
                )
                image = converted or image
    return image.convert("RGB") if image.mode == "CMYK" else image
