"""Install Marchwarden under Wine, play, install over it, upgrade old data, and uninstall."""

import json
import re
import shutil
import sqlite3
import sys
import tomllib
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urljoin

from check_installed import check, fetch, get, hidden
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from wine import computer, wait_for

ROOT = Path(__file__).resolve().parent.parent
MOST_BYTES = 50_000_000
ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Marchwarden"
# Wine has some libraries that a new Windows lacks, such as msvcp140 and zlib1.
PART_OF_WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|bcrypt|bcryptprimitives|comctl32|comdlg32|crypt32|dwrite|gdi32|imm32"
    r"|iphlpapi|kernel32|msvcrt|netapi32|ntdll|ole32|oleaut32|propsys|psapi|rpcrt4|secur32"
    r"|shell32|user32|userenv|usp10|version|winmm|ws2_32)\.dll"
)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Story:
    def __init__(self, pc, setup):
        self.pc, self.setup = pc, setup
        self.data = pc.profile / "AppData/Local/marchwarden"
        self.database = self.data / "marchwarden.sqlite3"
        self.folder = pc.profile / "AppData/Local/Programs/Marchwarden"
        self.program = self.folder / "program"
        self.packages = self.program / "Lib/site-packages"
        self.uninstaller = self.folder / "Uninstall Marchwarden.exe"
        menu = pc.profile / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
        self.shortcut = menu / "Marchwarden.lnk"

    def install(self):
        return self.pc.status("wine", self.setup, "/S")

    def entry(self):
        return self.pc.output("wine", "reg", "query", ENTRY)

    def start(self):
        """From the Start menu. Gives the address that the browser is sent to."""
        before = len(self.pc.opened())
        self.pc.run("wine", "start", "/unix", self.shortcut)
        return wait_for("the browser", lambda: self.pc.opened()[before:])[0]

    @contextmanager
    def running(self):
        yield self.start()
        self.pc.press("Marchwarden", "alt+q")
        self.pc.wait_until_idle()
        assert not self.database.with_suffix(".sqlite3-wal").exists(), "It did not quit cleanly."

    def log_in(self, home, name, password):
        login = urljoin(home, "/login/")
        token = hidden(get(login), "csrfmiddlewaretoken")
        return get(login, {"username": name, "password": password} | token)

    def spare_a_strangers_folder(self):
        self.program.mkdir(parents=True)
        (self.program / "notes.txt").write_text("Mine")
        assert self.install() == 2
        assert contents(self.folder) == {self.program / "notes.txt": b"Mine"}
        shutil.rmtree(self.folder)
        print("It refused to replace a folder that it did not make.")

    def install_anew(self):
        assert self.install() == 0
        version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
        assert re.search(rf"DisplayVersion\s+REG_SZ\s+{version}", self.entry())
        assert self.shortcut.exists()
        assert not self.data.exists()
        assert list(self.packages.glob("battles/__pycache__/urls.*.pyc")), "Nothing was compiled."
        assert (self.program / "licences/python/LICENSE").exists()
        assert list(self.packages.glob("django-*.dist-info/licenses/LICENSE"))
        files = [
            path for path in self.program.rglob("*") if path.suffix in (".dll", ".pyd", ".exe")
        ]
        headers = self.pc.output("x86_64-w64-mingw32-objdump", "--private-headers", *files)
        needed = set(re.findall(r"dll name: (\S+)", headers.lower()))
        outside = needed - {path.name.lower() for path in files}
        assert "kernel32.dll" in outside
        assert not (lacking := [n for n in outside if not PART_OF_WINDOWS.fullmatch(n)]), lacking
        print(f"It installed version {version}, with every library that Windows lacks.")

    def play(self):
        with self.running() as welcome:
            campaign, battle = check(welcome)
            self.pc.photograph("window")
            page = get(battle)
            assert "Go to the aftermath" not in page
            to_the_end = {"pace": "resolve"} | hidden(page, "csrfmiddlewaretoken", "revision")
            assert "Go to the aftermath" in get(battle + "answer/", to_the_end)
            assert fetch(battle + "card.png").startswith(b"\x89PNG")
            assert json.loads(fetch(campaign + "campaign.json"))["battles"]
            print("It fought the battle to its end, and gave its card and a backup.")
            self.switch_phones(campaign + "share/")

            assert self.start() == urljoin(welcome, "/")
            wait_for("one window", lambda: len(self.pc.windows("Marchwarden")) == 1)
            assert self.install() == 2
            assert "Go to the aftermath" in get(battle)
            assert "Dodge saves" in get(urljoin(battle, "/rules/"))
            print("A second start opened the first, and the installer left it running.")
        print("It quit by its button.")
        return battle

    def switch_phones(self, share):
        for position in ("on", "off"):
            page = get(share, {"phones": position} | hidden(get(share), "csrfmiddlewaretoken"))
            assert re.search(rf'value="{position}"\s+aria-pressed="true"', page)
        print("It let phones in, and shut them out.")

    def go_back(self, home, copy):
        """Windows is stricter than Linux about replacing files that are open."""
        address = urljoin(home, f"/backups/?copy={copy.name}")
        page = get(address)
        seen = re.search(r'name="seen"\s+value="([^"]*)', page)[1]
        form = {"seen": seen} | hidden(page, "csrfmiddlewaretoken")
        assert "Everything is as it was" in get(address, form)

    def install_over(self, battle):
        stale = self.packages / "campaign/migrations/0999_stale.py"
        stale.write_text("raise SystemExit('A module of the older release was left behind.')")
        data = contents(self.data)
        assert self.install() == 0
        assert not stale.exists()
        assert contents(self.data) == data
        with self.running() as home:
            assert "Go to the aftermath" in get(urljoin(home, battle[battle.index("/c/") :]))
        print("Installing over it kept the campaign, and no old module.")

    def upgrade_version_2(self):
        shutil.rmtree(self.data)
        self.data.mkdir()
        shutil.copy(ROOT / "tests/released/version-2/marchwarden.sqlite3", self.database)
        # Its passwords were stored with the tests' quick hasher, which the product does not accept.
        hasher = PBKDF2PasswordHasher()
        with closing(sqlite3.connect(self.database)) as old, old:
            stored = hasher.encode("salt-marsh-road", hasher.salt())
            old.execute("UPDATE campaign_referee SET password = ?", [stored])
        with self.running() as home:
            assert "The Saltmere Marches" in self.log_in(home, "aldith", "salt-marsh-road")
            assert "Wulfwaru’s company" in get(urljoin(home, "/c/1/"))
            assert json.loads(fetch(urljoin(home, "/c/1/campaign.json")))["version"] > 2
            [copy] = self.data.glob("backups/before-upgrade-*.sqlite3")
            self.go_back(home, copy)
        print("It copied a version 2 database, upgraded it, and could go back to the copy.")

    def uninstall(self):
        (self.folder / "notes.txt").write_text("Mine")
        data = contents(self.data)
        self.pc.run("wine", self.uninstaller, "/S")
        self.pc.wait_until_idle()  # it hands over to a copy of itself
        assert [path.name for path in self.folder.iterdir()] == ["notes.txt"]
        assert not self.shortcut.exists()
        assert "DisplayName" not in self.entry()
        assert self.database in data
        assert contents(self.data) == data
        print("Uninstalling left the campaigns, and nothing of the program.")


def main(setup, scratch):
    sys.stdout.reconfigure(line_buffering=True)
    assert setup.stat().st_size < MOST_BYTES, "The installer is too large."
    with computer(scratch, pictures=setup.parent) as pc:
        story = Story(pc, setup)
        try:
            story.spare_a_strangers_folder()
            story.install_anew()
            story.install_over(story.play())
            story.upgrade_version_2()
            story.uninstall()
        except BaseException:
            for log in story.data.glob("*.log"):
                print(log.read_text("utf-8"))
            raise


if __name__ == "__main__":
    main(*(Path(name).resolve() for name in sys.argv[1:]))
