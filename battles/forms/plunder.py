"""Plunder that is more than the beaten side has."""

from fractions import Fraction

from battles.play.ground import Ground
from campaign.display.words import number
from campaign.ledger.payments import balances


def beyond_the_purse(ground: Ground, more: Fraction) -> str:
    """A warning, if taking this much more would leave their purse below zero."""
    payer = ground.purses(ground.victor)[0] if more > 0 and ground.victor is not None else None
    if not (payer and payer.purse) or (held := balances(domain=payer)[payer.pk]) >= more:
        return ""
    coin = ground.battle.campaign.coin
    has = f"only {number(held)} {coin}" if held > 0 else "nothing"
    return f"{payer} has {has} in its purse, and would be {number(more - held)} {coin} in arrears."
