"""The referee's page for a game session's recap."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from battles.chronicle.recaps import recap
from battles.discord.posting import button_for
from battles.discord.subjects import recap_subject
from battles.forms.recaps import RecapForm
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.recaps import redact_recaps
from battles.secrecy.scenes import with_night_map
from campaign.access import Request, part_for
from campaign.hiding import TABLE
from campaign.models import GameSession
from campaign.pages import panel, posted
from campaign.readers import run_by_players
from campaign.roster import editing
from campaign.saving import locking


def show_recap(request: Request, campaign_id: int, number: int) -> HttpResponse:
    """As the whole table would get it, since that is what the referee is about to post."""
    session = part_for(request, GameSession, campaign_id, number=number)
    campaign = session.campaign
    unshared = campaign.battles.unknown_to(TABLE).filter(session=session).for_lists()
    seen = next(redact_recaps(campaign, [session], WHOLE_TABLE))
    context = {
        "campaign": campaign,
        "session": session,
        "recap": recap(with_night_map(seen, campaign, WHOLE_TABLE)),
        "unshared": list(unshared[:20]),
        "rivals": players if len(players := list(run_by_players(campaign_id))) > 1 else [],
        "discord": button_for(recap_subject(session)),
    }
    return render(request, "battles/recap.html", context)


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
