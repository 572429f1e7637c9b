"""Carrying an order out, and noting one."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse

from campaign.access import Request
from campaign.display.words import within
from campaign.forms.fields import in_campaign
from campaign.forms.orders import CarryingOutForm, NoteForm
from campaign.messages import dealing
from campaign.models import Army, Message, Posting
from campaign.models.roster import LED_AND_PLACED
from campaign.pages import panel, posted
from campaign.saving import locking
from campaign.views import marches
from campaign.views.dealing import about, has_changed, item_for, not_done, taking_orders, too_late


@locking
def carry_out(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    item = item_for(request, campaign_id, pk)
    order, changed = item.message, has_changed(request, item)
    if "carry-out" not in item.deals:
        return too_late(request, item)
    own = in_campaign(Army, order.campaign).filter(domain=order.sender_id)
    armies = {
        str(each.pk): each for each in own.select_related("campaign", "domain", *LED_AND_PLACED)
    }
    named = order.army_id or (next(iter(armies)) if len(armies) == 1 else None)
    # A choice of army was made for the order as it then was.
    chosen = request.GET.get("army") if request.GET.get("shown") == item.digest else None
    army = armies.get(chosen or str(named))
    # The army is the one that the panel showed, or nothing is done.
    if army is None or (not changed and request.POST.get("army", str(army.pk)) != str(army.pk)):
        choice = about(request, item, "Which army?", armies=list(armies.values()))
        return not_done(request, forms.Form(), "orders/which_army.html", **choice)
    data = None if changed else marches.as_sent(request)
    form = CarryingOutForm(data, army, marches.has_goal(request), item)
    context = about(request, item, f"{army}: march", submit="March", can_besiege=False)
    context["template"] = "orders/carry_out.html"
    if changed:  # its route is the new order's
        form.initial["reason"] = request.POST.get("reason", "")
        return not_done(request, form, **context)

    def save() -> Posting:
        march = marches.give(request, form)
        dealing.mark_carried_out(order, march)
        return march

    return panel(request, form, save, **context)


def _note(form: NoteForm, order: Message) -> str:
    given, campaign = form.cleaned_data, order.campaign
    day = given["day"]
    dealing.note_order(order, given["domain"], given["army"], given["route"], given["words"], day)
    when = "" if day is None else f", on {campaign.calendar.write(day, campaign.day)}"
    return f"Noted for {within(str(order.army or order.sender))}{when}."


@locking
def note_order(request: Request, campaign_id: int) -> HttpResponse:
    campaign = taking_orders(request, campaign_id)
    form = NoteForm(posted(request), campaign, request.GET)

    def save() -> None:
        messages.success(request, _note(form, Message(campaign=campaign)))

    def the_next() -> str:
        query = {"whom": form.next_army, "day": request.POST.get("day", ""), "another": ""}
        return reverse("note_order", args=[campaign_id], query=query)

    return panel(
        request,
        form,
        save,
        title="Note an order",
        submit="",
        back=reverse("orders", args=[campaign_id]),
        then=the_next if "another" in request.POST else None,
        template="orders/note.html",
        campaign=campaign,
    )


@locking
def change_order(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    item = item_for(request, campaign_id, pk)
    if "change" not in item.deals:
        return too_late(request, item)
    form = NoteForm(posted(request), item.message.campaign, request.GET, item)
    context = about(request, item, "Change the order", submit="Save", template="orders/note.html")
    if has_changed(request, item):
        return not_done(request, form, **context)

    def save() -> None:
        messages.success(request, _note(form, item.message))

    return panel(request, form, save, **context)
