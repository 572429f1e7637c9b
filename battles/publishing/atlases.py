"""Loading the website's maps: the one that its reader has, or for referees the whole war's."""

from collections.abc import Iterator, Sequence
from functools import partial

from battles.chronicle.atlas import Atlas, Leaf, battle_page
from battles.publishing.links import without_links
from battles.secrecy.audience import Audience
from battles.secrecy.maps import redact_map, shared_ground
from campaign import known
from campaign.display.maps import Ground, Map
from campaign.groups import grouped
from campaign.models import Campaign
from campaign.places.map import ROLE, Fought, drawn
from campaign.places.replay import Moment, Replay


def atlas_for(campaign: Campaign, audience: Audience) -> Atlas | None:
    own = campaign.pictures.filter(role=ROLE)
    if (picture := own.first() if audience.referee else shared_ground(campaign)) is None:
        return None
    ground = Ground("", picture.width, picture.height)
    if audience.referee:
        leaves = list(_replayed(campaign, ground))
    else:
        domain = known.domains(audience.reader).filter(pk=audience.domain or 0).first()
        theirs = without_links(redact_map(campaign, ground, domain))
        leaves = [Leaf(lambda: theirs)]
    return Atlas(leaves, picture.key, picture.media_type)


def _replayed(campaign: Campaign, ground: Ground) -> Iterator[Leaf]:
    replay = Replay(campaign)
    moments = replay.sessions() or [Moment(campaign.day)]
    if moments[0].session is not None and replay.first_day < (moments[0].day or replay.first_day):
        moments.insert(0, Moment(replay.first_day))
    battles = reversed(campaign.battles.real().exclude(session=None).for_lists())
    by_session = grouped(battles, lambda each: each.session and each.session.number)
    for moment in moments:
        own = by_session.get(moment.session, ())
        fought = [Fought(each.point, str(each), battle_page(each.slug)) for each in own]
        draw = partial(_drawn, replay, moment, fought, ground)
        yield Leaf(draw, moment.session, without_links(campaign.calendar.write(moment.day)))


def _drawn(replay: Replay, moment: Moment, battles: Sequence[Fought], ground: Ground) -> Map:
    return drawn(without_links(replay.scene(moment, battles)), ground)
