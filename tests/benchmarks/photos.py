"""The real server's peak memory while it sends a war with many photos."""

from random import Random
from time import perf_counter, sleep

from django.urls import reverse

from tests import factories
from tests.publishing import DOWNLOADS, war_of_photos
from tests.servers import Server, Visitor, session_of


def peak_of(server):
    with open(f"/proc/{server.process.pid}/status") as status:  # only Linux has it
        return 1024 * next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))


def fetch(session, address):
    with Server() as server:
        visitor = Visitor(server, session)
        visitor.get("/")
        start, size = perf_counter(), 0
        visitor.link.request("GET", address, headers=visitor.headers)
        response = visitor.link.getresponse()
        while chunk := response.read(2**20):
            size += len(chunk)
            sleep(0.004)  # slower than the server, so that its buffers fill
        taken = perf_counter() - start
        peak = peak_of(server)
    return f"{response.status}, {size >> 20} MiB in {taken:.1f} s, peak {peak >> 20} MiB"


def report():
    referee = factories.Referee()
    for count in (40, 400):
        campaign = war_of_photos(factories.campaign_of(referee), count, 350_000, Random(1))
        for name, query in DOWNLOADS:
            address = reverse(name, args=[campaign.pk]) + query
            print(f"{count} photos, {name}{query}: {fetch(session_of(referee), address)}")
