"""Two campaigns that differ only in their secrets send Discord the same, byte for byte."""

from copy import deepcopy

import pytest
from django.urls import reverse
from django.utils import timezone

from battles.secrecy.sharing import Sharing, share
from tests.discord import TOKEN, StandIn
from tests.secrecy.worlds import SECRET, World
from tests.table import rolled_back

pytestmark = pytest.mark.usefixtures("pictures_as_text")


def post_everything(client, world, discord):
    campaign = world.campaign
    for battle in world.battles:  # with rivals, sharing told only those who fought
        share(battle, Sharing(known_to=False))
    panels = [battle.url("battle_to_discord") for battle in campaign.battles.order_by("slug")]
    for panel in [*panels, reverse("recap_to_discord", args=[campaign.pk, 1])]:
        for channel in campaign.discord_channels.order_by("pk"):
            client.post(panel, {"channel": channel.pk})
    return deepcopy(discord.messages)


@pytest.mark.parametrize(("known", "rivals", "reveals"), [(1, False, False), (4, True, True)])
def test_discord_gets_the_same_from_two_worlds(owner, referee, monkeypatch, known, rivals, reveals):
    def sent_by(secret):
        with rolled_back(), monkeypatch.context() as patch:
            world, discord = World(owner, referee, known, secret, rivals, reveals), StandIn(patch)
            patch.setattr(timezone, "now", lambda: world.now)
            # The last two must get nothing: one is the referee's own, and one is hidden.
            for number, domain in enumerate(
                [None, world.home, world.rival, world.foe, world.cabal]
            ):
                world.campaign.discord_channels.create(
                    domain=domain, webhook_id=number, token=TOKEN
                )
            return [post_everything(owner, world, discord) for _ in world.moments()]

    first, second = sent_by(10 * known + 1), sent_by(10 * known + 2)
    assert first == second
    assert SECRET not in repr(first)
    assert first[0] != first[-1]
    reached = [message["place"][0] for message in first[-1].values()]
    assert sorted(reached) == sorted(("012" if rivals else "01") * 4)  # three battles and a recap
