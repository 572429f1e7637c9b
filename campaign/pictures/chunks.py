"""What Pillow does not tell of a file, or refuses it for, read from the file's own chunks."""

import zlib
from collections.abc import Iterator

from PIL.PngImagePlugin import MAX_TEXT_CHUNK

_PNG = b"\x89PNG\r\n\x1a\n"
_METADATA = (b"tEXt", b"zTXt", b"iTXt", b"iCCP")
_SAYS_WHICH_WAY_UP = (b"exif", b"Raw profile type exif", b"XML:com.adobe.xmp")


def is_lossless_webp(data: bytes) -> bool:
    """Of an animation, its first frame."""
    return b"VP8L" in _webp_chunks(data)


def bare_webp(data: bytes) -> bytes:
    """Only its pixels, as they were encoded. Of an animation, the first frame."""
    chunks = _webp_chunks(data)
    if lossy := chunks.get(b"VP8 "):
        parts = [lossy]
        if alpha := chunks.get(b"ALPH"):
            # This needs a header that says so, and repeats the frame's width and height.
            sides = (int.from_bytes(lossy[at : at + 2], "little") & 0x3FFF for at in (14, 16))
            size = b"".join(max(0, side - 1).to_bytes(3, "little") for side in sides)
            parts = [memoryview(b"VP8X\x0a\0\0\0\x10\0\0\0" + size), alpha, lossy]
    else:
        parts = [chunks.get(b"VP8L", memoryview(b""))]
    length = 4 + sum(map(len, parts))
    return b"".join([b"RIFF", length.to_bytes(4, "little"), b"WEBP", *parts])


def _webp_chunks(data: bytes) -> dict[bytes, memoryview]:
    """Those of its first frame's pixels, each with its header."""
    at, found = 12, {}
    while kind := data[at : at + 4]:
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        # A frame's own chunks follow its header.
        end = at + 8 + (16 if kind == b"ANMF" else size + size % 2)
        if kind in (b"ALPH", b"VP8L", b"VP8 "):
            found[kind] = memoryview(data)[at:end]
            if kind != b"ALPH":
                break
        at = end
    return found


def without_spare_metadata(data: bytes) -> bytes:
    """Pillow refuses a PNG whose metadata inflates to over a megabyte, as an editor's can."""
    if not data.startswith(_PNG):
        return data
    kept, wanted = bytearray(_PNG), {b"iCCP", *_SAYS_WHICH_WAY_UP}
    for chunk in _png_chunks(data):
        kind = chunk[4:8]
        if kind in _METADATA:
            keyword, _, content = chunk[8:-4].partition(b"\0")
            name = kind if kind == b"iCCP" else keyword
            if name not in wanted:
                continue
            wanted.remove(name)
            if not _fits(kind, content):
                continue
        kept += chunk
    return bytes(kept)


def _png_chunks(data: bytes) -> Iterator[bytes]:
    at = len(_PNG)
    while at < len(data):
        end = at + 12 + int.from_bytes(data[at : at + 4], "big")
        yield data[at:end]
        at = end


def _fits(kind: bytes, content: bytes) -> bool:
    if kind == b"tEXt" or (kind == b"iTXt" and content.startswith(b"\0")):
        return len(content) < MAX_TEXT_CHUNK
    # iTXt has a flag, a method, a language and a translated keyword; the others only a method.
    packed = content[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else content[1:]
    try:
        return len(zlib.decompressobj().decompress(packed, MAX_TEXT_CHUNK)) < MAX_TEXT_CHUNK
    except zlib.error:
        return False
