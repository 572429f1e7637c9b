"""Players' rolls wait on the battle until the referee answers its question."""

from msgspec import convert

from battles.models import Battle
from rules.dice import Roll
from rules.questions import Question


def waiting_rolls(battle: Battle, question: Question | None) -> dict[str, Roll]:
    """One stands for as long as the same dice are asked for, whatever else is ruled meanwhile."""
    if not (battle.waiting and question and battle.dice_of_players):
        return {}
    rolls = convert(battle.waiting, dict[str, Roll])
    return {
        throw.key: rolls[throw.key]
        for throw in question.throws
        if throw.key in rolls and throw.is_met_by(rolls[throw.key])
    }


def dropped_rolls(battle: Battle, question: Question | None) -> list[Roll]:
    """Those that were waiting when a ruling changed what is asked."""
    asked = {throw.key: throw for throw in question.throws} if question else {}
    rolls = convert(battle.waiting, dict[str, Roll])
    return [
        roll for key, roll in rolls.items() if not (key in asked and asked[key].is_met_by(roll))
    ]
