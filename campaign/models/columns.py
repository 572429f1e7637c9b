"""A campaign's own columns. Their cells are on the rows that they belong to."""

from django.db import models

from campaign.amounts import AmountField
from campaign.models.roster import Archivable, new_key

# A type's cell stands for each of its units that has none of its own.
OWNERS = {
    "type": "Unit types",
    "unit": "Units",
    "army": "Armies",
    "domain": "Domains",
    "place": "Places",
}
TOTALS = {"": "Not totalled", "unit": "For each unit", "head": "For each head"}


def new_column_key() -> str:
    return new_key("own_")


class Column(Archivable):
    named_within = ()
    key = models.CharField(max_length=12, default=new_column_key, editable=False)
    part = models.CharField("belongs to", max_length=10, choices=OWNERS, default="unit")
    numeric = models.BooleanField("a number", default=True)
    total = models.CharField(max_length=10, choices=TOTALS, blank=True)
    players = models.BooleanField("its own players see it", default=False)
    # Each day, an army's or a place's number falls by an amount, or by the total of a column.
    falls = AmountField(null=True, blank=True)
    falls_by = models.CharField(max_length=12, blank=True)  # that column's key

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "key", name="one_column_a_key")]
