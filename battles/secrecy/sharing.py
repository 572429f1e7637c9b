"""The referee's choices of who may see what of one battle."""

from collections.abc import Collection
from typing import NamedTuple

from battles.play.record import Record


class Sharing(NamedTuple):
    shared: bool
    players_side: str = ""
    revealed: bool = False
    odds: bool = False
    hide: Collection[str] = ()
    show: Collection[str] = ()


def share(record: Record, chosen: Sharing) -> None:
    battle, chances = record.battle, list[float]()
    if chosen.odds:
        chances = battle.chances or [
            min(1.0, side.victory) for side in record.system.odds(record.opening, {}).sides
        ]
    battle.touch(
        shared=chosen.shared,
        chances=chances,
        revealed=chosen.revealed,
        players_side=chosen.players_side,
    )
    battle.refresh_from_db(fields=["hidden"])
    battle.touch(hidden=sorted(set(battle.hidden) - set(chosen.show) | set(chosen.hide)))
