"""The `marchwarden` command, run as a user or a host would."""

import logging
import socket
import sqlite3
from contextlib import closing

import pytest

from campaign.project.logs import Tokenless
from tests.servers import Server, Visitor, run, session_of

PUBLIC = {"MARCHWARDEN_URL": "https://war.example.org"}


@pytest.fixture
def folder(tmp_path):
    """Settings for a SQLite site of its own."""
    return {"MARCHWARDEN_DATA": str(tmp_path), "DATABASE_URL": ""}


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
        assert visitor.post(share, {}, {"Origin": "https://war.example.org"}).status == 302
        assert visitor.post(share, {}, {"Origin": "https://evil.example"}).status == 403


def test_logs_hold_no_tokens():
    record = logging.makeLogRecord({"msg": "Error: /p/aB-3_x/battles/ from /join/zzz9/"})
    assert Tokenless().format(record).endswith("/p/[token]/battles/ from /join/[token]/")
