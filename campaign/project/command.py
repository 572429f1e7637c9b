"""The `marchwarden` command. It imports little until it must, so that the window shows at once."""

import io
import os
import sys

from campaign.project import options


def manage(argv: list[str]) -> None:
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.project.settings")
    execute_from_command_line(argv)


def main() -> None:
    # The odds multiply tiny arrays: a pool of threads would only cost memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A folder or an account can have letters that the console lacks. stderr does this already.
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.stderr is None:  # pythonw.exe
        from campaign.project.window_log import LogFile

        sys.stdout = sys.stderr = LogFile()
    starting = not sys.argv[1:] or sys.argv[1].startswith("-")
    asked = options.parse() if starting else None
    if asked and asked.window and _in_a_window(asked):
        return

    from campaign.project import terminal
    from campaign.project.failures import plainly

    with plainly():
        if asked:
            terminal.serve(asked)
        else:
            manage(sys.argv)


def _in_a_window(asked: options.Options) -> bool:
    try:
        import tkinter
    except ImportError:
        print("This Python has no tkinter, so Marchwarden goes on without its window.")
        return False
    try:
        root = tkinter.Tk(className="Marchwarden")
    except tkinter.TclError:
        print("There is no display, so Marchwarden goes on without its window.")
        return False
    from campaign.project.window import Window

    Window(root, asked).run()
    return True
