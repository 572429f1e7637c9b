"""The `marchwarden` command, run as a user or a host would."""

import logging
import os
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing
from unittest.mock import Mock
from zoneinfo import ZoneInfoNotFoundError

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from campaign.project import environment as computer
from campaign.project.logs import Tokenless
from tests.factories import PASSWORD
from tests.servers import MARCHWARDEN, Server, Visitor, environment, run, session_of

PUBLIC = {"MARCHWARDEN_URL": "https://war.example.org"}


@pytest.fixture
def folder(tmp_path):
    """Settings for a SQLite site of its own."""
    return {"MARCHWARDEN_DATA": str(tmp_path), "DATABASE_URL": ""}


@pytest.fixture(scope="module")
def _migrated(tmp_path_factory):
    place = tmp_path_factory.mktemp("migrated")
    assert run("migrate", MARCHWARDEN_DATA=str(place), DATABASE_URL="").returncode == 0
    return (place / "marchwarden.sqlite3").read_bytes()


@pytest.fixture
def database(_migrated, tmp_path):
    """An up-to-date database in the folder."""
    (path := tmp_path / "marchwarden.sqlite3").write_bytes(_migrated)
    return path


def start(**variables):
    return run("--port", "0", "--no-browser", **variables)


def refusal(result):
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) <= 2, result.stderr
    return result.stderr


def test_a_first_start_and_a_backup_while_it_runs(folder, tmp_path):
    with Server(**folder) as server:
        visitor, copy = Visitor(server), tmp_path / "copy.sqlite3"
        assert f"{server.url}/welcome/" in server.said
        assert visitor.get("/healthz").status == 200
        assert visitor.get("/static/styles/theme.css").status == 200
        assert "There is nothing here" in visitor.get("/nowhere/").text
        assert visitor.get("/login/", {"Host": "evil.example"}).status == 400

        busy = run("--port", str(server.port), "--no-browser", **folder)
        assert busy.stderr.startswith(f"Port {server.port} is in use.")
        assert run("backup", str(copy), **folder).returncode == 0
        assert "already exists" in run("backup", str(copy), **folder).stderr
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT count(*) FROM campaign_referee").fetchone() == (0,)


def test_the_database_is_copied_before_a_migration(folder, tmp_path):
    run("migrate", "campaign", **folder)
    assert not list(tmp_path.glob("backups/*"))
    for _ in range(2):
        with Server(**folder):
            assert len(list(tmp_path.glob("backups/before-upgrade-*.sqlite3"))) == 1


def test_one_setting_makes_the_deploy_check_clean(folder):
    assert run("check", "--deploy", "--fail-level", "WARNING", **folder, **PUBLIC).returncode == 0
    assert "MARCHWARDEN_URL" in run("check", **folder, MARCHWARDEN_URL="war.example.org").stderr


def test_behind_a_proxy_links_cookies_and_forms_are_right(transactional_db, sample, referee):
    server = Server(**PUBLIC)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        server.port = spare.getsockname()[1]
    with server:
        visitor, share = Visitor(server, session_of(referee)), f"/c/{sample.pk}/share/"
        visitor.headers |= {"Host": "war.example.org", "X-Forwarded-For": "203.0.113.9"}
        page = visitor.get(share)
        assert "https://war.example.org/p/" in page.text
        assert "Secure" in page.headers["Set-Cookie"]
        assert page.headers["Strict-Transport-Security"] == "max-age=2592000; includeSubDomains"
        assert visitor.post(share, {}, {"Origin": "https://war.example.org"}).status == 302
        assert visitor.post(share, {}, {"Origin": "https://evil.example"}).status == 403


@pytest.mark.parametrize("damage", ["a page", "an index"])
def test_a_damaged_database_makes_no_backup(folder, database, tmp_path, damage):
    with closing(sqlite3.connect(database)) as opened:
        kind = "table" if damage == "a page" else "index"
        find = (
            "SELECT rootpage FROM sqlite_master WHERE tbl_name = 'django_content_type' AND type = ?"
        )
        (page,) = opened.execute(find, [kind]).fetchone()
        (size,) = opened.execute("PRAGMA page_size").fetchone()
    content, where = bytearray(database.read_bytes()), slice((page - 1) * size, page * size)
    content[where] = b"?" * size if damage == "a page" else content[where].replace(b"army", b"navy")
    database.write_bytes(content)
    assert "The database is damaged" in refusal(run("backup", **folder))
    assert not list(tmp_path.glob("backups/*"))


def test_a_newer_database_is_refused_untouched(folder, database, tmp_path):
    with closing(sqlite3.connect(database)) as opened, opened:
        opened.execute(
            "INSERT INTO django_migrations VALUES (999, 'battles', '0999_ships', '2099-01-01')"
        )
    before = database.read_bytes()
    for result in (start(**folder), run("migrate", **folder), run("changepassword", **folder)):
        assert "newer version" in refusal(result)
    assert database.read_bytes() == before


def test_a_garbage_database_is_named_and_kept(folder, tmp_path):
    (path := tmp_path / "marchwarden.sqlite3").write_text("not a database " * 500)
    for result in (start(**folder), run("backup", **folder)):
        assert f"The database is damaged: {path}" in refusal(result)
    assert path.read_text() == "not a database " * 500


def test_a_data_folder_that_cannot_be_made(folder, tmp_path):
    (tmp_path / "file").touch()
    folder["MARCHWARDEN_DATA"] = str(tmp_path / "file" / "data")
    for result in (start(**folder), run("backup", **folder)):
        assert "set MARCHWARDEN_DATA to another folder" in refusal(result)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root may write anything")
