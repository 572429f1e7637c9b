"""From running the command to its first page, with a new data folder and with a used one."""

from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.servers import Server, Visitor


def first_answer(folder, bytecode):
    # As on a user's computer, Python keeps what it has compiled.
    kept = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    start = perf_counter()
    with Server(MARCHWARDEN_DATA=folder, DATABASE_URL="", **kept) as server:
        assert Visitor(server).get("/login/").status == 200
        return perf_counter() - start


def report():
    times = []
    with TemporaryDirectory() as bytecode:
        for _ in range(6):
            with TemporaryDirectory() as folder:
                times.append([first_answer(folder, bytecode) for _ in range(2)])
    first, again = map(median, zip(*times[1:], strict=True))
    print(f"To the first page, on SQLite: a first start {first:.2f} s, a restart {again:.2f} s")
