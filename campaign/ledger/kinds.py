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
    recalls,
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
    Recall,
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
    Recall: recalls,
    Appointment: appointments,
    Amendment: amendments,
}
