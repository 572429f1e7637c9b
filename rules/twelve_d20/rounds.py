"""What a round's dice mean, and what a scene does to the next round's."""

from typing import Literal

from rules.values import Pair

Band = Literal["tie", "goes on", "morale", "slaughter"]
SceneResult = Literal["success", "no effect", "one less", "lost"]

ROUND_DIE = 20
MORALE_CHECK_AT, SLAUGHTER_AT = 3, 6  # the least differences that bring them about
SCENE_DICE: dict[SceneResult, int] = {"success": 1, "no effect": 0, "one less": -1, "lost": 0}


def band(difference: int) -> Band:
    if difference == 0:
        return "tie"
    if difference < MORALE_CHECK_AT:
        return "goes on"
    return "morale" if difference < SLAUGHTER_AT else "slaughter"


def dice_in_hand(ratio: Pair[int], edge: Pair[int]) -> Pair[int]:
    """The ratio with the last scene's change on top."""
    return max(1, ratio[0] + edge[0]), max(1, ratio[1] + edge[1])
