"""The referee's page for a game session's recap."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from battles.chronicle.recaps import recap
from battles.chronicle.timeline import Line, line
from battles.discord.posting import button_for
from battles.discord.subjects import recap_subject
from battles.forms.recaps import LinesForm, RecapForm
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.recaps import Spare, recap_to_edit
from battles.secrecy.scenes import mapped, terrain_for
from campaign import recap_lines
from campaign.access import Request, part_for
from campaign.hiding import TABLE
from campaign.models import GameSession
from campaign.pages import paged, panel, posted, stay
from campaign.places.map import ROLE
from campaign.readers import run_by_players
from campaign.roster import editing
from campaign.saving import locking

_SPARE_LINES = 100  # on a page


def _words(spare: Spare) -> Line:
    return line([spare.told], {spare.battle.slug: spare.battle} if spare.battle else {})


def show_recap(request: Request, campaign_id: int, number: int) -> HttpResponse:
    """As the whole table would get it, since that is what the referee is about to post."""
    session = part_for(request, GameSession, campaign_id, number=number)
    campaign = session.campaign
    unshared = campaign.battles.unknown_to(TABLE).filter(session=session).for_lists()
    seen, others = recap_to_edit(session)
    page = paged(request, others, _SPARE_LINES)
    terrain = terrain_for(campaign, WHOLE_TABLE)
    context = {
        "campaign": campaign,
        "session": session,
        "recap": recap(mapped([seen], terrain)[0]),
        "private_map": terrain is None and campaign.pictures.filter(role=ROLE).exists(),
        "public": recap_lines.public(session),
        "page": page,
        "left_out": [each.told.key for each in others if each.left_out],
        "spare": [
            (campaign.calendar.write(each.told.day, campaign.day), _words(each), each)
            for each in page
        ],
        "unshared": list(unshared[:20]),
        "rivals": players if len(players := list(run_by_players(campaign_id))) > 1 else [],
        "discord": button_for(recap_subject(session)),
    }
    return render(request, "battles/recap.html", context)


@require_POST
def choose_lines(request: Request, campaign_id: int, number: int) -> HttpResponse:
    session = part_for(request, GameSession, campaign_id, number=number)
    form = LinesForm(request.POST)
    if form.is_valid():
        recap_lines.choose(session, *form.chosen)
    else:
        messages.error(request, "That was not understood, so nothing has changed. Try again.")
    return stay(request, reverse("recap", args=[campaign_id, number]))


@locking
def edit_recap(request: Request, campaign_id: int, number: int) -> HttpResponse:
    session = part_for(request, GameSession, campaign_id, number=number)
    form = RecapForm(posted(request), instance=session)

    def save() -> None:
        if form.changed_data:
            session.changed = timezone.now()
            editing.edit(session, [*form.changed_data, "changed"])

    back = reverse("recap", args=[campaign_id, number])
    return panel(request, form, save, title="The recap", back=back, campaign=session.campaign)
