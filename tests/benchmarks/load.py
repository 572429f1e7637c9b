"""The referee's steps on the real server, alone and with 500 players watching."""

import json
import re
import subprocess
import sys
from statistics import median
from time import perf_counter, sleep, time

import psutil
from django.urls import reverse
from django.utils import timezone

from battles.views.player_table import AT_THE_TABLE
from campaign import links
from campaign.models import Domain
from tests import table
from tests.benchmarks import watchers
from tests.servers import Server, Visitor, session_of

LINKS, EVERY = 6, AT_THE_TABLE / 1000
USUAL_FACES = ("normal-400", "normal-600", "italic-400")


def steps(visitor, battle, process, memory, count=40, pause=0.37):
    """When each step began, and the median time that they took."""
    began, times = [], []
    for number in range(count):
        battle.refresh_from_db()
        typed = {"revision": battle.revision, "d20-0": 10, "d20-1": 11}
        began.append(time())
        start = perf_counter()
        response = visitor.post(battle.url("undo" if number % 2 else "answer"), typed, table.HTMX)
        times.append(perf_counter() - start)
        assert "Round" in response.text
        memory.append(process.memory_info().rss)
        sleep(pause)
    return began, median(times)


def delays(began, changes):
    """How long each player waited for each step. One that was missed counts until the next."""
    return [
        min((moment - start for moment in seen if moment > start), default=float("inf"))
        for start in began
        for seen in changes
    ]


def report(referee, campaign):
    battle, memory = table.titled(campaign, "[open]"), []
    battle.update(shown=timezone.now())
    domains = Domain.objects.filter(campaign=campaign, hidden=False)[: LINKS - 1]
    tokens = [links.make(campaign, domain).token for domain in (None, *domains)]
    pages = [reverse("player_table", args=[token]) for token in tokens]
    with Server() as server:
        visitor, process = Visitor(server, session_of(referee)), psutil.Process(server.process.pid)
        _, idle = steps(visitor, battle, process, memory)
        command = [sys.executable, watchers.__file__, str(server.port), str(EVERY), *pages]
        crowd = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        sleep((watchers.ARRIVAL + 1) * EVERY)
        before = sum(process.cpu_times()[:2])
        sleep(2 * EVERY)
        per_poll = (sum(process.cpu_times()[:2]) - before) / (2 * watchers.PLAYERS)
        _, busy = steps(visitor, battle, process, memory)
        sleep(2 * EVERY)
        # Far enough apart that nobody can take one step for the next.
        began, _ = steps(visitor, battle, process, memory, count=4, pause=2.2 * EVERY)
        polls, failed, changes = json.loads(crowd.communicate()[0])
        waits = delays(began, changes)
        # The better of before and after, so that a slow start cannot flatter the result.
        idle = min(idle, steps(visitor, battle, process, memory)[1])

        html = visitor.get(pages[0]).text
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', html)
        fonts = [f"/static/fonts/latin-{face}.ttf" for face in USUAL_FACES]
        sent = [visitor.get(a, {"Accept-Encoding": "gzip"}) for a in (pages[0], *assets, *fonts)]
        weight = sum(len(each.body) + len(bytes(each.headers)) for each in sent)
    print(f"\n{watchers.PLAYERS} players on {len(pages)} links, polling every {EVERY} seconds")
    print(f"  load average {psutil.getloadavg()[0]:.1f} on {psutil.cpu_count()} cores")
    print(f"  {polls} polls; players who got an error: {failed} (goal: 0)")
    print(f"  the referee's median step: {busy / idle:.2f} times its idle time (goal: 1.5)")
    print(
        f"  a step is seen in {median(waits):.2f} seconds, and {max(waits):.2f} at most (goal: 2)"
    )
    print(f"  an unchanged poll takes {per_poll / idle:.3f} of an idle step in processor time")
    print(f"  the server's memory: {max(memory) / 2**20:.0f} MiB (goal: 150)")
    print(f"  a player's first visit: {weight / 1000:.0f} KB on the wire (goal: 150)")
