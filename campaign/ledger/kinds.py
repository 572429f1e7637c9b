"""Every kind of ledger record, in the order in which a posting applies and tells them."""

from typing import Any

from django.db.models import Model

from campaign.ledger import entries, fates, handovers
from campaign.ledger.records import RecordKind
from campaign.models import Entry, Fate, Handover

KINDS: dict[type[Model], RecordKind[Any]] = {Entry: entries, Fate: fates, Handover: handovers}
