"""Requests straight into the WSGI application, each timed in turn with the bare view."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.test import RequestFactory

from battles.forms.force import read_typed
from tests.servers import session_of


class Job(NamedTuple):
    name: str
    goal: str
    request: Callable  # makes the request, untimed
    after: Callable = lambda: None  # puts things back, untimed
    cached: bool = False


class Timing(NamedTuple):
    ratio: float
    queries: int


class Stopwatch:
    def __init__(self, referee, campaign):
        self.application, token = WSGIHandler(), "t" * 32
        self.build = RequestFactory(HTTP_HOST="localhost", HTTP_X_CSRFTOKEN=token)
        self.build.cookies[settings.SESSION_COOKIE_NAME] = session_of(referee)
        self.build.cookies[settings.CSRF_COOKIE_NAME] = token
        self.bare = Job("bare", "", lambda: self.build.get(f"/bare/{campaign.pk}/"), cached=True)

    def once(self, job, queries=None):
        environ = job.request().environ
        if not job.cached:
            cache.clear()
            read_typed.cache_clear()

        def count(execute, *details):
            queries.append(details)
            return execute(*details)

        connection.execute_wrappers[:] = [] if queries is None else [count]
        start = perf_counter()
        response = self.application(environ, lambda *_: None)
        if response.streaming:
            sum(map(len, response))
        response.close()
        taken = perf_counter() - start
        connection.execute_wrappers.clear()
        assert response.status_code in (200, 302), (job.name, response.status_code)
        assert "/login/" not in response.get("Location", "")
        job.after()
        return taken

    def time(self, job):
        self.once(job)
        self.once(job, queries := [])
        own, bare = [], []
        while len(own) < 3 or (len(own) < 21 and sum(own) < 1):
            own.append(self.once(job))
            self.once(self.bare)  # so that the yardstick is not slowed by a cold processor cache
            bare += [self.once(self.bare) for _ in range(3)]
        return Timing(median(own) / median(bare), len(queries))
