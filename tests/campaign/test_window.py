"""The window, on a display of its own, and what a start does without one."""

import json
import os
import socket
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from campaign.project import window_log
from tests.factories import PASSWORD
from tests.needs import program
from tests.servers import MARCHWARDEN, Server, Visitor, environment, run

# Runs each line of its input in the window's thread, and answers it. As under pythonw.exe, the
# program itself has no streams.
HANDS = """
import json, queue, sys, threading, webbrowser
from campaign.project.window import Window
opened, lines, out, run = [], queue.SimpleQueue(), sys.stdout, Window.run
webbrowser.open = opened.append
sys.stdout = sys.stderr = None
threading.Thread(target=lambda: [*map(lines.put, sys.stdin)], daemon=True).start()
def with_hands(window):
    def obey():
        window.root.after(20, obey)
        if not lines.empty():
            names = {"opened": opened, "box": window.root.children.get("password"), **vars(window)}
            print(json.dumps(eval(lines.get(), names), default=str), file=out, flush=True)
    obey()
    run(window)
Window.run = with_hands
"""


@pytest.fixture(scope="module")
def display():
    pytest.importorskip("tkinter")
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        screen.terminate()


@pytest.fixture
def folder(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        (tmp_path / "port.txt").write_text(str(spare.getsockname()[1]))
    return {"MARCHWARDEN_DATA": str(tmp_path), "DATABASE_URL": ""}


class Shown:
    def __init__(self, process):
        self.process = process

    def do(self, line):
        print(line, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def once(self, line):
        for _ in range(3000):
            if found := self.do(line):
                return found
            time.sleep(0.02)
        raise AssertionError(line)

    def settled(self):
        return self.once("'starting' not in heading['text'] and heading['text']")

    def press(self, name):
        self.do(f"buttons[{name!r}].invoke()")

    @property
    def port(self):
        return urlsplit(self.do("address.get()")).port


@pytest.fixture
def show(display, folder):
    with ExitStack() as stack:

        def start(*arguments, **variables):
            command = [*MARCHWARDEN[:-1], HANDS + MARCHWARDEN[-1], "--window", *arguments]
            env = environment(DISPLAY=display, **folder | variables)
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(command, env=env, **pipes))
            stack.callback(process.kill)
            return Shown(process)

        yield start


def test_from_a_first_start_through_a_lost_password_to_quitting(show, tmp_path):
    window = show()
    assert window.settled() == "Marchwarden is running"
    (link,) = window.once("opened")
    window.press("Reset a password")
    assert "no accounts yet" in window.do("words['text']")
    site = SimpleNamespace(port=window.port)
    account = {"username": "gm", "password1": PASSWORD, "password2": PASSWORD}
    assert Visitor(site, "none").post(urlsplit(link).path, account).status == 302
    window.press("Open")
    assert window.once("opened[1:]") == [f"http://127.0.0.1:{site.port}/"]

    def log_in(password):
        typed = {"username": "gm", "password": password}
        return Visitor(site, "none").post("/login/", typed).status

    def reset(password, again):
        window.do("box.password.delete(0, 'end'), box.again.delete(0, 'end')")
        window.do(f"box.password.insert(0, {password!r}), box.again.insert(0, {again!r})")
        window.do("box.save()")
        return window.do("(box.problems if box else words)['text']")

    assert [log_in("guess") for _ in range(6)][-1] == 429
    window.press("Reset a password")
    assert "both boxes" in reset("", "")
    assert "too common" in reset("password", "password")
    assert "didn’t match" in reset("a new long one", "another")
    assert "password of gm is changed" in reset("a new long one", "a new long one")
    assert log_in("a new long one") == 302

    with closing(sqlite3.connect(tmp_path / "marchwarden.sqlite3")) as other:
        other.execute("SELECT * FROM campaign_referee").fetchall()  # so that the -wal stays
        window.do("root.tk.call(root.protocol('WM_DELETE_WINDOW'))")
        assert window.process.wait(60) == 0
        assert (tmp_path / "marchwarden.sqlite3-wal").stat().st_size == 0


def test_a_second_start_opens_the_first_and_a_kill_leaves_nothing_in_the_way(show, folder):
    first = show()
    first.settled()
    (link,) = first.once("opened")
    assert show().process.wait(60) == 0
    second = run("--no-browser", **folder)
    assert (second.returncode, second.stdout) == (0, f"Marchwarden is running already, at {link}\n")
    assert "--lan changed nothing" in run("--no-browser", "--lan", **folder).stdout
    first.process.kill()
    first.process.wait()
    third = show()
    assert third.settled() == "Marchwarden is running"
    assert third.once("opened") == [link]


def test_it_moves_off_a_busy_port_and_keeps_to_the_new_one(show, tmp_path):
    usual = int((tmp_path / "port.txt").read_text())
    with socket.create_server(("127.0.0.1", usual)):
        told = show("--port", str(usual))
        assert told.settled() == "Marchwarden could not start"
        assert f"Port {usual} is in use" in told.do("words['text']")
        window = show()
        assert window.settled() == "Marchwarden is running"
        assert "the address has changed" in window.do("words['text']")
        port = window.port
        assert port != usual
        window.press("Quit")
        assert window.process.wait(60) == 0
    again = show()
    again.settled()
    assert again.port == port


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"DATABASE_URL": "nonsense"}, "DATABASE_URL is not the address"),
        ({"MARCHWARDEN_DATA": f"{os.devnull}/data"}, "cannot keep its data"),
        ({"DJANGO_SETTINGS_MODULE": "missing"}, "marchwarden.log"),
    ],
)
def test_a_failure_is_said_in_words(show, tmp_path, variables, words):
    window = show(**variables)
    assert window.settled() == "Marchwarden could not start"
    assert words in window.do("words['text']")
    if words == "marchwarden.log":
        assert "Traceback" in (tmp_path / words).read_text()
    window.press("Quit")
    assert window.process.wait(60) == 1


def test_quitting_while_it_starts(show):
    window = show()
    window.press("Quit")
    assert window.process.wait(60) == 0


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname == "Darwin", reason="It has a display")
@pytest.mark.parametrize("first", ["", "import sys; sys.modules['tkinter'] = None"])
def test_with_no_display_or_no_tkinter_it_is_the_plain_command(folder, first):
    with Server("--window", first=first, DISPLAY="", **folder) as server:
        assert "goes on without its window" in server.said
        assert Visitor(server).get("/healthz").status == 200


def test_the_log_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("MARCHWARDEN_DATA", str(tmp_path))
    log = window_log.LogFile()
    for nth in range(50):
        print(nth, "x" * 100_000, file=log)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 2.2 * window_log.MAX_BYTES
    assert "49 x" in window_log.log_path().read_text()
