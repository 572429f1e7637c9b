"""Downloads with more photos than are held in memory at once."""

import tracemalloc
from base64 import b64encode
from io import BytesIO
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from django.urls import reverse

from battles.exports.archive import Stored, zipped
from campaign.downloads import MOST_LARGE
from campaign.models import Picture
from campaign.pictures import streams
from tests import factories
from tests.publishing import DOWNLOADS, war_of_photos
from tests.table import text_of

SIZE = 100_000
each_download = pytest.mark.parametrize("download", DOWNLOADS, ids="".join)
pytestmark = pytest.mark.django_db(transaction=True)  # closing a response may close the connection


@pytest.fixture
def war(campaign, monkeypatch):
    monkeypatch.setattr(streams, "AT_ONCE", 3 * SIZE)
    return war_of_photos(campaign, 7, SIZE, Random(1))


def address(campaign, download=DOWNLOADS[0]):
    return reverse(download[0], args=[campaign.pk]) + download[1]


@each_download
def test_it_is_the_same_as_when_sent_whole(owner, war, monkeypatch, download):
    large = owner.get(address(war, download))
    body = b"".join(large.streaming_content)
    monkeypatch.setattr(streams, "AT_ONCE", 100 * SIZE)
    whole = owner.get(address(war, download))
    assert (body, dict(large.headers)) == (whole.content, dict(whole.headers))
    assert int(large["Content-Length"]) == len(body)
    for content in war.pictures.values_list("content", flat=True):
        assert bytes(content) in body or b64encode(content) in body


@each_download
def test_memory_does_not_grow_with_the_photos(owner, referee, war, download):
    def peak(campaign):
        tracemalloc.start()
        try:
            sum(map(len, owner.get(address(campaign, download)).streaming_content))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    larger = war_of_photos(factories.campaign_of(referee), 40, SIZE, Random(2))
    peak(war)  # what is loaded only once
    assert peak(larger) - peak(war) < 10 * SIZE


@each_download
def test_a_photo_removed_meanwhile_cuts_it_short(owner, war, download):
    response, got = owner.get(address(war, download)), []
    war.pictures.latest("key").delete()
    with pytest.raises(Picture.DoesNotExist):
        got.extend(response.streaming_content)
    assert sum(map(len, got)) < int(response["Content-Length"])
    assert b"PK\x05\x06" not in b"".join(got)[-22:]  # the end of a zip


def test_large_downloads_leave_the_server_room_for_play(owner, war):
    for _ in range(MOST_LARGE + 1):
        assert list(owner.head(address(war)).streaming_content) == []
    paused = [owner.get(address(war)) for _ in range(MOST_LARGE)]
    refused = owner.get(address(war))
    assert refused.status_code == 503
    assert "Wait for one to finish" in text_of(refused)
    assert owner.get(reverse("export_chronicle", args=[war.pk]) + "?download").status_code == 200
    for response in paused:
        response.close()
    assert b"</html>" in b"".join(owner.get(address(war)).streaming_content)


def test_a_zip_in_pieces_is_what_zipfile_writes_in_one():
    with ZipFile(whole := BytesIO(), "w") as archive:
        for path, content, method in [("é.md", "Ælf" * 99, ZIP_DEFLATED), ("a.jpg", b"123", 0)]:
            entry = ZipInfo(path)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, content, method)
    packing = zipped([("a.jpg", Stored("key")), ("é.md", "Ælf" * 99)])
    assert b"".join(packing.write([b"123"])) == whole.getvalue()
