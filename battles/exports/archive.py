"""A zip that is the same, byte for byte, whenever its files are."""

from collections.abc import Iterable, Iterator
from io import SEEK_SET, BytesIO
from itertools import chain
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from campaign.packing import Packing


class Stored(NamedTuple):
    """One of the campaign's pictures, whose bytes are fetched as they are packed."""

    key: str


File = tuple[str, str | bytes | Stored]


class _Tail(BytesIO):
    """The end of a file whose start has been sent.

    zipfile goes back to finish each entry's header. If it could not, it would write a kind of
    entry that some programs refuse.
    """

    sent = 0

    def tell(self) -> int:
        return self.sent + super().tell()

    def seek(self, offset: int, whence: int = SEEK_SET, /) -> int:
        return self.sent + super().seek(offset - self.sent * (whence == SEEK_SET), whence)

    def take(self) -> bytes:
        taken = self.getvalue()
        self.sent += len(taken)
        super().seek(0)
        self.truncate(0)
        return taken


def zipped(files: Iterable[File]) -> Packing:
    made, stored = [], []
    for path, content in files:
        if isinstance(content, Stored):
            stored.append((content.key, path))
        else:
            made.append((path, content.encode() if isinstance(content, str) else content))
    stored.sort(key=lambda each: each[0])

    def write(pictures: Iterable[bytes]) -> Iterator[bytes]:
        entries = chain(
            ((path, content, ZIP_DEFLATED) for path, content in made),
            ((path, each, ZIP_STORED) for (_, path), each in zip(stored, pictures, strict=True)),
        )
        with ZipFile(tail := _Tail(), "w") as archive:
            for path, content, method in entries:
                entry = ZipInfo(path)  # dated 1980
                entry.create_system, entry.external_attr = 3, 0o100644 << 16  # all may read it
                archive.writestr(entry, content, method)
                yield tail.take()
        yield tail.take()

    return Packing([key for key, _ in stored], write)
