"""Sending a letter, and carrying an order out."""

from campaign.messages import dealing
from campaign.models import Domain, Message
from tests.campaign.as_if_never.start import RIVALS


def write_a_letter(referee):
    """To a rival whom no story can do away with, and whom the page therefore does not offer."""
    dealing.write_letter(
        Domain.objects.get(key=RIVALS[0]), "", referee.word(), referee.number(0, 5)
    )


def _obeys(order):
    return not order.army.archived and order.army.domain_id == order.sender_id


def carry_out(referee):
    order = referee.pick(filter(_obeys, Message.objects.filter(kind="order", state="waiting")))
    march = {"to": referee.place(), "days": referee.number(0, 5)}
    if _obeys(order):
        referee.send("carry_out", order, **march)
    else:  # the second time, its army may have changed sides first
        referee.send("march", order.army, **march)
        dealing.close(order, "done")


CHANGES = {"write a letter": write_a_letter, "carry out an order": carry_out}
