"""What can be posted: a battle's report or a session's recap."""

from collections.abc import Callable
from typing import NamedTuple

from django.urls import reverse

from battles.chronicle.posts import battle_post, recap_post
from battles.exports.post import Post
from battles.models import Battle
from battles.replay.record import Record
from battles.secrecy.audience import Audience
from battles.secrecy.recaps import redact_recaps
from battles.secrecy.redaction import redact
from battles.secrecy.scenes import with_map, with_night_map
from campaign.hiding import Hidden
from campaign.models import Campaign, GameSession


class Obstacle(NamedTuple):
    why: str
    remedy: str = ""  # the words of a link
    address: str = ""


class Subject(NamedTuple):
    campaign: Campaign
    key: str  # not the post's, since a session's number can pass to another session
    page: str
    panel: str
    obstacle: Obstacle | None
    post_for: Callable[[Audience], Post]
    hidden: Hidden = False
    telling: str = ""  # the page on which more are told of it


def battle_subject(battle: Battle) -> Subject:
    obstacle = None
    if battle.rehearsal:
        obstacle = Obstacle("A rehearsal is never shown to players, so it cannot be posted.")
    elif battle.archived:
        obstacle = Obstacle("Players cannot see an archived battle. Restore it first.")
    elif not battle.shared:
        why = "This battle is not shared with the players, so it cannot be posted."
        obstacle = Obstacle(why, "Share it", battle.url("share_battle"))

    def post_for(audience: Audience) -> Post:
        seen = redact(Record(battle), audience)
        return battle_post(with_map(seen, battle.campaign, audience), dice=False)

    page, panel = battle.url("report"), battle.url("battle_to_discord")
    who = battle.hidden, battle.url("share_battle")
    return Subject(battle.campaign, f"battle-{battle.pk}", page, panel, obstacle, post_for, *who)


def recap_subject(session: GameSession) -> Subject:
    page, panel, sharing = (
        reverse(name, args=[session.campaign_id, session.number])
        for name in ("recap", "recap_to_discord", "edit_recap")
    )
    why = "This recap is not shared with the players, so it cannot be posted."
    obstacle = None if session.shared else Obstacle(why, "Share it", sharing)

    def post_for(audience: Audience) -> Post:
        seen = next(redact_recaps(session.campaign, [session], audience))
        return recap_post(with_night_map(seen, session.campaign, audience))

    return Subject(session.campaign, f"session-{session.pk}", page, panel, obstacle, post_for)
