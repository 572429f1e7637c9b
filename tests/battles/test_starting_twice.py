"""Start, Back and Start again, in a browser that refills a new copy of the form."""

import pytest
from django.urls import reverse

from battles.models import Battle
from tests import factories, table
from tests.battles.test_what_follows import valued

LISTS = {"a-troops": "30 archers", "b-troops": "60 archers"}
TO_THE_END = {"to-the-end": ""}


@pytest.fixture
def start(owner, campaign):
    address = reverse("set_up", args=[campaign.pk])
    return lambda typed: table.submit(owner, address, LISTS | typed, follow=True)


@pytest.mark.parametrize(
    "typed",
    [
        {},
        TO_THE_END,
        {"mode": "rehearsal"},
        {"place": "A new ford", "b-troops": "3 wyverns", **valued("wyverns")},
    ],
)
def test_it_leads_to_the_first(campaign, start, typed):
    army = factories.army_of(campaign, {"Levy": 30})
    typed = typed | {"a-armies": army.pk}
    first, second = start(typed), start(typed)
    assert (Battle.objects.count(), second.redirect_chain) == (1, first.redirect_chain)
    assert "started this battle already" in table.text_of(second)


@pytest.mark.parametrize(
    "other",
    [
        {"title": "Again"},
        {"a-troops": "31 archers"},
        {"a-troops": "Type,Count,Hidden\narchers,30,yes"},
        {"place": "Ford"},
        {"mode": "rehearsal"},
    ],
)
def test_any_difference_makes_another(start, other):
    start({})
    start(other)
    assert Battle.objects.count() == 2


@pytest.mark.parametrize("over", ["posted", "archived", "rehearsed"])
def test_one_that_is_over_can_be_fought_again(start, over):
    typed = TO_THE_END | ({"mode": "rehearsal"} if over == "rehearsed" else {})
    start(typed)
    if over == "posted":
        table.post_losses(Battle.objects.get())
    Battle.objects.update(archived=over == "archived")
    start(typed)
    assert Battle.objects.count() == 2
