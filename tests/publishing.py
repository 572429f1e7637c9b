"""A war with awkward names, and ways to look into the zips that are made of it."""

from datetime import date
from io import BytesIO
from urllib.parse import unquote, urljoin, urlsplit
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from battles.play.photos import MOST_PHOTOS, add_photos
from campaign.models import Place
from campaign.pictures import store
from campaign.pictures.cleaning import CleanPicture, cleaned
from rules.state import Decided
from tests import factories, table

AWKWARD = '<b>Ælf|ric*</b> "{{ x }}" {% y %} {{< z >}}: #1'
TITLES = [AWKWARD, "Битва у брода", "赤壁之战", "赤壁之战", "???"]
WORDS = f"""{AWKWARD} went to https://example.org/a_b_c?d=1&e=2.
A second line!

![A banner](https://example.org/banner.png)

| Who | Gold |
|---|--:|
| Ulf | 12 |"""
SECRET = "Zzyzx"
DOWNLOADS = [  # those that hold every photo
    ("export_chronicle", "?download&format=file"),
    *(("export_chronicle", f"?zip={kind}") for kind in ("site", "hugo", "jekyll")),
    ("download_campaign", ""),
]


def upload():
    Image.new("RGB", (600, 400), "olive").save(file := BytesIO(), "JPEG")
    return SimpleUploadedFile("table.jpg", file.getvalue())


def awkward_war(client, campaign):
    """Five shared battles of today, each with a photo, a recap, a map, and a few secrets."""
    campaign.sessions.get_or_create(number=1)
    home = factories.Domain(campaign=campaign, name=AWKWARD, players=True, description="Ours.")
    factories.Domain(campaign=campaign, name=f"{SECRET} unheard of")
    army = factories.army_of(campaign, {"Levy": 900}, domain=home)
    factories.army_of(campaign, {"Levy": 5}, domain=home, name="The home guard")
    for title in TITLES:
        system = "attrition" if title == AWKWARD else "12d20"
        battle = table.begin(campaign, army, "800 levy", system=system, title=title)
        if system == "attrition":
            table.answer(battle, {"encounter": 1})
            table.turn(battle, 77, 5, 10, 5)
            table.rule(battle, Decided(0, "retreat"))
        else:
            table.resolve(battle)
        battle.update(shared=True, description=WORDS, note=SECRET, date=date(2999, 1, 1))
        table.submit(client, battle.url("add_photos"), {"pictures": [upload()], "caption": AWKWARD})
    private = {"pictures": [upload()], "caption": SECRET, "private": "on"}
    table.submit(client, battle.url("add_photos"), private)
    table.begin(campaign, "9 levy", "9 levy", title=SECRET)
    campaign.sessions.update(shared=True, title=AWKWARD, words="A long night.", note=SECRET)
    store.replace(campaign, "map", cleaned(upload().read()), shared=True)
    Place.objects.create(campaign=campaign, name="The ford", x=0.4, y=0.5)
    Place.objects.create(campaign=campaign, name=SECRET, x=0.6, y=0.5, hidden=True)
    return campaign


def war_of_photos(campaign, count, size, chance):
    """Shared battles with up to 40 photos each, of noise that nothing decodes."""
    for first in range(0, count, MOST_PHOTOS):
        battle = table.begin(campaign, "90 levy", "80 levy")
        battle.update(shared=True)
        sizes = range(size + first, size + min(count, first + MOST_PHOTOS))
        photos = [CleanPicture("image/jpeg", 1600, 1200, chance.randbytes(n)) for n in sizes]
        add_photos(battle, photos, "The table", "", private=False)
    return campaign


def war_zip(client, campaign, kind):
    response = client.get(f"{reverse('export_chronicle', args=[campaign.pk])}?zip={kind}")
    return ZipFile(BytesIO(response.content))


def followed_links(root, base="/"):
    """Every file that a page under `root` leads to, which is served at `base`. None is missing."""
    found = set()
    for page in root.rglob("*.html"):
        here = base + page.relative_to(root).as_posix()
        for element in table.parsed(page.read_text("utf-8")).iter():
            preview = element.get("property") == "og:image" and element.get("content")
            for address in filter(None, (element.get("href"), element.get("src"), preview)):
                target = urlsplit(urljoin(here, address))
                if target.hostname in (None, "blog.example"):
                    assert target.path.startswith(base), (here, address)
                    file = root / unquote(target.path.removeprefix(base))
                    file = file / "index.html" if file.is_dir() else file
                    assert file.is_file(), (here, address)
                    found.add(file)
    return found
