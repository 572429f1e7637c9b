"""Start an installed `marchwarden` in an empty folder, and open a battle with all that it needs."""

import os
import re
import subprocess
import sys
import tempfile
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))


def get(address, form=None):
    with browser.open(address, form and urlencode(form).encode(), timeout=30) as response:
        return response.read().decode(errors="replace")


def check(welcome):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', get(welcome))[1]
    account = {"username": "gm", "password1": "salt-marsh", "password2": "salt-marsh"}
    home = get(welcome, account | {"sample": "on", "csrfmiddlewaretoken": token})
    battle = urljoin(welcome, re.search(r"/c/\d+/battles/[0-9a-f]{10}/", home)[0])
    page = get(battle)
    assets = [urljoin(battle, path) for path in re.findall(r'"(/static/[^"]+)"', page)]
    fonts = [urljoin(a, path) for a in assets for path in re.findall(r'url\("(\.\.[^"]+)', get(a))]
    assert "Round 2" in page
    assert len(assets) > 10
    assert fonts
    assert all(map(get, fonts))
    assert "PNG" in get(battle + "card.png")[:4]
    assert "Dodge saves" in get(urljoin(battle, "/rules/"))
    print(f"It served a battle with {len(assets)} styles and scripts, and {len(fonts)} fonts.")


with tempfile.TemporaryDirectory() as folder:
    command = [*sys.argv[1:], "--port", "0", "--no-browser"]
    env = os.environ | {"MARCHWARDEN_DATA": folder}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as app:
        try:
            check(next(line.strip() for line in app.stdout if "/welcome/" in line))
        finally:
            app.terminate()
