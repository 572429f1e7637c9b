from battles.visible.battles import SideLabels
from battles.visible.report_parts import Die, Hand
from campaign.display.words import counted, number
from rules.dice import Roll, Scoring, each_die, notation
from rules.values import SideIndex

THE_PLAYERS = "players"  # a roll's `by`, from a link whose domain has no army in the battle


def player_of(labels: SideLabels, roll: Roll) -> str | None:
    return "the players" if roll.by == THE_PLAYERS else labels.domains.get(roll.by or "")


def score(roll: Roll) -> str:
    """What a referee's own formula came to: "7 hits", or "12"."""
    hits = roll.scoring and roll.scoring.hits
    return counted(roll.result, "hit") if hits else number(roll.result)


def _scored(roll: Roll, scoring: Scoring) -> tuple[list[Die], str, str]:
    """Its dice, with the hits or the kept ones lit, its caption, and all of it in words."""
    picks = scoring.hits or scoring.keep or len(roll.faces) == 1
    lit = set(scoring.counted(roll.faces)) if picks else set()
    sides = each_die(roll.dice) or [0] * len(roll.faces)
    dice = [Die(sides[at], face, at in lit) for at, face in enumerate(roll.faces)]
    caption = f"{score(roll)} on {notation(roll.dice, scoring)}" if roll.dice else score(roll)
    faces = ", ".join(map(str, roll.faces))
    text = f"{faces} ({caption})" if roll.faces[1:] or (faces and scoring != Scoring()) else caption
    return dice, f"= {caption}" if dice else caption, text


def hand(
    labels: SideLabels,
    side: SideIndex | None,
    roll: Roll,
    for_referees: bool,
    who: str = "",
    highest: bool = False,
) -> Hand:
    """A roll as dice to draw. Only what came up is drawn, so a typed total has no dice."""
    thrown, word = notation(roll.dice), "highest" if highest else "total"
    dice = [
        Die(sides, face, False)
        for sides, face in zip(each_die(roll.dice), roll.faces, strict=False)
    ]
    faces = ", ".join(map(str, roll.faces))
    if roll.scoring:
        dice, caption, text = _scored(roll, roll.scoring)
    elif roll.verdict:
        caption = text = "none escaped" if roll.verdict == "none" else f"declared “{roll.verdict}”"
    elif len(dice) == 1:
        dice, caption, text = [dice[0]._replace(kept=True)], "", f"{faces} on a {thrown[1:]}"
    elif dice:
        if highest:
            dice[roll.faces.index(roll.result)] = Die(roll.dice[0].sides, roll.result, True)
        caption, text = "" if highest else f"= {roll.result}", f"{faces} ({word} {roll.result})"
    elif highest:
        dice, caption = [Die(roll.dice[0].sides, roll.result, True)], f"highest of {thrown}"
        text = f"{roll.result}, the {caption}"
    else:
        caption = text = f"{roll.result} on {thrown}"
    how, player = "typed" if roll.typed else "rolled", player_of(labels, roll)
    how = f"{how} by {player}" if player else how if for_referees else ""
    colour = "" if side is None else labels.colours[side]
    return Hand(who or labels.names[side or 0], colour, dice, caption, text, how, side)