def test_a_read_only_database(folder, database):
    database.chmod(0o400)
    assert "read-only" in refusal(start(**folder))


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://gm:hunter2@{nowhere}/war",
        "postgres://gm:hunter2@{nowhere}:port/war",
        "postgres://gm:hunter2@{nowhere}",
        "postgres://gm:hunter2@{nowhere}/war",
    ],
)
def test_a_bad_or_unreachable_database_url(folder, tmp_path, url):
    folder["DATABASE_URL"] = url.format(nowhere=str(tmp_path).replace("/", "%2F"))
    said = refusal(start(**folder))
    assert "DATABASE_URL" in said
    assert "hunter2" not in said


def test_only_postgresql_needs_its_driver(folder, database):
    missing = "import sys; sys.modules['psycopg'] = None"
    with Server(first=missing, **folder) as server:
        assert Visitor(server).get("/healthz").status == 200
    with pytest.raises(AssertionError, match="Unset it to use SQLite, or install psycopg") as said:
        Server(first=missing, **folder | {"DATABASE_URL": "postgres:///war"}).start()
    assert "Traceback" not in str(said.value)


def test_a_full_disk_at_the_start(folder):
    # SQLite raises the same error at its page limit as on a full disk.
    cramped = (
        "from django.db.backends.signals import connection_created as made\n"
        "def cramp(connection, **_): connection.cursor().execute('PRAGMA max_page_count = 9')\n"
        "made.connect(cramp)\n"
    )
    command = [*MARCHWARDEN[:-1], cramped + MARCHWARDEN[-1], "--port", "0", "--no-browser"]
    result = subprocess.run(
        command, env=environment(**folder), capture_output=True, text=True, timeout=120
    )
    assert refusal(result).startswith("The disk is full.")


def test_a_console_that_lacks_a_letter(folder, tmp_path):
    folder["MARCHWARDEN_DATA"] = str(tmp_path / "Łukasz")
    with Server(**folder, PYTHONIOENCODING="cp1252") as server:
        assert Visitor(server).get("/healthz").status == 200


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", ["SIGHUP", "SIGTERM", "SIGINT"])
def test_after_a_stop_the_one_file_holds_everything(folder, database, tmp_path, stop):
    heeded = f"import signal; signal.signal(signal.{stop}, signal.SIG_DFL)"  # even under nohup
    # While another program has it open, closing the database would not fold the -wal in.
    with Server(first=heeded, **folder) as server, closing(sqlite3.connect(database)) as other:
        other.execute("SELECT * FROM campaign_referee").fetchall()
        link = next(word for word in server.said.split() if "/welcome/" in word)
        account = {"username": "gm", "password1": PASSWORD, "password2": PASSWORD}
        assert Visitor(server, "none").post(link.removeprefix(server.url), account).status == 302
        server.process.send_signal(getattr(signal, stop))
        assert server.process.wait(60) == 0
        (copy := tmp_path / "copy").write_bytes(database.read_bytes())
    with closing(sqlite3.connect(copy)) as opened:
        assert opened.execute("SELECT username FROM campaign_referee").fetchall() == [("gm",)]


@pytest.mark.parametrize(
    ("address", "printed", "reached"),
    [
        ("127.0.0.2", "127.0.0.2", ["127.0.0.2"]),
        ("::1", "[::1]", ["::1"]),
        ("::", "127.0.0.1", ["127.0.0.1", "::1"]),
    ],
)
def test_it_answers_where_it_listens(folder, database, address, printed, reached):
    try:
        socket.create_server(
            (reached[-1], 0), family=socket.AF_INET6 if ":" in address else socket.AF_INET
        ).close()
    except OSError:
        pytest.skip(f"This computer has no {reached[-1]}.")
    with Server("--listen", address, **folder) as server:
        assert f"http://{printed}:{server.port}/welcome/" in server.said
        for host in reached:
            assert Visitor(server, host=host).get("/login/").status == 200


@pytest.mark.parametrize("address", ["127.0.0.1", "::"])
def test_behind_a_plain_proxy_a_stranger_locks_out_only_that_address(
    transactional_db, referee, address
):
    if address == "::" and not socket.has_dualstack_ipv6():
        pytest.skip("This computer has no IPv6.")
    server = Server("--listen", address, MARCHWARDEN_URL="http://war.example.org")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        server.port = spare.getsockname()[1]

    def log_in(password, address):
        typed = {"username": referee.username, "password": password}
        return Visitor(server, "none").post("/login/", typed, {"X-Forwarded-For": address}).status

    referee.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6)  # as the server hashes
    referee.save()
    with server:
        assert [log_in("guess", "203.0.113.9") for _ in range(6)][-1] == 429
        assert log_in(PASSWORD, "203.0.113.10") == 302


@pytest.mark.parametrize("found", [ZoneInfoNotFoundError("They conflict"), "Mars/Olympus", None])
def test_a_computer_with_no_clear_time_zone_uses_utc(monkeypatch, found):
    monkeypatch.setattr(computer, "get_localzone_name", Mock(side_effect=[found]))
    assert computer.local_zone() == "UTC"


def test_logs_hold_no_tokens():
    record = logging.makeLogRecord({"msg": "Error: /p/aB-3_x/battles/ from /join/zzz9/"})
    assert Tokenless().format(record).endswith("/p/[token]/battles/ from /join/[token]/")
