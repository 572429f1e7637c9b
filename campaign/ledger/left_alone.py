"""What a reversal leaves as it is, because it has been set again since."""

from collections.abc import Iterator

from django.utils.text import capfirst

from campaign.display.words import within
from campaign.fields.kinds import Tick
from campaign.fields.own import is_own
from campaign.fields.table import FIELDS
from campaign.ledger.amendments import PART_OF
from campaign.ledger.effects import Key, Sets
from campaign.ledger.kinds import SUMMED
from campaign.ledger.reversing import Reversal
from campaign.ledger.timeline import effects_of
from campaign.models import Alliance, Campaign, Column, Place, Unit

_MOST = 5
_NOUNS = {"army_id": "army", "type_id": "type", "domain_id": "domain", "commander_id": "commander"}


def left_alone(reversal: Reversal) -> Iterator[str]:
    change, records = reversal.change, reversal.records[reversal.change.pk]
    keys = [each.key for each in effects_of(change, records) if isinstance(each, Sets)]
    with_it = reversal.turned.keys() - ({change.pk} if change.stands else set())
    counting = {key: reversal.timeline.since_last_set(key, with_it) for key in keys}
    again = [key for key in keys if all(step.posting != change for step in counting[key])]
    told = [key for key in again if key[::2] != (Unit, "position")]
    for key in told[:_MOST]:
        row = reversal.timeline.rows[key.model][key.pk]
        what = _what(change.campaign, key, within(str(row)))
        yield f"{what} has been set again since, and is left alone."
    if told[_MOST:]:
        yield "So are others that have been set again."
    elif again and not told:
        yield "Units that have been reordered again since are left alone."
    summed = any(type(each) in SUMMED and not getattr(each, "derived", False) for each in records)
    if again and again == keys and not summed and not reversal.token:
        yield "So nothing on the rosters will change."


def _what(campaign: Campaign, key: Key, name: str) -> str:
    if key[::2] == (Place, "domain_id"):
        return f"Who holds {name}"
    if key.model is Alliance:
        return capfirst(name)
    if is_own(key.field):
        return f"The {Column.objects.get(campaign=campaign, key=key.field)} of {name}"
    field = FIELDS.get(PART_OF.get(key.model, ""), {}).get(key.field)
    if field and isinstance(field.kind, Tick):
        return f"Whether {name} is {field.noun}"
    return f"The {field.noun if field else _NOUNS.get(key.field, key.field)} of {name}"
