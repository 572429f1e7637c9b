"""The referee's choices about the lines of a recap. A session keeps them by each line's key."""

from collections.abc import Collection
from datetime import UTC, datetime

from django.utils import timezone

from campaign import ledger
from campaign.models import GameSession

# What each button sets.
CHOICES = {
    "leave_out": {"out": True},
    "put_back": {"out": False},
    "make_public": {"public": True},
    "make_private": {"public": False},
}


def left_out(session: GameSession) -> set[str]:
    return {key for key, line in session.lines.items() if line["out"]}


def public(session: GameSession) -> set[str]:
    return {key for key, line in session.lines.items() if line["public"]}


def last_changed(session: GameSession, keys: Collection[str]) -> datetime | None:
    """For a reader with these lines. Leaving out somebody else's must not move their feed."""
    times = [
        datetime.fromtimestamp(line["at"], UTC) for k, line in session.lines.items() if k in keys
    ]
    return max(filter(None, [session.changed, *times]), default=None)


def carry_over(old: GameSession, new: GameSession) -> None:
    """For lines that move between them. What was public only in a private recap is not now."""
    shown = old.shared or not new.shared
    for key, line in old.lines.items():
        if key not in new.lines or line["at"] > new.lines[key]["at"]:
            new.lines[key] = line | {"public": line["public"] and shown}
    new.save(update_fields=["lines"])


def choose(session: GameSession, choice: str, keys: Collection[str]) -> None:
    with ledger.locked(session.campaign):
        session.refresh_from_db(fields=["lines", "changed"])
        now = timezone.now()
        for key in keys:
            was = session.lines.get(key, {"out": False, "public": False})
            if was | CHOICES[choice] != was:
                session.lines[key] = was | CHOICES[choice] | {"at": int(now.timestamp())}
                if choice == "make_private":  # its readers no longer have the line to go by
                    session.changed = now
        session.save(update_fields=["lines", "changed"])
