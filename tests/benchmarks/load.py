"""The referee's steps on the real server, alone and with 200 players watching."""

import re
import subprocess
import sys
from statistics import median
from time import perf_counter, sleep

import psutil
from django.urls import reverse

from tests import table
from tests.benchmarks import watchers
from tests.servers import Server, Visitor, session_of


def steps(visitor, battle, process, memory):
    times = []
    for number in range(40):
        battle.refresh_from_db()
        typed = {"revision": battle.revision, "d20-0": 10, "d20-1": 11}
        start = perf_counter()
        response = visitor.post(battle.url("undo" if number % 2 else "answer"), typed, table.HTMX)
        times.append(perf_counter() - start)
        assert "Round" in response.text
        memory.append(process.memory_info().rss)
        sleep(0.37)
    return median(times)


def report(referee, campaign):
    battle, memory = table.titled(campaign, "[open]"), []
    page = reverse("player_battle", args=[campaign.links.first().token, battle.slug])
    with Server() as server:
        visitor, process = Visitor(server, session_of(referee)), psutil.Process(server.process.pid)
        idle = steps(visitor, battle, process, memory)
        command = [sys.executable, watchers.__file__, str(server.port), f"{page}?seen="]
        crowd = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        sleep(watchers.EVERY)
        busy = steps(visitor, battle, process, memory)
        polls, failed = crowd.communicate()[0].split()

        html = visitor.get(page).text
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', html)
        weight = sum(len(text.encode()) for text in (html, *(visitor.get(a).text for a in assets)))
    print(f"\n{watchers.PLAYERS} players polling every {watchers.EVERY} seconds")
    print(f"  {polls} polls; players who got an error: {failed} (goal: 0)")
    print(f"  the referee's median step: {busy / idle:.2f} times its idle time (goal: 2)")
    print(f"  the server's memory: {max(memory) / 2**20:.0f} MiB (goal: 150)")
    print(f"  a player's report: {weight / 1000:.0f} KB besides fonts (goal: 150)")
