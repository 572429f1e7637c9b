"""Every job in a usual campaign and in one ten times its size."""

import gc
import tracemalloc
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection

from tests import factories
from tests.benchmarks.campaigns import USUAL, grown
from tests.benchmarks.jobs import GOALS, MOST_QUERIES, jobs
from tests.benchmarks.timing import Stopwatch

MOST_GROWTH = 12


def measure(times, wanted):
    call_command("flush", interactive=False)
    referee, results = factories.Referee(), {}
    with settled_statistics():
        campaign = grown(referee, **{name: count * times for name, count in USUAL.items()})
    stopwatch = Stopwatch(referee, campaign)
    for job in jobs(stopwatch.build, campaign):
        if wanted in job.name:
            results[job.name] = job.goal, stopwatch.time(job), peak_memory(stopwatch, job)
            if job.goal == "whole":
                vacuum()  # some write and remove as much as the campaign holds, many times over
    return referee, campaign, results


@contextmanager
def settled_statistics():
    """During the build autovacuum finds the tables empty, and PostgreSQL plans for that."""
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names() if connection.vendor == "postgresql" else []
        for table in tables:
            cursor.execute(f'ALTER TABLE "{table}" SET (autovacuum_enabled = false)')
    yield
    vacuum()


def vacuum():
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def peak_memory(stopwatch, job):
    if job.goal != "whole":
        return 0
    gc.collect()
    tracemalloc.start()
    stopwatch.once(job._replace(after=lambda: None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    job.after()
    return peak


def report(usual, large):
    print(f"{'Times the bare view (queries)':42}{'usual':>14}{'ten times':>14}  goal")
    for name, (goal, small, small_memory) in usual.items():
        _, big, big_memory = large[name]
        note = ""
        if goal in GOALS:
            note = f"{GOALS[goal]}" + " MISSED" * (max(small.ratio, big.ratio) > GOALS[goal])
            note += " QUERIES GROW" * (big.queries > small.queries)
        elif name in MOST_QUERIES:
            note = f"{MOST_QUERIES[name]} queries" + " MISSED" * (big.queries > MOST_QUERIES[name])
        elif goal == "whole":
            growth = big.ratio / small.ratio, big_memory / small_memory
            note = "grows {:.1f} in time, {:.1f} in memory".format(*growth)
            note += " MISSED" * (max(growth) > MOST_GROWTH)
        cells = (f"{each.ratio:.1f} ({each.queries})".rjust(14) for each in (small, big))
        print(f"{name:42}{''.join(cells)}  {note}")
