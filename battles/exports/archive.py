"""A zip that is the same, byte for byte, whenever its files are."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo


class Stored(NamedTuple):
    """One of the campaign's pictures, whose bytes are fetched as they are packed."""

    key: str


File = tuple[str, str | bytes | Stored]
Fetch = Callable[[Collection[str]], Iterable[tuple[str, bytes]]]


def zipped(files: Iterable[File], fetch: Fetch) -> bytes:
    wanted = defaultdict(list)
    with ZipFile(packed := BytesIO(), "w") as archive:

        def add(path: str, content: str | bytes, method: int) -> None:
            entry = ZipInfo(path)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a file that all may read
            archive.writestr(entry, content, method)

        for path, content in files:
            if isinstance(content, Stored):
                wanted[content.key].append(path)
            else:
                add(path, content, ZIP_DEFLATED)
        for key, picture in fetch(wanted):
            for path in wanted[key]:
                add(path, picture, ZIP_STORED)
    return packed.getvalue()
