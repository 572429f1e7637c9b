"""Stories as in `test_as_if_never.py`, of what gets in the way of joining and leaving."""

from random import Random

import pytest

from tests.campaign.as_if_never import stories
from tests.campaign.as_if_never.start import furnish


@pytest.mark.parametrize(
    "changes",
    [
        ("join later", "let time pass", "recruit", "let time pass"),
        ("leave later", "wound", "let time pass", "let time pass"),
        ("leave later", "press archive", "let time pass", "restore a unit"),
        ("add to armies", "join later", "let time pass", "archive one of armies"),
        ("let time pass", "edit reminders: every", "dismiss", "let time pass"),
    ],
)
def test_they_are_taken_back_as_if_never(owner, campaign, changes):
    furnish(campaign)
    stories.check(owner, stories.story(Random(23), list(changes)))
