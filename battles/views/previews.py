"""“View as”: the players' own pages, opened by a referee, who can also try what is unshared."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from battles.chronicle.recaps import title_of
from battles.models import BattleQuerySet
from battles.secrecy.maps import ground_to_come, shared_ground
from campaign.access import is_preview
from campaign.models import Domain, GameSession, Picture, PlayerLink
from campaign.readers import run_by_players

_LATEST = 5  # unshared battles, and recaps, that the banner offers


class Banner(NamedTuple):
    campaign: int
    domain: Domain | None
    viewers: list[Domain]
    unshared: list[tuple[str, str]]  # names and addresses


def battles_for(link: PlayerLink) -> BattleQuerySet:
    """Those that open by their address. Lists always have only the shared."""
    battles = link.campaign.battles.select_related("session")
    return battles.real() if is_preview(link.token) else battles.known_to(link.reader)


def sessions_for(link: PlayerLink) -> QuerySet[GameSession]:
    sessions = link.campaign.sessions.all()
    return sessions if is_preview(link.token) else sessions.filter(shared=True)


def ground_for(link: PlayerLink) -> Picture | None:
    return (ground_to_come if is_preview(link.token) else shared_ground)(link.campaign)


def banner_for(link: PlayerLink) -> Banner | None:
    if not is_preview(link.token):
        return None
    campaign, token, ground = link.campaign, link.token, ground_for(link)
    unshared = []
    if ground and not ground.shared:
        unshared.append(("The map", reverse("player_map", args=[token])))
    for session in campaign.sessions.filter(shared=False)[:_LATEST]:
        title = f"The recap of {title_of(session.number, session.title)}"
        unshared.append((title, reverse("player_recap", args=[token, session.number])))
    for battle in campaign.battles.unknown_to(link.reader).for_lists()[:_LATEST]:
        unshared.append((str(battle), reverse("player_battle", args=[token, battle.slug])))
    return Banner(campaign.pk, link.domain, list(run_by_players(campaign.pk)), unshared)
