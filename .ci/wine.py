"""A stand-in for Windows: Wine on a screen of its own, with a browser that only takes notes."""

import os
import subprocess
import time
from contextlib import contextmanager

from PIL import ImageGrab

USER = "Zoë Marsh"  # so that every path has a space and an accent
PATIENCE = 180  # seconds


def wait_for(what, look):
    deadline = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.2)
    return seen


class Computer:
    def __init__(self, folder, display, pictures):
        self.folder, self.display, self.pictures = folder, display, pictures
        self.drive = folder / "wine/drive_c"
        self.profile = self.drive / "users" / USER
        self.env = {
            "PATH": f"{folder}:/usr/bin:/bin",
            "HOME": str(folder),
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "DISPLAY": display,
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            # numpy needs more of the C runtime than Wine 8 has, and Python's `platform` crashes
            # its WMI. The rest would offer downloads, and write to the Linux menu.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;wbemprox,mscoree,mshtml,winemenubuilder.exe=",
        }

    def set_up(self):
        browser = self.folder / "xdg-open"
        browser.write_text('#!/bin/sh\necho "$1" >> "$HOME/opened"\n')
        browser.chmod(0o755)
        (self.folder / "opened").write_text("")
        self.run("wine", "winecfg", "-v", "win10")
        self.wait_until_idle()
        self._add_what_wine_lacks(self.drive / "windows/system32")

    def _add_what_wine_lacks(self, system):
        runtime = self.folder / "ucrt"
        create = ["micromamba", "create", "--yes", "--quiet", "--platform", "win-64"]
        subprocess.run([*create, "--prefix", runtime, "-c", "conda-forge", "ucrt"], check=True)
        (system / "ucrtbase.dll").write_bytes((runtime / "ucrtbase.dll").read_bytes())
        # Rust, and so resvg, gets its random numbers here.
        exports = self.folder / "exports.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        library = system / "bcryptprimitives.dll"
        self.run("x86_64-w64-mingw32-ld", "--shared", "--entry", "0", "-o", library, exports)

    def start(self, *command):
        nothing = subprocess.DEVNULL
        return subprocess.Popen(
            command, env=self.env, stdin=nothing, stdout=nothing, stderr=nothing
        )

    def status(self, *command):
        return self.start(*command).wait(PATIENCE)

    def run(self, *command):
        assert self.status(*command) == 0, f"{command} failed."

    def output(self, *command):
        done = subprocess.run(command, env=self.env, capture_output=True, timeout=PATIENCE)
        return done.stdout.decode(errors="replace")

    def wait_until_idle(self):
        """Wine's server ends only when every program has."""
        self.run("wineserver", "--wait")

    def opened(self):
        return (self.folder / "opened").read_text().split()

    def windows(self, title):
        return self.output("xdotool", "search", "--onlyvisible", "--name", f"^{title}$").split()

    def press(self, title, keys):
        window = wait_for(title, lambda: self.windows(title))[-1]
        self.run("xdotool", "windowfocus", "--sync", window, "key", keys)

    def photograph(self, name):
        ImageGrab.grab(xdisplay=self.display).save(self.pictures / f"{name}.png")


@contextmanager
def computer(folder, pictures):
    told, tell = os.pipe()
    command = ["Xvfb", "-displayfd", str(tell), "-screen", "0", "800x600x24", "-noreset"]
    with subprocess.Popen(command, pass_fds=[tell], stderr=subprocess.DEVNULL) as screen:
        os.close(tell)
        with open(told) as number:
            pc = Computer(folder, f":{int(number.readline())}", pictures)
        try:
            pc.set_up()
            yield pc
        except BaseException:
            pc.photograph("failure")
            raise
        finally:
            pc.status("wineserver", "--kill")
            pc.status("wineserver", "--wait")
            screen.terminate()
