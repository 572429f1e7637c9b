"""Writing a battle's losses to the rosters, and taking them back."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from msgspec.structs import replace

from battles.models import Battle
from battles.play import steps, survivors
from battles.play.ground import Ground
from battles.replay.decisions import Decisions
from battles.replay.posted import standing_postings
from battles.replay.record import Record
from battles.setup.keys import link_to_roster
from battles.values import storage
from battles.values.storage import Aftermath
from campaign import ledger
from campaign.display.calendar import or_first
from campaign.ledger.fates import fate_of
from campaign.models import Captives, Character, Entry
from campaign.models.ledger import LedgerRecord
from rules.values import SIDES, Pair, RuleError

_STATUSES = {"captured": "captive", "dead": "dead"}


def post(record: Record, revision: int, decisions: Decisions) -> None:
    """The claim on the revision shows that the record is still the whole battle."""
    battle, chosen, captors = record.battle, decisions.aftermath, decisions.captors
    with steps.claimed(battle, revision):
        battle.refresh_from_db(fields=["overrides", "share_when_posted"])
        if battle.status != "decided":
            raise RuleError("The battle is not over yet.")
        if not battle.rehearsal:
            ledger.post(
                battle.campaign,
                "battle",
                [
                    *_entries(record, chosen, captors),
                    *_fates(record, chosen, captors),
                    *Ground(record).records(decisions),
                ],
                reason=str(battle),
                battle=battle.slug,
                session=battle.session_id,
                day=battle.day,
            )
            _remember_share(battle, chosen.shares)
        now = timezone.now()
        shared = {"shared": True, "share_when_posted": False, "shown": now}
        battle.update(
            status="posted",
            changed=now,
            aftermath=storage.write(chosen),
            **(shared if battle.share_when_posted else {}),
        )
        if not battle.rehearsal:
            survivors.save_again(record)


def _remember_share(battle: Battle, shares: Pair[int | None]) -> None:
    """An exception for one side is not a new habit, and nor is an old battle posted again."""
    campaign, given = battle.campaign, [share for share in shares if share is not None]
    if battle.aftermath and storage.read_aftermath(battle.aftermath).shares == shares:
        return
    usual = campaign.wounded_share if campaign.wounded_share in given else next(iter(given), None)
    if usual != campaign.wounded_share:
        campaign.wounded_share = usual
        campaign.save(update_fields=["wounded_share"])


def _entries(record: Record, chosen: Aftermath, captors: Pair[int | None]) -> list[Entry]:
    """Differences, not totals, so that recruits who joined meanwhile are kept."""
    units, entries, bands = record.ids["unit"], [], []
    campaign, due = record.battle.campaign, None
    if chosen.recovery_days is not None:
        due = or_first(record.battle.day) + chosen.recovery_days
    for index in SIDES:
        for unit in record.state.sides[index].units:
            loss, pk = chosen.losses[unit.key], units[unit.key] if unit.army else None
            if pk and loss.gone:
                entries.append(Entry(unit_id=pk, heads=-loss.gone, wounded=loss.wounded, due=due))
            if loss.captured:
                captor = captors[index]
                band = Captives(campaign=campaign, type=unit.type, unit_id=pk, captor_id=captor)
                bands.append((band, loss.captured))
    Captives.objects.bulk_create([band for band, _ in bands])
    return entries + [Entry(captives=band, heads=heads) for band, heads in bands]


def _fates(record: Record, chosen: Aftermath, captors: Pair[int | None]) -> list[LedgerRecord]:
    battle, fates = record.battle, list[LedgerRecord]()
    ids = record.ids["character"]
    kept = Character.objects.in_bulk(ids.values())
    for index in SIDES:
        for each in record.state.sides[index].characters:
            status = _STATUSES.get(chosen.fates[each.key])
            if status and each.key in ids:
                character = kept[ids[each.key]]
                if character.status == "dead" and status != "dead":
                    raise ValidationError(f"{character} has died since, so cannot be captured.")
                fates.append(fate_of(character, status, captors[index]))
                if (status, character.status) == ("captive", "free"):
                    fates += ledger.changes_to(character, archived=False)
            elif status == "captive":
                # A captive has to be listed somewhere, so a typed character joins the campaign.
                character = Character.objects.create(
                    campaign=battle.campaign,
                    name=each.name,
                    dodge=each.dodge,
                    hidden=battle.overrides.get(each.key, False),
                )
                link_to_roster(battle, each.key, character=character)
                fates += *ledger.arrivals(character), fate_of(character, status, captors[index])
    return fates


def take_back(battle: Battle, revision: int, agreed: str = "") -> None:
    """The losses, and with them any survivors saved as an army."""
    with steps.claimed(battle, revision, posted=True):
        losses = standing_postings(battle).order_by("pk").first()
        reopen(battle)
        if losses:
            ledger.reverse(losses, agreed=agreed)


def reopen(battle: Battle) -> None:
    """What was posted is kept, to be corrected and posted again."""
    record = Record(battle)
    kept = replace(record.final(), rolled=record.rolled())
    battle.update(status="decided", aftermath=storage.write(kept))
