"""The small window that stands in for a terminal. The server runs in a thread beside it."""

import os
import subprocess
import sys
import threading
import tkinter as tk
import traceback
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from tkinter import font, ttk
from typing import TYPE_CHECKING

from campaign.project.folder import data_folder
from campaign.project.options import Options
from campaign.project.starting import open_browser, start, when_told_to_stop
from campaign.project.window_log import LogFile, log_path

if TYPE_CHECKING:
    from campaign.project.server import Site


class Window:
    def __init__(self, root: tk.Tk, asked: Options) -> None:
        self.root, self._asked = root, asked
        self._site: Site | None = None
        self._quitting = self._failed = False
        self._news: SimpleQueue[Callable[[], object]] = SimpleQueue()  # Tk is for one thread only
        self._server = threading.Thread(target=self._serve, daemon=True)
        self._draw()

    def _draw(self) -> None:
        root = self.root
        root.title("Marchwarden")
        icon = os.path.join(sys.prefix, "marchwarden.ico")  # where the installer puts it
        if sys.platform == "win32" and os.path.exists(icon):
            root.iconbitmap(default=icon)
        root.resizable(False, False)
        root.protocol("WM_DELETE_WINDOW", self.quit)
        root.report_callback_exception = lambda _kind, error, _trace: self._tell(in_words(error))
        if sys.platform == "linux":
            ttk.Style().theme_use("clam")
        usual = font.nametofont("TkDefaultFont")
        self._large = font.Font(family=usual.actual("family"), size=14, weight="bold")
        frame = ttk.Frame(root, padding="14p")
        frame.pack(fill="both", expand=True)
        self.heading = ttk.Label(frame, text="Marchwarden is starting…", font=self._large)
        self.address = ttk.Entry(frame, state="readonly")  # so that it can be copied
        self.words = ttk.Label(frame, text="This takes a moment.", wraplength="300p")
        row = ttk.Frame(frame)
        for part in (self.heading, self.address, self.words):
            part.pack(fill="x", pady=(0, "9p"))
        row.pack(fill="x")
        self.buttons: dict[str, ttk.Button] = {}
        for name, action in [
            ("Open", self._open),
            ("Show my data", self._show_data),
            ("Reset a password", self._reset_password),
            ("Quit", self.quit),
        ]:
            button = self.buttons[name] = ttk.Button(row, text=name, command=action, underline=0)
            button.pack(side="left", expand=True, fill="x", padx=(0, 0 if name == "Quit" else "5p"))
            button.bind("<Return>", lambda _, button=button: button.invoke())  # type: ignore[misc]
            root.bind(f"<Alt-{name[0].lower()}>", lambda _, button=button: button.invoke())  # type: ignore[misc]
        self._offer_the_site(False)

    def _offer_the_site(self, running: bool) -> None:
        for name in ("Open", "Reset a password"):
            self.buttons[name].state(["!disabled" if running else "disabled"])

    def _say(self, heading: str, words: str, address: str = "") -> None:
        self.heading["text"], self.words["text"] = heading, words
        self.address.state(["!readonly"])
        self.address.delete(0, "end")
        self.address.insert(0, address)
        self.address.state(["readonly"])
        self._offer_the_site(bool(address))

    def _tell(self, words: str) -> None:
        self.words["text"] = words

    def run(self) -> None:
        when_told_to_stop(lambda: self._news.put(self.quit))
        if sys.platform == "darwin":
            self.root.createcommand("tk::mac::Quit", self.quit)
        self.root.update()
        self._server.start()
        self._listen()
        self.root.mainloop()
        if self._failed:
            sys.exit(1)

    def _listen(self) -> None:
        self.root.after(100, self._listen)
        over = not self._server.is_alive()
        while not self._news.empty():
            self._news.get()()
        if over and (self._quitting or not self._failed):
            self.root.destroy()

    def _serve(self) -> None:
        try:
            site = start(self._asked)
            from campaign.project.server import Elsewhere, first_page  # they need Django started

            if not isinstance(site, Elsewhere):
                site.run(lambda: self._news.put(lambda: self._started(site)))
            elif self._asked.browser:
                webbrowser.open(site.home + first_page())
        except (Exception, SystemExit) as error:
            words = in_words(error)
            self._news.put(lambda: self._stopped(words))

    def _started(self, site: "Site") -> None:
        self._site = site
        if self._quitting:
            site.stop()
            return
        words = "Use it in your browser. Keep this window open, or minimised, while you play."
        if site.usual_port not in (0, site.port):
            words += (
                f"\n\nAnother program has port {site.usual_port}, so the address has changed. "
                "If your players have links, give them the new ones from the Share page."
            )
        self._say("Marchwarden is running", words, f"{site.homes[0]}/")
        self.buttons["Open"].focus_set()
        if self._asked.browser:
            self._open()

    def _stopped(self, words: str) -> None:
        self._say(f"Marchwarden {'has stopped' if self._site else 'could not start'}", words)
        self.address.pack_forget()
        self._site, self._failed = None, True

    def _open(self) -> None:
        from campaign.project.server import first_page

        if self._site:
            open_browser(self._site.home + first_page())

    def _show_data(self) -> None:
        folder = data_folder()
        try:
            if sys.platform == "win32":
                os.startfile(folder)
            else:
                subprocess.Popen(["open" if sys.platform == "darwin" else "xdg-open", folder])
        except OSError:
            self._tell(f"Your data is in {folder}")

    def _reset_password(self) -> None:
        from campaign.project.window_password import ask

        ask(self.root, self._tell)

    def quit(self) -> None:
        """An upgrade or a save that is under way is finished first."""
        if not self._quitting:
            self._quitting = True
            self._say("Marchwarden is quitting…", "Putting everything away.")
            if self._site:
                self._site.stop()


def in_words(error: BaseException) -> str:
    words = str(error) if isinstance(error, SystemExit) else None
    # Whatever broke the start, such as a missing file, may break the explaining too.
    with suppress(Exception):
        from campaign.project.failures import explained

        words = words or explained(error)
    if words:
        print(words, file=sys.stderr)
        return words
    traceback.print_exception(error, file=LogFile())
    return f"Something unexpected went wrong: {error!r}\n\nThe details are in {log_path()}"
