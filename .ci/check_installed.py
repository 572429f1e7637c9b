"""Start an installed `marchwarden` in an empty folder, and use a battle, the map and the site."""

import io
import os
import re
import subprocess
import sys
import tempfile
from urllib.parse import unquote, urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
from zipfile import ZipFile

browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))


def fetch(address, form=None):
    with browser.open(address, form and urlencode(form).encode(), timeout=60) as response:
        return response.read()


def get(address, form=None):
    return fetch(address, form).decode(errors="replace")


def hidden(page, *names):
    return {name: re.search(rf'name="{name}"\s+value="(\w+)"', page)[1] for name in names}


def check(welcome):
    account = {"username": "gm", "password1": "salt-marsh", "password2": "salt-marsh"}
    home = get(welcome, account | {"start": "sample"} | hidden(get(welcome), "csrfmiddlewaretoken"))
    battle = urljoin(welcome, re.search(r"/c/\d+/battles/[0-9a-f]{10}/", home)[0])
    campaign = battle.partition("battles/")[0]
    check_battle(battle)
    check_map(campaign)
    check_site(campaign)
    return campaign, battle


def check_battle(battle):
    page = get(battle)
    assets = [urljoin(battle, path) for path in re.findall(r'"(/static/[^"]+)"', page)]
    fonts = [urljoin(a, path) for a in assets for path in re.findall(r'url\("(\.\.[^"]+)', get(a))]
    assert "Round 2" in page
    assert len(assets) > 10
    assert fonts
    assert all(map(get, fonts))
    assert "PNG" in get(battle + "card.png")[:4]
    assert "Dodge saves" in get(urljoin(battle, "/rules/"))
    dice = {"d20-0": "12", "d20-1": "13"}
    assert "Round 3" not in page
    assert "Round 3" in get(
        battle + "answer/", dice | hidden(page, "csrfmiddlewaretoken", "revision")
    )
    print(f"It played a round, with {len(assets)} styles and scripts, and {len(fonts)} fonts.")


def check_map(campaign):
    page = get(campaign + "map/")
    assert 'data-name="Wend ford"' in page
    assert len(fetch(urljoin(campaign, re.search(r'<img[^>]+src="([^"]+)', page)[1]))) > 1000
    assert get(urljoin(campaign, re.search(r'"(/static/scripts/map[^"]+)"', page)[1]))
    print("It drew the map.")


def check_site(campaign):
    with ZipFile(io.BytesIO(fetch(campaign + "export/?zip=site&referee=on"))) as site:
        names = set(site.namelist())
        fonts = set(re.findall(r'url\("\.\./([^"]+)', site.read("styles/site.css").decode()))
    assert fonts
    assert names >= {"index.html", "map.html", *map(unquote, fonts)}
    assert any(name.startswith("battle-") for name in names)
    print(f"It exported a site of {len(names)} files.")


def main():
    with tempfile.TemporaryDirectory() as folder:
        command = [*sys.argv[1:], "--port", "0", "--no-browser"]
        env = os.environ | {"MARCHWARDEN_DATA": folder}
        with subprocess.Popen(
            command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True
        ) as app:
            try:
                check(next(line.strip() for line in app.stdout if "/welcome/" in line))
            finally:
                app.terminate()


if __name__ == "__main__":
    main()
