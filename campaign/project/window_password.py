"""The window's Reset a password. Whoever is at this computer has the database anyway."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from axes.utils import reset
from django.contrib.auth.forms import SetPasswordForm
from django.db import DatabaseError, connection

from campaign.models import Referee
from campaign.project.failures import explained


def ask(root: tk.Tk, say: Callable[[str], object]) -> None:
    try:
        names = list(Referee.objects.order_by("pk").values_list("username", flat=True))
    finally:
        connection.close()
    if names:
        PasswordBox(root, names, say)
    else:
        say("There are no accounts yet. Press Open to make yours.")


def change_password(name: str, password: str, again: str) -> list[str]:
    """What is wrong, or nothing if it is done."""
    referee = Referee.objects.filter(username=name).first()
    if not referee:
        return [f"There is no longer an account called {name}."]
    if not (password and again):
        return ["Type the new password in both boxes."]
    form = SetPasswordForm(referee, {"new_password1": password, "new_password2": again})
    if form.is_valid():
        form.save()
        reset(username=name)
    return [str(problem) for problems in form.errors.values() for problem in problems]


class PasswordBox(tk.Toplevel):
    def __init__(self, root: tk.Tk, names: list[str], say: Callable[[str], object]) -> None:
        super().__init__(root, name="password")  # one of the same name is replaced
        self._say = say
        self.title("Reset a password")
        self.resizable(False, False)
        self.transient(root)
        self.geometry(f"+{root.winfo_rootx() + 30}+{root.winfo_rooty() + 30}")
        frame = ttk.Frame(self, padding="14p")
        frame.pack()
        self.referee = ttk.Combobox(frame, values=names, state="readonly", width=32)
        self.referee.current(0)
        self.password, self.again = (ttk.Entry(frame, show="•") for _ in range(2))
        boxes = {"Referee": self.referee, "New password": self.password, "Again": self.again}
        for label, box in boxes.items():
            ttk.Label(frame, text=label).pack(fill="x")
            box.pack(fill="x", pady=("2p", "7p"))
        self.problems = ttk.Label(frame, foreground="#b3261e", wraplength="200p")
        self.problems.pack(fill="x", pady=(0, "7p"))
        ttk.Button(frame, text="Set the password", command=self.save).pack(side="left")
        ttk.Button(frame, text="Cancel", command=self.destroy).pack(side="right")
        for box in (self.password, self.again):
            box.bind("<Return>", lambda _: self.save())
        self.bind("<Escape>", lambda _: self.destroy())
        self.password.focus_set()

    def save(self) -> None:
        name = self.referee.get()
        try:
            problems = change_password(name, self.password.get(), self.again.get())
        except DatabaseError as error:
            problems = [explained(error) or str(error)]
        finally:
            connection.close()
        if problems:
            self.problems["text"] = "\n".join(problems)
        else:
            self._say(f"The password of {name} is changed. Press Open, and log in with it.")
            self.destroy()
