"""Writing a battle's losses to the rosters, and taking them back."""

from collections.abc import Mapping
from fractions import Fraction

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from battles import play, storage
from battles.models import Battle
from battles.muster import roster_ids
from battles.record import Record
from battles.reports.sight import hidden_keys
from battles.storage import Aftermath
from campaign import importing, ledger
from campaign.models import Captives, Character, Entry, Fate, Handover, Posting, UnitType
from campaign.reading import Line
from campaign.unit_types import ORDINARY_SOLDIER, KnownTypes
from rules.forces import Unit
from rules.values import SIDES, RuleError, SideIndex

MEASURES = {"12d20": "value", "attrition": "worth"}
_STATUSES = {"captured": "captive", "dead": "dead"}


def post(
    battle: Battle,
    revision: int,
    chosen: Aftermath,
    captors: Mapping[SideIndex, int | None],
    taker: int | None = None,
) -> None:
    """`captors` holds the domain that keeps each side's captives; `taker` gets the holding."""
    with play.claimed_with_rosters(battle, revision):
        if battle.status != "decided":
            raise RuleError("The battle is not over yet.")
        if not battle.rehearsal:
            record, holding = Record(battle), battle.holding
            handovers = []
            if holding and taker and taker != holding.domain_id:
                handovers.append(Handover(holding=holding, giver=holding.domain, taker_id=taker))
            ledger.post(
                battle.campaign,
                "battle",
                _entries(record, chosen, captors),
                key=f"{battle.slug}:{revision}",
                reason=str(battle),
                fates=_fates(record, chosen, captors),
                handovers=handovers,
                battle=battle.slug,
            )
        battle.touch(status="posted", aftermath=storage.write(chosen))


def _entries(
    record: Record, chosen: Aftermath, captors: Mapping[SideIndex, int | None]
) -> list[Entry]:
    """Differences, not totals, so that recruits who joined meanwhile are kept."""
    units, entries, bands = roster_ids(record.battle, "unit"), [], []
    campaign = record.battle.campaign
    for index in SIDES:
        for unit in record.state.sides[index].units:
            loss, pk = chosen.losses[unit.key], units.get(unit.key)
            if pk and loss.gone:
                entries.append(Entry(unit_id=pk, heads=-loss.gone, wounded=loss.wounded))
            if loss.captured:
                captor = captors.get(index)
                band = Captives(campaign=campaign, type=unit.type, unit_id=pk, captor_id=captor)
                bands.append((band, loss.captured))
    Captives.objects.bulk_create([band for band, _ in bands])
    return entries + [Entry(captives=band, heads=heads) for band, heads in bands]


def _fates(
    record: Record, chosen: Aftermath, captors: Mapping[SideIndex, int | None]
) -> list[Fate]:
    battle, fates = record.battle, []
    ids = roster_ids(battle, "character")
    kept = Character.objects.in_bulk(ids.values())
    for index in SIDES:
        for each in record.state.sides[index].characters:
            status = _STATUSES.get(chosen.fates[each.key])
            if status and each.key in ids:
                character = kept[ids[each.key]]
                if character.status == "dead" and status != "dead":
                    raise ValidationError(f"{character} has died since, so cannot be captured.")
                fates.append(ledger.fate_of(character, status, captors.get(index)))
            elif status == "captive":
                # A captive has to be listed somewhere, so a typed character joins the campaign.
                character = Character.objects.create(
                    campaign=battle.campaign,
                    name=each.name,
                    dodge=each.dodge,
                    hidden=each.key in battle.hidden,
                )
                fates.append(Fate(character=character, status=status, captor_id=captors.get(index)))
    return fates


def _standing_postings(battle: Battle) -> QuerySet[Posting]:
    postings = battle.campaign.postings.filter(battle=battle.slug, reversal=None)
    return postings.exclude(kind="reversal")


def take_back(battle: Battle, revision: int) -> None:
    """Reverse the losses, and any survivors saved as an army, since they depend on them."""
    with play.claimed_with_rosters(battle, revision, posted=True):
        for posting in _standing_postings(battle).order_by("-pk"):
            ledger.reverse(posting)
        battle.touch(status="decided")  # the aftermath stays, to be corrected and posted again


def typed_survivors(record: Record) -> dict[SideIndex, list[tuple[Unit, Line]]]:
    """The typed units of a finished battle that could still be saved as an army, by side."""
    battle = record.battle
    if battle.status != "posted" or battle.rehearsal:
        return {}
    losses, hidden = record.final().losses, hidden_keys(record.state.sides, battle.hidden)
    survivors: dict[SideIndex, list[tuple[Unit, Line]]] = {}
    for index in SIDES:
        for unit in record.state.sides[index].units:
            loss = losses[unit.key]
            left = unit.heads - loss.gone
            if not unit.army and left + loss.wounded:
                line = Line(
                    left, unit.type, unit.name, wounded=loss.wounded, hidden=unit.key in hidden
                )
                survivors.setdefault(index, []).append((unit, line))
    if not survivors:
        return {}
    done = set(_standing_postings(battle).values_list("key", flat=True))
    return {side: units for side, units in survivors.items() if _key(battle, side) not in done}


def _key(battle: Battle, side: SideIndex) -> str:
    return f"{battle.slug}:{battle.revision}:survivors:{side}"


def save_survivors(battle: Battle, side: SideIndex, army_name: str, domain_name: str) -> None:
    campaign = battle.campaign
    with ledger.locked(campaign):
        battle.refresh_from_db()
        survivors = typed_survivors(Record(battle)).get(side)
        if not survivors:
            raise RuleError("This side has no survivors left to save.")
        army, known = (
            importing.Homes(campaign).army(army_name, domain_name),
            KnownTypes.of(campaign),
        )
        types = {unit.type: known.match(unit.type) for unit, _ in survivors}
        arrivals = []
        for unit, line in survivors:
            values: dict[str, Fraction] = ORDINARY_SOLDIER | {MEASURES[battle.system]: unit.value}
            kind = types[unit.type] = types[unit.type] or UnitType.objects.create(
                campaign=campaign, name=unit.type, **values
            )
            arrivals.append((line, kind, army))
        reason = f"Survivors of {battle}"
        importing.muster(
            campaign, arrivals, key=_key(battle, side), reason=reason, battle=battle.slug
        )
