"""Letting time pass."""

from hashlib import sha256

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign import ledger
from campaign.access import Request, campaign_for, part_for
from campaign.forms import sighted
from campaign.forms.time import PassingForm, SpanForm
from campaign.groups import grouped
from campaign.ledger.engagements import oldest_unposted_battle
from campaign.ledger.message_days import on_their_way_again
from campaign.ledger.reversing import RestsOnIt
from campaign.messages import desk
from campaign.models import Campaign, Posting
from campaign.offers import offer_to_reverse, reversal_address
from campaign.pages import posted
from campaign.saving import locking, saved_before, submitted
from campaign.time import encounters, passing, stopping
from campaign.time.due import KINDS, falls_due
from campaign.time.kinds import arrivals
from campaign.time.kinds.meetings import held_up
from campaign.time.line import MAX_SPAN
from campaign.time.preview import MOST_LINES, pays_wages_with_no_purse, too_many


def _days(request: Request, campaign: Campaign) -> int:
    if "next" in request.GET:
        days = passing.days_to_the_next_thing(campaign)
        if days is None:
            raise ValidationError("Nothing is due, so say how many days are to pass.")
        return days
    span = SpanForm(request.GET)
    if not span.is_valid():
        raise ValidationError(f"Let from 1 to {MAX_SPAN:,} days pass at once.")
    return int(span.cleaned_data["days"])


@locking
def let_time_pass(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    if request.method == "POST" and (address := saved_before(request)):
        return redirect(address)
    try:
        days = _days(request, campaign)
        today, lines = campaign.today, falls_due(campaign, days)
        if too_many(lines):
            raise ValidationError(
                f"Over {MOST_LINES:,} things fall due in that time. Let less pass at once."
            )
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect(campaign)

    previewed = sha256(repr([(n.key, n.amount, n.armies) for n in lines]).encode()).hexdigest()
    if as_sent := request.POST.get("previewed") == previewed:
        lines = stopping.following(campaign, lines, request.POST.dict(), today + days)
    form = PassingForm(posted(request), campaign, today + days, lines, as_sent)
    met = stopping.meetings_in(lines)
    offered = sighted.offer_forms(posted(request), encounters.at_meetings(campaign, lines))
    stops = {
        f"{n}{ending}": stop
        for n, line in enumerate(lines)
        if line.can_stop
        for ending, stop in stopping.stops_at(line).items()
    }

    def save() -> str:
        if request.POST.get("from") != str(today):
            raise ValidationError(
                f"It is already {campaign.calendar.write(today)}, so no more time passed. "
                "Go on only if you want these further days too."
            )
        if not as_sent:
            raise ValidationError(
                "What falls due has changed since this page was opened. Check it again."
            )
        shown = request.POST.get("met", "").split()
        if met != shown and ("stop" in request.POST or set(met) - set(shown)):
            raise ValidationError(
                "With those lines changed, armies meet otherwise. Check it, and go on."
            )
        stop = stops.get(request.POST.get("stop", ""))
        meeting = stop.line if stop else None
        end = meeting.day if meeting else today + days
        # An arrival that was given another day keeps it, even beyond the stop.
        later = {line.key: line.day for line in (*lines, *form.reckoning.added) if line.day > end}
        chosen = arrivals.in_turn(lines, form.cleaned_data["lines"])
        kept = [due for key, due in chosen.items() if later.get(key) != due.day]
        kept = [held_up(meeting, due) for due in kept] if meeting else kept
        sightings = sighted.chosen(offered, end)
        passing.let_time_pass(campaign, today, end, kept, form.cleaned_data["reason"])
        for offer, words, on_the_road in sightings:
            offer.tell(words, on_the_road)
        messages.success(request, f"It is now {campaign.calendar.write(end)}.")
        if question := stopping.third_parties(campaign, stop):
            messages.warning(request, question)
        return stopping.address_after(campaign, stop)

    if "refresh" not in request.POST and (address := submitted(request, form, save)):
        return redirect(address)
    dates = {day: campaign.calendar.write(day, campaign.day) for day in {n.day for n in lines}}
    context = {"campaign": campaign, "form": form, "kinds": KINDS, "today": today, "days": days}
    context |= {"dates": dates, "previewed": previewed}
    if "refresh" in request.POST and request.htmx:
        return render(request, "time/reckoned.html", context)
    context["no_purse"] = pays_wages_with_no_purse(campaign, today + days, lines)
    context["unattended"] = desk.unattended(campaign)
    context["unposted"] = oldest_unposted_battle(campaign.pk)
    context |= {"met": " ".join(met), "stops_at": stopping.stops_at}
    context["offered"] = grouped(
        offered, lambda f: (f.offer.encounter.key, f.offer.encounter.armies)
    )
    return render(request, "time/passing.html", context)


@require_POST
def take_time_back(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    posting = part_for(request, Posting, campaign_id, pk=pk, kind="time")
    campaign = posting.campaign
    start = posting.passages.values_list("was", flat=True).first()
    undelivered = "" if start is None else on_their_way_again(campaign, start)
    try:
        done = ledger.reverse(posting)
    except RestsOnIt:
        return redirect(reversal_address(posting, campaign.get_absolute_url()))
    except ValidationError as error:
        messages.error(request, f"Nothing was taken back. {error.messages[0]}")
    else:
        words = f"It is {campaign.calendar.write(campaign.day)} again."
        offer_to_reverse(request, words, done, campaign.get_absolute_url())
        if undelivered:
            messages.warning(request, undelivered)
    return redirect(campaign)
