"""The calendar's page and panel, and what a box for a day has understood."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign.access import Request, campaign_for
from campaign.forms.calendar import CalendarForm
from campaign.forms.fields import DayField
from campaign.pages import paged, panel, posted
from campaign.roster import editing
from campaign.roster.purses import paydays
from campaign.saving import locking


def show_calendar(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    page = paged(request, campaign.reminders.filter(done=False).order_by("day", "pk"))
    context = {"campaign": campaign, "page": page, "payday": next(paydays(campaign))}
    return render(request, "time/calendar.html", context)


@locking
def edit_calendar(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = CalendarForm(posted(request), campaign)
    title, back = "The calendar, wounds and wages", reverse("home", args=[campaign_id])
    template = "time/edit_calendar.html"
    if "refresh" in request.POST:
        form.check()
        context = {"form": form, "campaign": campaign, "title": title, "back": back}
        return render(request, template, context | {"submit": "Save"})
    return panel(
        request,
        form,
        lambda: editing.edit_campaign(form.instance, form.settings()),
        title=title,
        back=back,
        template=template,
        campaign=campaign,
    )


@require_POST
def preview_calendar(request: Request, campaign_id: int) -> HttpResponse:
    form = CalendarForm(request.POST, campaign_for(request, campaign_id))
    form.check()
    return render(request, "time/calendar_preview.html", {"form": form, "live": True})


def read_day(request: Request, campaign_id: int) -> HttpResponse:
    field = DayField(campaign_for(request, campaign_id), "ahead" in request.GET, required=False)
    try:
        words = field.understood(request.GET.get(request.GET.get("box", ""), ""))
    except ValidationError as error:
        words = error.messages[0]
    return render(request, "time/understood.html", {"words": words})
