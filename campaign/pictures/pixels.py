"""Changing a picture's size and colours.

The largest takes 320 MB, so each function uses up the image that it is given, and no more than
two copies are ever held.
"""

from contextlib import suppress
from io import BytesIO
from itertools import product

from PIL import Image, ImageChops, ImageCms, ImageStat


def shrunk(image: Image.Image, longest: int) -> Image.Image:
    if max(image.size) <= longest:
        return image
    # Pillow blends no pixels of a palette, and a blend of a transparent colour is not transparent.
    if image.has_transparency_data and image.mode not in ("LA", "RGBA"):
        image = _converted(image, "RGBA")
    elif image.mode in ("1", "P"):
        image = _converted(image, "L" if image.mode == "1" else "RGB")
    image.thumbnail((longest, longest))
    return image


def in_plain_colours(image: Image.Image) -> Image.Image:
    """As it is meant to look, without the colour profile that says how."""
    if image.mode == "I;16":
        # Converting alone would turn all but the darkest greys white.
        image = _converted(_instead(image, image.point(lambda grey: grey / 257)), "L")
        image.info.clear()
    if has_own_colours(image):
        profile = BytesIO(image.info["icc_profile"])
        if image.mode == "P" or "transparency" in image.info:
            image = _converted(image, "RGBA")
        mode = "RGBA" if image.has_transparency_data else "RGB"
        # Browsers, too, ignore a profile that is broken or does not fit.
        with suppress(ImageCms.PyCMSError):
            if image.mode != "LA":  # its alpha would be lost
                image = _instead(image, _in_srgb(image, profile, mode))
    return _converted(image, "RGB") if image.mode == "CMYK" else image


def has_own_colours(image: Image.Image) -> bool:
    """Most profiles only say that it is in sRGB already. One is known by what it does."""
    if not (profile := image.info.get("icc_profile")):
        return False
    colours = b"".join(map(bytes, product(range(0, 256, 17), repeat=3)))
    sample = Image.frombytes("RGB", (64, 64), colours)
    try:
        change = ImageChops.difference(sample, _in_srgb(sample, BytesIO(profile), "RGB"))
    except ImageCms.PyCMSError:
        return True  # it may be for greys or inks
    return max(ImageStat.Stat(change).mean) > 0.5


def _in_srgb(image: Image.Image, profile: BytesIO, mode: str) -> Image.Image:
    srgb = ImageCms.createProfile("sRGB")
    return ImageCms.profileToProfile(image, profile, srgb, outputMode=mode) or image


def _converted(image: Image.Image, mode: str) -> Image.Image:
    return _instead(image, image.convert(mode))


def _instead(old: Image.Image, new: Image.Image) -> Image.Image:
    old.close()
    return new
