"""What can be asked of a start."""

import argparse


class Options(argparse.Namespace):
    port: int | None
    listen: str | None
    lan: bool
    browser: bool
    window: bool


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number up to 65535")
    return int(text)


def parse() -> Options:
    parser = argparse.ArgumentParser(
        prog="marchwarden",
        description="Start Marchwarden and open it in the browser.",
        epilog="Also: marchwarden backup [FILE], marchwarden changepassword [NAME], "
        "and Django's other commands (marchwarden help).",
    )
    parser.add_argument("--window", action="store_true", help="show a small window, with Quit")
    parser.add_argument("--port", type=_port, help="the port (usually 8000)")
    parser.add_argument(
        "--no-browser", action="store_false", dest="browser", help="do not open the browser"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="let phones on this network connect")
    where.add_argument("--listen", metavar="ADDRESS", help="for hosting")
    return parser.parse_args(namespace=Options())
