import base64
import json
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor, wait
from io import BytesIO
from queue import Queue
from random import Random
from threading import Event

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import ExifTags, Image, ImageCms, ImageFile
from PIL.PngImagePlugin import PngInfo

from battles.backup.restore import restore
from battles.backup.write import write
from campaign.pictures import cleaning, large_webp, store
from campaign.pictures.cleaning import cleaned
from campaign.project.middleware import large_uploads_in_turn
from tests.factories import picture
from tests.table import text_of

KINDS = ["PNG", "JPEG", "WEBP"]
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SWAPPED = SRGB.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def seen(data):
    return Image.open(BytesIO(cleaned(data).content))


def looks(image, colour, at=(5, 5)):
    found = image.convert("RGBA").getpixel(at)
    return all(abs(a - b) < 8 for a, b in zip(found, colour, strict=False))


def noise():
    return Image.frombytes("RGB", (60, 40), Random(1).randbytes(60 * 40 * 3))


def claiming(width, height):
    data = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def upload(client, campaign, data):
    file = SimpleUploadedFile("map.png", data, "image/png")
    return client.post(reverse("map", args=[campaign.pk]), {"picture": file})


@pytest.mark.parametrize("kind", KINDS)
def test_a_photo_is_turned_upright_and_keeps_only_its_pixels(kind):
    photo, exif, words = Image.new("RGB", (60, 40), "white"), Image.Exif(), PngInfo()
    photo.paste("red", (0, 0, 20, 20))
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "SECRET"
    words.add_text("Comment", "SECRET")
    more = {"xmp": b"SECRET", "comment": "SECRET", "pnginfo": words, "icc_profile": SRGB}
    data = picture(kind, photo, exif=exif, **more) + b"SECRET"
    kept, image = cleaned(data), seen(data)
    assert kept[:3] == (f"image/{kind.lower()}", 40, 60)
    assert looks(image, (255, 0, 0), at=(35, 5))
    assert b"SECRET" not in kept.content
    assert not image.getexif()
    assert "icc_profile" not in image.info


def test_a_colour_profile_is_applied_before_it_is_dropped():
    red = Image.new("RGBA", (9, 9), (255, 0, 0, 100))
    assert looks(seen(picture("PNG", red, icc_profile=SWAPPED)), (0, 0, 255, 100))


@pytest.mark.parametrize("profile", [None, SRGB, b"broken"], ids=["none", "rgb", "broken"])
@pytest.mark.parametrize(
    ("kind", "mode", "ink", "colour"),
    [
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0)),
        ("JPEG", "L", 90, (90, 90, 90)),
        ("PNG", "I;16", 0x8000, (128, 128, 128)),
        ("PNG", "1", 1, (255, 255, 255)),
        ("PNG", "LA", (90, 50), (90, 90, 90, 50)),
        ("PNG", "P", (10, 200, 30), (10, 200, 30)),
        ("WEBP", "RGBA", (10, 200, 30, 128), (10, 200, 30, 128)),
    ],
)
def test_every_sort_of_colour_looks_the_same(kind, mode, ink, colour, profile):
    assert looks(seen(picture(kind, Image.new(mode, (9, 9), ink), icc_profile=profile)), colour)


@pytest.mark.parametrize("profile", [None, SRGB], ids=["none", "rgb"])
def test_a_palette_keeps_its_transparency(profile):
    data = picture("PNG", Image.new("P", (9, 9), (1, 2, 3)), transparency=0, icc_profile=profile)
    assert seen(data).convert("RGBA").getpixel((0, 0))[3] == 0


