"""Filling a download with its pictures, a few at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models.functions import Length

from campaign.models import Campaign, Picture
from campaign.packing import Packing

AT_ONCE = 8 * 2**20  # bytes of pictures


class Stream(NamedTuple):
    size: int
    chunks: Iterator[bytes]
    is_large: bool  # if not, it has all been made already


def stream(campaign: Campaign, packing: Packing) -> Stream:
    """A key always means the same bytes, so the pictures agree with text that was read earlier.

    If one has been removed since, this or the chunks raise `Picture.DoesNotExist`.
    """
    rows = campaign.pictures.filter(key__in=set(packing.keys))
    sizes = dict(rows.values_list("key", Length("content")))
    _require(packing.keys, sizes)
    chunks = packing.write(_fetched(campaign, packing.keys, sizes))
    if sum(sizes[key] for key in packing.keys) <= AT_ONCE:
        whole = b"".join(chunks)
        return Stream(len(whole), iter([whole]), is_large=False)
    blanks = (bytes(sizes[key]) for key in packing.keys)
    return Stream(sum(map(len, packing.write(blanks))), chunks, is_large=True)


def _fetched(campaign: Campaign, keys: Sequence[str], sizes: Mapping[str, int]) -> Iterator[bytes]:
    # A query for each batch: an open cursor would fail behind PgBouncer.
    for batch in _batches(keys, sizes):
        found = dict(campaign.pictures.filter(key__in=batch).values_list("key", "content"))
        _require(batch, found)
        yield from (bytes(found[key]) for key in batch)


def _batches(keys: Sequence[str], sizes: Mapping[str, int]) -> Iterator[list[str]]:
    batch: list[str] = []
    held = 0
    for key in keys:
        if batch and held + sizes[key] > AT_ONCE:
            yield batch
            batch, held = [], 0
        batch.append(key)
        held += sizes[key]
    yield batch


def _require(keys: Sequence[str], found: Mapping[str, object]) -> None:
    if not found.keys() >= set(keys):
        raise Picture.DoesNotExist("A picture was removed while it was being downloaded.")
