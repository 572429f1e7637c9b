"""Photos and charts in an export: what they are called, and what is said of them."""

from collections.abc import Mapping
from hashlib import sha256

from battles.exports.outline import Figure
from battles.visible.battles import VisiblePhoto

Pictured = Figure | VisiblePhoto
Addresses = Mapping[Pictured, str]  # a picture that has none is told in words


def caption(picture: Pictured) -> str:
    words = picture.caption.strip()
    if isinstance(picture, VisiblePhoto) and picture.private:
        return f"{words} (referees only)".strip()
    return words


def alt_text(picture: Pictured) -> str:
    return (
        picture.text if isinstance(picture, Figure) else caption(picture) or "A photo of the table"
    )


def in_words(picture: Pictured) -> str:
    """For where no picture can go."""
    if isinstance(picture, Figure):
        return "" if picture.backdrop else picture.text  # a map shows what the words have said
    return f"Photo: {caption(picture)}" if picture.caption.strip() else ""


def digest(text: str) -> str:
    """Fit for a file's name on any system, whatever the text."""
    return sha256(text.encode()).hexdigest()[:12]


def file_name(key: str, media_type: str) -> str:
    return f"picture-{digest(key)}.{media_type.removeprefix('image/').replace('jpeg', 'jpg')}"


def photo_name(photo: VisiblePhoto) -> str:
    return file_name(photo.key, photo.media_type)
