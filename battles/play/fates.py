"""The characters who are captured or killed in a battle."""

from collections.abc import Iterator

from battles.models import Battle
from battles.replay.decisions import Decisions
from battles.replay.posted import brought_in, last_losses
from battles.replay.record import Record
from battles.setup.keys import link_to_roster
from campaign import ledger
from campaign.ledger.fates import fate_of
from campaign.models import Character, Fate, Reliance
from campaign.models.ledger import LedgerRecord
from rules import forces
from rules.values import SIDES, RuleError, SideIndex

Standing = tuple[str, int | None]  # a status, and any captor
_FREE: Standing = "free", None
_SINCE = {"free": "has gone free", "captive": "has been taken captive", "dead": "has died"}


def _standing(decisions: Decisions, side: SideIndex, key: str) -> Standing:
    fate = decisions.aftermath.fates[key]
    if fate == "captured":
        return "captive", decisions.captors[side]
    return ("dead", None) if fate == "dead" else _FREE


def _cast(record: Record) -> Iterator[tuple[SideIndex, forces.Character, Character | None]]:
    ids = record.ids["character"]
    listed = Character.objects.in_bulk(ids.values())
    for side in SIDES:
        for each in record.state.sides[side].characters:
            yield side, each, listed.get(ids.get(each.key, 0))


def met(record: Record, decisions: Decisions) -> Iterator[LedgerRecord]:
    for side, each, character in _cast(record):
        if (now := _standing(decisions, side, each.key)) != _FREE:
            if character and character.status == "dead" and now[0] != "dead":
                refusal = f"{character} has died since, so cannot be captured."
                raise RuleError(refusal, f"fate-{each.key}")
            yield from _records(record.battle, each, character, now)


def corrected(record: Record, was: Decisions, now: Decisions) -> Iterator[LedgerRecord]:
    """Whoever has met another fate since keeps that one."""
    battle = record.battle
    for side, each, character in _cast(record):
        before, after = (_standing(decisions, side, each.key) for decisions in (was, now))
        if before == after:
            continue
        if character and (character.fate != before or _taken_again(battle, character)):
            if before[0] == after[0] or character.fate == after:
                yield Reliance(character=character)
                continue
            raise RuleError(
                f"{character} {_SINCE[character.status]} since. Take that back first.",
                f"fate-{each.key}",
            )
        yield from _records(battle, each, character, after)
        # One who was typed was listed only as a captive.
        loose = after[0] != "captive" and character and not character.army_id
        if character and loose and character.pk in brought_in(battle):
            yield from ledger.changes_to(character, archived=True)


def _taken_again(battle: Battle, character: Character) -> bool:
    fates = Fate.objects.filter(character=character, posting__stands=True).order_by("pk")
    if character.status == "free" or not (last := fates.last()):
        return False
    return not last_losses(battle).filter(pk=last.posting_id).exists()


def _records(
    battle: Battle, each: forces.Character, character: Character | None, now: Standing
) -> Iterator[LedgerRecord]:
    captive = now[0] == "captive"
    if character is None:
        if not captive:
            return
        # A captive has to be listed somewhere, so a typed character joins the campaign.
        character = join_campaign(battle, each)
    yield fate_of(character, *now)
    if captive and character.status != "captive":
        yield from ledger.changes_to(character, archived=False)


def join_campaign(battle: Battle, typed: forces.Character, army: int | None = None) -> Character:
    """In the archive, for a posting to bring out, so that taking it back undoes that."""
    character = Character.objects.create(
        campaign=battle.campaign,
        name=typed.name,
        dodge=typed.dodge,
        hidden=battle.overrides.get(typed.key, False),
        army_id=army,
        archived=True,
    )
    link_to_roster(battle, typed.key, character=character)
    return character
