"""The one thing that a player's link can change: a roll of its own, made once."""

from collections.abc import Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from battles.models import Battle
from battles.play import steps
from battles.replay.record import Record
from battles.secrecy.questions import own_throws
from campaign import ledger
from campaign.models import PlayerLink
from rules.values import RuleError

PASSED = "That question has passed, so nothing was rolled."


def roll(link: PlayerLink, slug: str, token: str, which: str, typed: Sequence[str]) -> None:
    """`typed` has a box for each of their throws. `which` is one's place among them, "all" for
    those not yet made, or "typed" for those whose boxes are filled in."""
    with ledger.locked(link.campaign):
        still = Battle.objects.known_to(link.reader).filter(
            campaign__links__token=link.token, slug=slug
        )
        battle = still.select_related("campaign").first()
        own = own_throws(Record(battle), link.domain) if battle else None
        if not battle or not own or own.seen.token != token:
            raise RuleError(PASSED)
        boxes = {index: faces for index, faces in enumerate(typed) if faces.strip()}
        if boxes and not own.seen.may_type:
            raise RuleError("The referee has asked for dice to be rolled here, not typed.")
        if which == "typed" and not boxes:
            raise RuleError("Type your dice, or press Roll.")
        rolls = {
            # A verdict such as "pass" is the referee's to give.
            throw.key: replace(throw, verdicts=()).take(boxes.get(index, ""), steps.CHANCE)
            for index, (throw, seen) in enumerate(zip(own.throws, own.seen.throws, strict=True))
            if seen.roll is None
            and (index in boxes if which == "typed" else which in (str(index), "all"))
        }
        if not rolls:
            raise RuleError("That has been rolled already, and the first roll stands.")
        made = {key: to_builtins(replace(each, by=own.domain)) for key, each in rolls.items()}
        battle.update(waiting=battle.waiting | made)
