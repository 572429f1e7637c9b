"""Photos of the table, kept with their battle."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils import timezone

from battles.models import Battle, Photo
from campaign import ledger
from campaign.pictures.cleaning import CleanPicture

MOST_PHOTOS = 40  # of one battle


def add_photos(
    battle: Battle, pictures: Sequence[CleanPicture], caption: str, moment: str, private: bool
) -> None:
    with ledger.locked(battle.campaign):
        if battle.photos.count() + len(pictures) > MOST_PHOTOS:
            raise ValidationError(f"A battle can have {MOST_PHOTOS} photos. Remove some first.")
        for each in pictures:
            picture = battle.campaign.pictures.create(
                role="photo", shared=not private, **each._asdict()
            )
            battle.photos.create(picture=picture, caption=caption, moment=moment)
        _note_change(battle, not private)


def edit_photo(photo: Photo, private: bool) -> None:
    with ledger.locked(photo.battle.campaign):
        _note_change(photo.battle, photo.picture.shared or not private)
        photo.save(update_fields=["caption", "moment"])
        photo.picture.shared = not private
        photo.picture.save(update_fields=["shared"])


def remove_photo(photo: Photo) -> None:
    with ledger.locked(photo.battle.campaign):
        _note_change(photo.battle, photo.picture.shared)
        photo.picture.delete()


def _note_change(battle: Battle, public: bool) -> None:
    """A private photo must not move the feed's date."""
    if public:
        battle.update(changed=timezone.now())
