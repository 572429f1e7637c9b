"""The real server, with no room to write."""

import os
from io import BytesIO
from random import Random
from zipfile import ZipFile

import psutil
import pytest
from django.urls import reverse
from PIL import Image

from battles.backup.write import write
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from tests import factories
from tests.publishing import war_of_photos
from tests.servers import Server, Visitor

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs Linux")

NO_TEMPORARY_FILES = """
import tempfile
tempfile.TemporaryFile = tempfile.NamedTemporaryFile = lambda *_, **__: open("/dev/full", "w+b", 0)
"""


def test_downloads_need_no_room(session, furnished):
    noise = Image.frombytes("RGB", (1500, 1500), Random(1).randbytes(3 * 1500**2))
    picture = cleaned(factories.picture(image=noise))
    store.replace(furnished, "map", picture, shared=True)
    key = furnished.pictures.get(role="map").key
    war_of_photos(furnished, 10, 2**20, Random(1))
    with Server() as server:
        visitor = Visitor(server, session)
        visitor.link.timeout = 20
        visitor.get("/healthz")
        # From now on the system refuses to let any file of the server's grow past this.
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (2**16, 2**16))
        assert visitor.get(reverse("download_campaign", args=[furnished.pk])).body == write(
            furnished
        )
        assert (
            visitor.get(reverse("stored_picture", args=[furnished.pk, key])).body == picture.content
        )
        site = visitor.get(reverse("export_chronicle", args=[furnished.pk]) + "?zip=site")
        assert site.status == 200
        assert ZipFile(BytesIO(site.body)).testzip() is None
    assert not server.errors.read_text()


def test_an_upload_that_finds_no_room(session):
    with Server(first=NO_TEMPORARY_FILES) as server:
        page = Visitor(server, session).upload("/restore/", "campaign.json", bytes(5 * 2**20))
        assert (page.status, "The disk is full" in page.text) == (507, True)

        # waitress keeps a larger one on disk, before Marchwarden hears of it.
        with pytest.raises(ConnectionError):
            Visitor(server, session).upload("/restore/", "campaign.json", bytes(20 * 2**20))
        assert Visitor(server).get("/healthz").status == 200
