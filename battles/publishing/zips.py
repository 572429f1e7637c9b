"""Loading a campaign for its exports, which get only what the redaction has passed."""

from battles.chronicle import war
from battles.chronicle.site import site
from battles.exports import blogs
from battles.exports.archive import zipped
from battles.exports.post import Post
from battles.publishing.atlases import atlas_for
from battles.publishing.links import without_links
from battles.secrecy.audience import Audience
from battles.secrecy.domains import redact_descriptions
from battles.secrecy.recaps import redact_recaps
from battles.secrecy.redaction import redact_each
from battles.secrecy.scenes import located, mapped, terrain_for
from campaign.models import Campaign
from campaign.packing import Packing

WAR_ZIPS = {"site": "A website", "hugo": "Hugo posts", "jekyll": "Jekyll posts"}
POST_ZIPS = {"post": "Text and pictures", "hugo": "For Hugo", "jekyll": "For Jekyll"}


def whole_war(campaign: Campaign, audience: Audience, maps: bool = True) -> war.War:
    battles = (
        campaign.battles.real() if audience.referee else campaign.battles.known_to(audience.reader)
    )
    fought = list(battles.select_related("session").latest_first())[::-1]
    sessions = (
        campaign.sessions.all() if audience.referee else campaign.sessions.filter(shared=True)
    )
    terrain = terrain_for(campaign, audience) if maps else None
    whole = war.War(
        campaign.name,
        campaign.description,
        audience.referee,
        [located(battle, terrain) for battle in redact_each(fought, audience)],
        mapped(list(redact_recaps(campaign, list(sessions.order_by("number")), audience)), terrain),
    )
    return without_links(whole)


def war_zip(
    campaign: Campaign, kind: str, audience: Audience, dice: bool, maps: bool = True
) -> Packing:
    whole = whole_war(campaign, audience, maps)
    if kind == "site":
        described = without_links(redact_descriptions(campaign, audience.reader))
        files = site(whole, described, atlas_for(campaign, audience))
    else:
        files = blogs.for_blog(blogs.BLOGS[kind], war.posts(whole, dice), campaign.pk)
    return zipped(files)


def post_zip(campaign: Campaign, kind: str, post: Post) -> Packing:
    if kind == "post":
        files = blogs.by_hand(post, campaign.pk)
    else:
        files = blogs.for_blog(blogs.BLOGS[kind], [post], campaign.pk)
    return zipped(files)
