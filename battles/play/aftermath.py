"""Writing a battle's losses to the rosters, and taking them back."""

from collections.abc import Iterator

from django.utils import timezone
from msgspec.structs import replace

from battles.models import Battle
from battles.play import captives, fates, steps, survivors
from battles.play.ground import Ground
from battles.replay.decisions import Decisions, recovery_day
from battles.replay.posted import standing_postings
from battles.replay.record import Record
from battles.secrecy.sharing import Sharing, share
from battles.values import storage
from battles.values.storage import Aftermath
from campaign import ledger
from campaign.models import Entry, Move
from campaign.places import roads
from rules.values import Pair, RuleError


def post(record: Record, revision: int, decisions: Decisions) -> None:
    """The claim on the revision shows that the record is still the whole battle."""
    battle, chosen = record.battle, decisions.aftermath
    with steps.claimed(battle, revision):
        battle.refresh_from_db(fields=["overrides", "share_when_posted"])
        if battle.status != "decided":
            raise RuleError("The battle is not over yet.")
        if not battle.rehearsal:
            ground = Ground(record).records(decisions)
            for move in (each for each in ground if isinstance(each, Move)):
                roads.remember(battle.campaign, move.position)
            ledger.post(
                battle.campaign,
                "battle",
                [
                    *_entries(record, chosen),
                    *captives.taken(record, decisions),
                    *fates.met(record, decisions),
                    *ground,
                ],
                reason=str(battle),
                battle=battle.slug,
                session=battle.session_id,
                day=battle.day,
            )
            _remember_share(battle, chosen.shares)
        battle.update(status="posted", changed=timezone.now(), aftermath=storage.write(chosen))
        if battle.share_when_posted:
            share(battle, Sharing(shared=True))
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


def _entries(record: Record, chosen: Aftermath) -> Iterator[Entry]:
    """Differences, not totals, so that recruits who joined meanwhile are kept."""
    due = recovery_day(record.battle, chosen)
    for unit in (unit for side in record.state.sides for unit in side.units if unit.army):
        if (loss := chosen.losses[unit.key]).gone:
            pk = record.ids["unit"][unit.key]
            yield Entry(unit_id=pk, heads=-loss.gone, wounded=loss.wounded, due=due)


def take_back(battle: Battle, revision: int, agreed: str = "") -> None:
    """The losses, and with them their corrections and any survivors saved as an army."""
    with steps.claimed(battle, revision, posted=True):
        losses = standing_postings(battle).order_by("pk").first()
        reopen(battle)
        if losses:
            ledger.reverse(losses, agreed=agreed)


def reopen(battle: Battle) -> None:
    """What was posted is kept, to be corrected and posted again."""
    record = Record(battle)
    kept = replace(record.final(), rolled=record.rolled(), outcome=record.state.outcome)
    battle.update(status="decided", aftermath=storage.write(kept))
