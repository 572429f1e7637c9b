"""The real server's peak memory while it takes the largest uploads, two at once."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import Random
from time import perf_counter

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse
from PIL import ExifTags, Image, ImageCms

from battles.backup.write import write
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned, verified
from tests import factories, table
from tests.benchmarks.photos import peak_of
from tests.publishing import war_of_photos
from tests.servers import Server, Visitor, session_of

SIZE = 10_000, 8_000
GOAL = 1000  # MB
_SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
_SWAPPED = _SRGB.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
_SIDEWAYS = Image.Exif()
_SIDEWAYS[ExifTags.Base.Orientation] = 6
AWKWARD = {"exif": _SIDEWAYS, "icc_profile": _SWAPPED}  # to be turned, and recoloured
QUICK = {"method": 0, "quality": 20}
PICTURES = {
    "WebP": ("WEBP", "RGB", QUICK),
    "lossless WebP, with alpha": ("WEBP", "RGBA", QUICK | {"lossless": True}),
    "awkward WebP": ("WEBP", "RGB", QUICK | AWKWARD),
    "awkward lossless WebP": ("WEBP", "RGBA", QUICK | AWKWARD | {"lossless": True}),
    "awkward PNG, with alpha": ("PNG", "RGBA", AWKWARD | {"compress_level": 1}),
    "awkward JPEG": ("JPEG", "RGB", AWKWARD),
    "progressive JPEG": ("JPEG", "RGB", {"progressive": True, "subsampling": 0}),
    "progressive CMYK JPEG": ("JPEG", "CMYK", {"progressive": True}),
}


@cache
def picture(name):
    kind, mode, options = PICTURES[name]
    squares = Image.frombytes(mode, (250, 200), Random(1).randbytes(250 * 200 * len(mode)))
    return factories.picture(kind, squares.resize(SIZE, Image.Resampling.NEAREST), **options)


def send(referee, address, box, files, then=list):
    """`then` gives addresses to fetch afterwards."""
    boxes = {box: [SimpleUploadedFile("upload", each) for each in files]}
    body, session = encode_multipart(BOUNDARY, boxes), session_of(referee)

    def once(_):
        visitor = Visitor(server, session)
        visitor.link.timeout = 600
        answer = visitor.send("POST", address, body, {"Content-Type": MULTIPART_CONTENT})
        assert answer.status == 302, (table.text_of(answer.text), server.errors.read_text())

    with Server() as server, ThreadPoolExecutor() as pool:
        start = perf_counter()
        list(pool.map(once, range(2)))
        taken = perf_counter() - start
        assert all(Visitor(server, session).get(each).status == 200 for each in then())
        peak = peak_of(server) // 10**6
    return f"{len(body) // 10**6} MB, peak {peak} MB, {taken:.0f} s" + " MISSED" * (peak >= GOAL)


def report():
    referee = factories.Referee()
    campaign = factories.campaign_of(referee)
    token = campaign.links.create().token

    def small_copy():
        store.share(campaign, key := campaign.pictures.get().key, True)
        return [reverse("player_stored_picture", args=[token, key]) + "?small"]

    print(f"Two at once, of 80 megapixels (goal: {GOAL} MB)")
    for name in PICTURES:
        sent = send(
            referee, reverse("map", args=[campaign.pk]), "picture", [picture(name)], small_copy
        )
        print(f"  a map, {name}: {sent}", flush=True)
    battle = table.begin(campaign, "30 levy", "30 levy")
    photos = [picture("awkward JPEG")] * 9 + [picture("awkward PNG, with alpha")]
    print(
        f"  ten photos: {send(referee, battle.url('add_photos'), 'pictures', photos)}", flush=True
    )
    war = war_of_photos(factories.campaign_of(referee), 310, 350_000, Random(1))
    photo = factories.picture("JPEG").ljust(350_000)
    war.pictures.update(**verified(photo)._asdict())
    store.replace(war, "map", cleaned(picture("lossless WebP, with alpha")))
    sent = send(referee, reverse("restore"), "file", [write(war)])
    print(f"  a campaign file with such a map: {sent}")
