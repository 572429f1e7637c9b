from typing import Any

from axes.utils import reset
from django.contrib.auth.management.commands import changepassword
from django.core.management import CommandError
from django.db import connection

from campaign.models import Referee
from campaign.project.releases import refuse_newer_database


class Command(changepassword.Command):
    help = "Change a referee's password, and lift any lock-out. With no name, list the accounts."
    requires_migrations_checks = False  # its advice is for programmers: starting does that

    def handle(self, *args: Any, **options: Any) -> str:
        refuse_newer_database()
        name, names = options["username"], _names()
        if not names:
            raise CommandError("There are no accounts yet. Is MARCHWARDEN_DATA the right folder?")
        if name not in names:
            problem = f"There is no account called {name}." if name else "Name an account."
            raise CommandError(
                f"{problem} The accounts are: {', '.join(names)}\n"
                f"For example: marchwarden changepassword {names[0]}"
            )
        done = super().handle(*args, **options)
        reset(username=name)
        return str(done)


def _names() -> list[str]:
    if Referee._meta.db_table not in connection.introspection.table_names():
        return []
    return list(Referee.objects.order_by("username").values_list("username", flat=True))
