"""What a run must post and take back, by the product's own tables."""

from campaign.fields.table import FIELDS
from campaign.ledger.amendments import PARTS
from campaign.ledger.effects import Sets
from campaign.ledger.kinds import KINDS, SETTERS
from campaign.models import Posting
from campaign.models.ledger import POSTING_KINDS
from campaign.time import due
from tests.campaign.as_if_never.changes import CHANGES

FORMER_KINDS = {"recruit", "succumb", "desert", "disband", "retype"}  # only earlier releases post


def wanted():
    """`CHANGES` has one for each box of `FORMS`, and for each of the grid's `ACTIONS`."""
    return {
        *(("change", name) for name in CHANGES),
        *(("posting", kind) for kind in POSTING_KINDS.keys() - FORMER_KINDS),
        *(("record", model.__name__) for model in KINDS),
        *(("field", model.__name__, name) for model, name in SETTERS),
        *(("field", PARTS[part].__name__, name) for part in FIELDS for name in FIELDS[part]),
        *(("due", name) for name in due.KINDS),
    }


def covered(first):
    """For each change, what it covers. One that is posted covers nothing until it is taken back."""
    undone = Posting.objects.filter(reversal__isnull=False).in_bulk()
    for made in first.made:
        if made.posting in undone:
            yield {("change", made.name), *made.marks, *_posted(undone[made.posting])}
        elif not made.posting:
            yield {("change", made.name)}


def _posted(posting):
    yield from (("posting", each.kind) for each in (posting, posting.reversal))
    for model, kind in KINDS.items():
        for record in model.objects.filter(posting=posting):
            yield "record", model.__name__
            for effect in kind.effects(record):
                if isinstance(effect, Sets):
                    yield "field", effect.key.model.__name__, effect.key.field
