"""Static files are compressed once, and pages only where their size can tell nothing."""

import gzip
import unicodedata

import pytest
import uharfbuzz
from django.conf import settings
from django.urls import reverse

from campaign.access import preview_token
from campaign.display import serif
from campaign.models import Domain

GZIP = {"Accept-Encoding": "gzip, deflate"}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("styles/theme.css", "text/css; charset=utf-8"),
        ("django_htmx/htmx-2.min.js", "text/javascript; charset=utf-8"),
        ("fonts/greek-italic-400.ttf", "font/ttf"),
    ],
)
def test_a_static_file(client, monkeypatch, name, kind):
    plain = client.get(address := f"/static/{name}")
    monkeypatch.delattr(gzip, "compress")  # it has been done
    packed = client.get(address, headers=GZIP)
    assert (packed["Content-Type"], packed["Vary"]) == (kind, "Accept-Encoding")
    assert gzip.decompress(packed.content) == plain.content
    assert client.get(address, headers={"Accept-Encoding": "gzip;q=0"}).content == plain.content
    again = client.get(address, headers=GZIP | {"If-None-Match": packed["ETag"]})
    assert (again.status_code, again.content) == (304, b"")


@pytest.mark.parametrize("name", ["", "styles", "../pyproject.toml", "fonts/latin-normal-1.ttf"])
def test_nothing_else_is_static(client, db, name):
    assert client.get(f"/static/{name}").status_code == 404


def test_each_letter_of_the_serif_is_in_one_piece():
    def letters(font):
        codes = uharfbuzz.Face(font).unicodes
        return [code for code in codes if unicodedata.category(chr(code))[0] in "LMNP"]

    whole = letters((settings.FONTS / "SourceSerif4[opsz,wght].ttf").read_bytes())
    upright = [each for each in serif.pieces() if (each.style, each.weight) == ("normal", 400)]
    assert sorted(code for each in upright for code in letters(serif.cut(each))) == whole


def test_no_page_that_an_outsider_can_write_on_is_compressed(owner, furnished):
    token = furnished.links.create(domain=Domain.objects.get(name="Home")).token

    def is_compressed(address, **headers):
        response = owner.get(address, headers=GZIP | headers)
        assert response.status_code == 200
        return "Content-Encoding" in response

    assert is_compressed(table := reverse("player_table", args=[token]))
    assert "Accept-Encoding" in owner.get(table)["Vary"]
    assert not is_compressed(f"{table}?seen=nothing", HX_Request="true")
    for name in ("player_orders", "player_domain"):
        assert not is_compressed(reverse(name, args=[token]))
    for name in ("home", "share", "find"):
        assert not is_compressed(reverse(name, args=[furnished.pk]) + "?q=guess")
    preview = reverse("player_chronicle", args=[preview_token(furnished.pk, None)])
    assert not is_compressed(f"{preview}?q=guess")
