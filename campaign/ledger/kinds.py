"""Every kind of ledger record, in the order in which a posting applies and tells them."""

from typing import Any

from django.db.models import Model

from campaign.ledger import (
    amendments,
    appointments,
    archivals,
    defections,
    entries,
    fates,
    handovers,
    moves,
    passages,
    payments,
    reminder_ticks,
    retypings,
)
from campaign.ledger.records import RecordKind
from campaign.models import (
    Amendment,
    Appointment,
    Archival,
    Defection,
    Entry,
    Fate,
    Handover,
    Move,
    Passage,
    Payment,
    ReminderTick,
    Retyping,
)

KINDS: dict[type[Model], RecordKind[Any]] = {
    Passage: passages,
    Archival: archivals,
    Defection: defections,
    Retyping: retypings,
    Entry: entries,
    Fate: fates,
    Handover: handovers,
    Move: moves,
    Payment: payments,
    ReminderTick: reminder_ticks,
    Appointment: appointments,
    Amendment: amendments,
}
