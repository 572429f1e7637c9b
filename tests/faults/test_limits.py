"""At each limit and past it, on a server that is killed if it takes too much memory or time."""

import io
import selectors
import zipfile

import psutil
import pytest
from django.conf import settings
from django.urls import reverse
from openpyxl import Workbook

from battles.backup.write import write
from battles.models import Battle
from campaign.ledger.strength import unit_counts
from campaign.models import Unit, UnitType
from campaign.project import web
from tests import factories, table
from tests.servers import Server, Visitor

SPARE_MEMORY, CPU_SECONDS = 600 * 2**20, 30

pytestmark = pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="caps need Linux")


@pytest.fixture
def visitor(session):
    with Server(MALLOC_ARENA_MAX="1") as server:
        visitor, process = Visitor(server, session), psutil.Process(server.process.pid)
        visitor.get("/healthz")
        process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + SPARE_MEMORY,) * 2)
        process.rlimit(psutil.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        yield visitor
        assert Visitor(server).get("/healthz").status == 200


@pytest.mark.parametrize("system", ["12d20", "attrition"])
def test_500_units_of_a_million_a_side_go_from_set_up_to_the_roster(visitor, campaign, system):
    armies, levy = [factories.Army(campaign=campaign) for _ in "ab"], UnitType.objects.first()
    factories.muster(campaign, [(army, levy, "", 10**6) for army in armies] * 500)
    address = reverse("set_up", args=[campaign.pk])
    page = visitor.get(f"{address}?a-armies={armies[0].pk}&b-armies={armies[1].pk}")
    form = table.form_data(page.text)
    form["system"], form["scale"], form["casualties"] = system, "1000000", "detachment"
    assert "Victory" in visitor.post(f"{address}odds/", form).text
    assert visitor.post(address, form).status == 302

    battle = Battle.objects.get()
    visitor.post(battle.url("answer"), {"revision": 0, "pace": "resolve"})
    form = table.form_data(visitor.get(battle.url("aftermath")).text)
    assert visitor.post(battle.url("aftermath"), form).status == 302
    lost = sum(int(value) for name, value in form.items() if name.startswith("lost-"))
    assert sum(unit.heads for unit in unit_counts(campaign=campaign)) == 10**9 - lost < 10**9
    assert visitor.get(battle.url("report")).status == 200


def test_a_roster_has_up_to_20000_rows(visitor, campaign):
    address = reverse("import", args=[campaign.pk])

    def preview(rows):
        return visitor.post(address, {"text": "7 archers\n" * rows, "key": "k" * 20}).text

    assert "more than 20,000 units" in preview(20_001)
    assert (
        visitor.post(address, table.form_data(preview(20_000)).dict() | {"confirm": ""}).status
        == 302
    )
    assert Unit.objects.count() == 20_000


def test_a_small_workbook_with_one_cell_far_out(visitor, campaign):
    book, saved = Workbook(), io.BytesIO()
    for row in (["Type", "Count"], ["Archers", 12]):
        book.active.append(row)
    book.active["XFD1048576"] = "stray"
    book.save(saved)
    page = visitor.upload(reverse("import", args=[campaign.pk]), "army.xlsx", saved.getvalue())
    assert page.status == 200
    assert "Import 1 unit" in page.text or 'class="wrong"' in page.text


def test_a_workbook_that_unpacks_to_a_gigabyte(visitor, campaign):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
        with book.open("xl/sharedStrings.xml", "w") as part:
            for _ in range(1024):
                part.write(b" " * 2**20)
    page = visitor.upload(reverse("import", args=[campaign.pk]), "army.xlsx", saved.getvalue())
    assert 'class="wrong"' in page.text


@pytest.mark.parametrize(
    ("tail", "times", "message"), [(b"[", 10**7, "damaged"), (b" ", 200 * 2**20, "at most 200 MB")]
)
def test_a_deeply_nested_or_huge_backup(visitor, tail, times, message):
    file = b'{"format": "marchwarden campaign", "version": 1, "battles": ' + tail * times
    assert message in visitor.upload("/restore/", "campaign.json", file).text


def test_a_file_of_the_greatest_size_restores(visitor, sample):
    file = write(sample).ljust(settings.MAX_CAMPAIGN_BYTES)
    assert visitor.upload("/restore/", "campaign.json", file).status == 302


def test_a_body_over_the_cap_is_refused_unread(visitor):
    length = {"Content-Length": str(settings.MAX_REQUEST_BYTES)}
    assert visitor.send("POST", "/restore/", headers=length).status == 413


def open_files(most):
    """The server starts with the 256 that macOS allows."""
    return f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {most}))"


AS_ON_WINDOWS = """
import select, types
from campaign.project import web
def narrow(*lists, whole=select.select):
    assert max(map(len, lists[:3])) <= 512, "too many file descriptors in select()"
    return whole(*lists)
web.sys = types.SimpleNamespace(platform="win32", maxsize=web.sys.maxsize)
select.select = narrow
del select.poll
"""


@pytest.mark.parametrize(
    ("first", "room"),
    [(open_files(8192), 4000), (open_files(256), 156), (AS_ON_WINDOWS, 500)],
    ids=["usual", "few open files", "as on Windows"],
)
def test_a_connection_too_many_waits_for_room(session, first, room):
    web.make_room()  # this end needs the open files too
    with Server(first=first) as server:
        *seated, late = crowd = [Visitor(server) for _ in range(room + 1)]
        for each in crowd:
            each.link.request("GET", "/healthz")
        for each in seated:
            with each.link.getresponse() as response:
                assert response.status == 200
                response.read()
        assert seated[0].get("/healthz").status == 200
        with selectors.DefaultSelector() as answered:
            answered.register(late.link.sock, selectors.EVENT_READ)
            assert not answered.select(0)

        seated.pop().link.close()
        assert late.link.getresponse().status == 200


def test_an_endless_attrition_battle_asks_for_a_scale(visitor, campaign):
    data = table.setup_data(campaign, "1000000 levy", "1000000 levy", system="attrition")
    assert "larger scale" in visitor.post(reverse("set_up", args=[campaign.pk]), data).text