@pytest.mark.parametrize(
    ("mode", "options"),
    [("P", {}), ("1", {}), ("P", {"transparency": 0}), ("L", {"transparency": 255})],
)
def test_thin_lines_outlast_shrinking(mode, options):
    drawing = Image.new(mode, (400, 400), "white")
    for x in range(20, 400, 41):
        drawing.paste(int(mode == "P"), (x, 0, x + 1, 400))
    if mode == "P":
        drawing.putpalette([255, 255, 255, 0, 0, 0])
    small = Image.open(BytesIO(cleaned(picture("PNG", drawing, **options), longest=100).content))
    assert small.has_transparency_data == bool(options)
    paper = Image.alpha_composite(Image.new("RGBA", (100, 100), "white"), small.convert("RGBA"))
    for x in range(20, 400, 41):
        assert paper.convert("L").getpixel((x // 4, 50)) < 235


@pytest.mark.parametrize(
    "more",
    [{}, {"xmp": b"odd"}, {"save_all": True, "append_images": [Image.new("RGB", (60, 40))]}],
    ids=["plain", "extended", "animated"],
)
def test_a_lossless_webp_keeps_every_pixel(more):
    kept = seen(picture("WEBP", noise(), lossless=True, **more))
    assert kept.convert("RGB").tobytes() == noise().tobytes()


def test_a_lossy_webp_stays_small():
    assert cleaned(picture("WEBP", noise(), xmp=b"VP8L")).content[12:16] == b"VP8 "


@pytest.mark.parametrize("bulk", ["zTXt", "iTXt", "iCCP", "many"])
def test_much_compressed_metadata_is_no_damage(bulk):
    words, exif, much = PngInfo(), Image.Exif(), "a" * 3_000_000
    exif[ExifTags.Base.Orientation] = 6
    words.add_text("Raw profile type exif", f"\nexif\n0\n{exif.tobytes().hex()}", zip=True)
    if bulk == "zTXt":
        words.add_text("Comment", much, zip=True)
    if bulk == "iTXt":
        words.add_itxt("XML:com.adobe.xmp", much, zip=True)
    for number in range(70 if bulk == "many" else 0):
        words.add_text(f"Layer {number}", much[:1_000_000], zip=True)
    profile = much.encode() if bulk == "iCCP" else None
    kept = seen(picture("PNG", noise(), pnginfo=words, icc_profile=profile))
    assert kept.tobytes() == noise().rotate(-90, expand=True).tobytes()


@pytest.mark.parametrize(("kind", "kept"), [("PNG", "PNG"), ("WEBP", "WEBP"), ("MPO", "JPEG")])
def test_of_several_frames_the_first_is_kept(kind, kept):
    first, second = (Image.new("RGB", (20, 20), colour) for colour in ("red", "blue"))
    image = seen(picture(kind, first, save_all=True, append_images=[second]))
    assert (image.format, getattr(image, "n_frames", 1)) == (kept, 1)
    assert looks(image, (255, 0, 0))


def test_faulty_exif_does_not_cost_the_picture():
    assert cleaned(picture("WEBP", exif=b"Exif\0\0nonsense")).width == 60


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "empty"),
        (SVG, "not a PNG, JPEG or WebP"),
        (picture("GIF"), "not a PNG, JPEG or WebP"),
        (picture("TIFF"), "not a PNG, JPEG or WebP"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "Export it as JPEG"),
        *((picture(kind, noise())[:-300], "cut short") for kind in KINDS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why_and_keeps_the_old_picture(owner, campaign, data, why):
    upload(owner, campaign, picture())
    before = campaign.pictures.get().key
    assert why in text_of(upload(owner, campaign, data))
    assert campaign.pictures.get().key == before


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_damage_anywhere_gives_a_picture_or_a_message(kind):
    exif, chance, refused = Image.Exif(), Random(3), 0
    exif[ExifTags.Base.Orientation] = 6
    whole = picture(kind, noise(), exif=exif, icc_profile=SRGB)
    for _ in range(200):
        data = bytearray(whole)
        data[int(len(data) * chance.random() ** 3)] = chance.randrange(256)
        try:
            assert seen(bytes(data)).format == kind
        except ValidationError:
            refused += 1
    assert refused


@pytest.mark.parametrize("size", [(9000, 9000), (20_001, 1), (100_000, 100_000)])
def test_too_many_pixels_are_refused_before_any_is_decoded(size, monkeypatch):
    data = claiming(*size)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("It was decoded."))
    with pytest.raises(ValidationError, match="80 megapixels"):
        cleaned(data)


def test_bytes_are_limited_as_sent_and_as_kept(monkeypatch, settings):
    assert cleaning.MAX_BYTES * 4 / 3 < settings.MAX_CAMPAIGN_BYTES < settings.MAX_REQUEST_BYTES
    with pytest.raises(ValidationError, match="up to 40 MB"):
        cleaned(picture().ljust(cleaning.MAX_BYTES + 1))
    rough = picture("JPEG", noise(), quality=20)
    monkeypatch.setattr(cleaning, "MAX_BYTES", len(rough))
    with pytest.raises(ValidationError, match="to keep"):
        cleaned(rough)


def test_a_picture_may_be_larger_than_a_form(owner, campaign, settings):
    data = picture().ljust(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
    assert upload(owner, campaign, data).status_code == 302


def test_large_uploads_take_turns_and_nothing_else_waits_for_them(rf, settings):
    def respond(request):
        begun.put(request.path)
        if request.path == "/first":
            assert finish.wait(30)

    def send(path, length):
        return pool.submit(middleware, rf.post(path, CONTENT_LENGTH=str(length)))

    begun, finish, middleware = Queue(), Event(), large_uploads_in_turn(respond)
    most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    with ThreadPoolExecutor(3) as pool:
        send("/first", most + 1)
        assert begun.get(timeout=30) == "/first"
        second = send("/second", most + 1)
        send("/small", most).result(30)
        waited = not wait([second], 0.2).done
        finish.set()
    assert waited
    assert list(begun.queue) == ["/small", "/second"]


def test_it_is_served_as_what_it_is_and_cached_privately_by_its_key(owner, campaign):
    upload(owner, campaign, picture("JPEG"))
    address = reverse("stored_picture", args=[campaign.pk, campaign.pictures.get().key])
    sent = owner.get(address)
    assert sent.content == cleaned(picture("JPEG")).content
    assert (sent["Content-Type"], sent["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
    assert sent["Cache-Control"] == "private, max-age=31536000, immutable"
    asking_again = {"If-None-Match": sent["ETag"]}
    assert owner.get(address, headers=asking_again).status_code == 304
    upload(owner, campaign, picture())
    assert owner.get(address, headers=asking_again).status_code == 404


def test_pages_never_fetch_its_bytes(owner, sample):
    with CaptureQueriesContext(connection) as queries:
        for name in ("home", "map"):
            owner.get(reverse(name, args=[sample.pk]))
    asked = [each["sql"] for each in queries if "campaign_picture" in each["sql"]]
    assert asked
    assert not any("content" in sql for sql in asked)


@pytest.mark.parametrize("kind", KINDS)
def test_a_campaign_file_carries_it_unchanged(campaign, referee, kind):
    kept = cleaned(picture(kind, noise()))
    store.replace(campaign, "map", kept)
    assert bytes(restore(write(campaign), referee).pictures.get().content) == kept.content


@pytest.mark.parametrize(
    "changes",
    [
        [{"content": base64.b64encode(SVG).decode()}],
        [{"content": base64.b64encode(picture("PNG", noise())[:-300]).decode()}],
        [{"media_type": "image/svg+xml"}],
        [{"media_type": "image/jpeg"}],
        [{"width": 61}],
        [{"key": "clé"}],
        [{}, {"id": 2}],
    ],
)
def test_a_campaign_file_cannot_pass_off_something_else(campaign, referee, changes):
    store.replace(campaign, "map", cleaned(picture()))
    file = json.loads(write(campaign))
    file["pictures"] = [file["pictures"][0] | change for change in changes]
    with pytest.raises(ValidationError, match="damaged"):
        restore(json.dumps(file).encode(), referee)


class TestALargeWebp:
    @pytest.fixture(autouse=True)
    def every_one_is_large(self, monkeypatch):
        monkeypatch.setattr(large_webp, "FROM_PIXELS", 1000)

    @pytest.mark.parametrize("lossless", [False, True])
    @pytest.mark.parametrize("mode", ["RGB", "RGBA"])
    @pytest.mark.parametrize("frames", [[], [Image.new("RGB", (60, 40))]], ids=["still", "moving"])
    def test_keeps_every_pixel_and_nothing_else(self, lossless, mode, frames):
        drawing = noise().convert(mode)
        drawing.paste((9, 9, 9, 99)[: len(mode)], (0, 0, 9, 9))
        more = {"save_all": bool(frames), "append_images": frames, "icc_profile": SRGB}
        data = picture("WEBP", drawing, lossless=lossless, xmp=b"SECRET", **more) + b"SECRET"
        kept, image = cleaned(data), seen(data)
        assert (
            image.convert("RGBA").tobytes() == Image.open(BytesIO(data)).convert("RGBA").tobytes()
        )
        assert (image.format, image.n_frames, image.info.get("icc_profile")) == ("WEBP", 1, None)
        assert b"SECRET" not in kept.content
        assert cleaning.verified(kept.content) == kept

    @pytest.mark.parametrize(("lossless", "kind"), [(False, "JPEG"), (True, "PNG")])
    def test_is_turned_and_recoloured_as_another_kind(self, lossless, kind):
        red, exif = Image.new("RGB", (60, 40), "red"), Image.Exif()
        exif[ExifTags.Base.Orientation] = 6
        turned = seen(picture("WEBP", red, lossless=lossless, exif=exif))
        assert (turned.format, turned.size) == (kind, (40, 60))
        assert looks(
            seen(picture("WEBP", red, lossless=lossless, icc_profile=SWAPPED)), (0, 0, 255)
        )

    def test_is_shrunk_for_a_photo(self):
        tall = Image.new("RGB", (300, 900), "red")
        tall.paste("blue", (0, 600, 300, 900))
        small = Image.open(BytesIO(cleaned(picture("WEBP", tall), longest=45).content))
        assert (small.format, small.size) == ("WEBP", (15, 45))
        assert looks(small, (255, 0, 0))
        assert looks(small, (0, 0, 255), at=(5, 43))

    @pytest.mark.filterwarnings("ignore")
    def test_damage_gives_a_picture_or_a_message(self):
        whole, chance, refused = picture("WEBP", noise().convert("LA"), xmp=b"odd"), Random(3), 0
        for _ in range(300):
            data = bytearray(whole)
            data[int(len(data) * chance.random() ** 3)] = chance.randrange(256)
            try:
                assert seen(bytes(data)).load()
            except ValidationError:
                refused += 1
        assert refused


def test_only_a_vast_progressive_cmyk_jpeg_is_halved(monkeypatch):
    monkeypatch.setattr(cleaning, "_MOST_PROGRESSIVE_CMYK", 1000)
    inked = noise().convert("CMYK")
    assert cleaned(picture("JPEG", inked, progressive=True)).width == 30
    assert cleaned(picture("JPEG", inked)).width == 60
    assert cleaned(picture("JPEG", noise(), progressive=True)).width == 60
