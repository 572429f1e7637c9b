"""python -m tests.benchmarks [WORDS]: everything, or only the jobs named with those words.

The word `memory` measures only downloads with many photos, `uploads` the largest uploads, and
`start` the starts.
"""

import os
import sys
from random import Random

import django
from django.conf import settings
from django.test.utils import setup_databases, teardown_databases


def main(wanted=""):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    django.setup()
    settings.ROOT_URLCONF = "tests.benchmarks.urls"
    from battles.play import steps
    from tests.benchmarks import load, odds, pages, photos, starts, uploads

    steps.CHANCE = Random(11)
    databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    try:
        if wanted == "memory":
            return photos.report()
        if wanted == "uploads":
            return uploads.report()
        if wanted == "start":
            return starts.report()
        *_, usual = pages.measure(1, wanted)
        referee, campaign, large = pages.measure(10, wanted)
        pages.report(usual, large)
        if not wanted:
            odds.report()
            starts.report()
            load.report(referee, campaign)
            photos.report()
            uploads.report()
    finally:
        teardown_databases(databases, verbosity=0)


main(*sys.argv[1:])
