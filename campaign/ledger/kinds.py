"""Every kind of ledger record, in the order in which a posting applies and tells them."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from campaign.fields.own import is_own, value_of
from campaign.fields.table import FIELDS
from campaign.ledger import (
    amendments,
    appointments,
    archivals,
    assignments,
    defections,
    entries,
    fates,
    handovers,
    mergers,
    moves,
    notices,
    pacts,
    passages,
    payments,
    reliances,
    reminder_ticks,
    retypings,
)
from campaign.ledger.effects import Key
from campaign.ledger.records import RecordKind
from campaign.models import (
    Alliance,
    Amendment,
    Appointment,
    Archival,
    Army,
    Assignment,
    Campaign,
    Character,
    Defection,
    Domain,
    Entry,
    Fate,
    Handover,
    Merger,
    Move,
    Notice,
    Pact,
    Passage,
    Payment,
    Place,
    Posting,
    Reliance,
    Reminder,
    ReminderTick,
    Retyping,
    Unit,
)
from campaign.models.ledger import LedgerRecord

KINDS: dict[type[Model], RecordKind[Any]] = {
    Passage: passages,
    Archival: archivals,
    Defection: defections,
    Pact: pacts,
    Retyping: retypings,
    Assignment: assignments,
    Merger: mergers,
    Entry: entries,
    Fate: fates,
    Handover: handovers,
    Move: moves,
    Notice: notices,
    Payment: payments,
    ReminderTick: reminder_ticks,
    Appointment: appointments,
    Amendment: amendments,
    Reliance: reliances,
}

# What makes the record that sets an attribute. Plain fields are amendments.
SETTERS: dict[tuple[Any, str], Callable[[Key, Any, Any], LedgerRecord]] = {
    (Campaign, "today"): passages.setting,
    (Domain, "archived"): archivals.setting,
    (Alliance, "holds"): pacts.setting,
    (Army, "archived"): archivals.setting,
    (Army, "domain_id"): defections.setting,
    (Army, "position"): moves.setting,
    (Army, "commander_id"): appointments.setting,
    (Unit, "type_id"): retypings.setting,
    (Unit, "army_id"): assignments.setting,
    (Unit, "merged_into_id"): mergers.setting,
    (Unit, "joins"): notices.setting,
    (Unit, "leaves"): notices.setting,
    (Character, "army_id"): assignments.setting,
    (Character, "fate"): fates.setting,
    (Place, "domain_id"): handovers.setting,
    (Reminder, "done"): reminder_ticks.setting,
    (Reminder, "day"): reminder_ticks.setting,
}
SETTERS |= {
    (model, name): amendments.setting
    for part, model in amendments.PARTS.items()
    for name in FIELDS[part]
}
# Records that are summed are taken back by their opposites: they are repeated, times −1.
SUMMED: dict[type[Model], Callable[[Any, int], LedgerRecord | None]] = {
    Entry: entries.repeated,
    Payment: payments.repeated,
}


_READS: dict[type[Model], str] = {Entry: "captives", Pact: "alliance"}


def with_effects(model: type[Model], wanted: Q) -> QuerySet:
    """These records in order, with all that their effects read."""
    records = model._default_manager.filter(wanted).order_by("pk")
    return records.select_related(_READS[model]) if model in _READS else records


def is_set(key: Key) -> bool:
    """Whether it is an attribute, and not a sum."""
    return is_own(key.field) or (key.model, key.field) in SETTERS


def setting(key: Key, was: object, now: object) -> LedgerRecord:
    setter = amendments.setting if is_own(key.field) else SETTERS[key.model, key.field]
    return setter(key, was, now)


def changes_to(row: Model, **now: Any) -> list[LedgerRecord]:
    """A record for each of these attributes in which the row differs. All edits are made so.

    A cell of an own column goes by that column's key, and `own` stands for all of them.
    """
    if "own" in now:
        now |= dict.fromkeys(value_of(row, "own"), "") | now.pop("own")
    return [
        setting(Key(type(row), row.pk, name), was, value)
        for name, value in now.items()
        if (was := value_of(row, name)) != value
    ]


def arrivals(*rows: Model) -> list[LedgerRecord]:
    """The records that bring new rows in. Taken back, they are archived."""
    return [setting(Key(type(row), row.pk, "archived"), True, False) for row in rows]


@cache
def _holds() -> QuerySet:
    held = (model._default_manager.filter(posting=OuterRef("pk")) for model in KINDS)
    return Posting.objects.values_list(*map(Exists, held))


def kinds_in(postings: Collection[int]) -> list[type[Model]]:
    """Those of which these postings hold any records."""
    rows = list(_holds().filter(pk__in=postings))
    return [model for n, model in enumerate(KINDS) if any(row[n] for row in rows)]
