"""The `marchwarden` command."""

import argparse
import io
import os
import sys

import django
from django.core.management import execute_from_command_line

from campaign.project.failures import plainly


def manage(argv: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.project.settings")
    execute_from_command_line(argv)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number up to 65535")
    return int(text)


def main() -> None:
    # The odds multiply tiny arrays: a pool of threads would only cost memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A folder or an account can have letters that the console lacks. stderr does this already.
        sys.stdout.reconfigure(errors="backslashreplace")
    with plainly():
        if sys.argv[1:] and not sys.argv[1].startswith("-"):
            manage(sys.argv)
        else:
            _start()


def _start() -> None:
    parser = argparse.ArgumentParser(
        prog="marchwarden",
        description="Start Marchwarden and open it in the browser.",
        epilog="Also: marchwarden backup [FILE], marchwarden changepassword [NAME], "
        "and Django's other commands (marchwarden help).",
    )
    parser.add_argument("--port", type=_port, default=8000, help="the port (8000 unless set)")
    parser.add_argument("--no-browser", action="store_true", help="do not open the browser")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="let phones on this network connect")
    where.add_argument("--listen", default="127.0.0.1", metavar="ADDRESS", help="for hosting")
    options = parser.parse_args()

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.project.settings")
    django.setup()
    from campaign.project.server import serve  # its imports need Django started

    serve(options.listen, options.port, options.lan, browser=not options.no_browser)
