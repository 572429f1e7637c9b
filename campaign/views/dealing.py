"""The referee's page of orders, letters and news, and what can be done to each."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign.access import Request, campaign_for, part_for
from campaign.display.words import counted, within
from campaign.forms import dealing as asking
from campaign.forms.fields import in_campaign, with_choices
from campaign.messages import dealing, desk
from campaign.messages.desk import Item
from campaign.models import Campaign, Domain, Message
from campaign.pages import paged, panel, posted, stay
from campaign.saving import locking, saved_before

_PAGE = 50
_PANEL = "orders/deal.html"


def taking_orders(request: Request, campaign_id: int) -> Campaign:
    campaign = campaign_for(request, campaign_id)
    if not campaign.takes_orders:
        raise Http404
    return campaign


def item_for(request: Request, campaign_id: int, pk: int) -> Item:
    lookup = {"pk": pk, "campaign__takes_orders": True}
    message = part_for(request, Message, campaign_id, *desk.RELATED, **lookup)
    return desk.items(message.campaign, [message])[0]


def has_changed(request: Request, item: Item) -> bool:
    """Since it was shown, in the form that is sent or in the list that this was opened from."""
    if request.method == "POST":
        return request.POST.get("shown") != item.digest
    return request.GET.get("shown", item.digest) != item.digest


def about(request: Request, item: Item, title: str, **more: Any) -> dict[str, Any]:
    """What every panel for an order or a letter is drawn with."""
    campaign = item.message.campaign
    context = {"campaign": campaign, "back": reverse("orders", args=[campaign.pk]), "title": title}
    return context | {"item": item, "changed": has_changed(request, item)} | more


def not_done(
    request: Request, form: forms.BaseForm, template: str = _PANEL, **context: Any
) -> HttpResponse:
    """The panel again, with the message as it now is. If this very form changed it, all is well."""
    if request.method == "POST" and (address := saved_before(request)):
        return stay(request, address)
    form.is_valid()  # now, so that drawing it asks nothing
    return render(request, template, {"submit": "", "form": with_choices(form)} | context)


def too_late(request: Request, item: Item) -> HttpResponse:
    context = about(request, item, "Nothing was done", changed=False, late=True)
    return not_done(request, forms.Form(), **context)


@require_POST
def switch(request: Request, campaign_id: int) -> HttpResponse:
    wanted = "on" in request.POST
    dealing.take_orders(campaign_for(request, campaign_id), wanted)
    off = "off. News still arrives, but players cannot read letters until you turn them on again."
    said = "on. They come to your home page." if wanted else off
    messages.success(request, f"Orders and letters are {said}")
    return redirect("share", campaign_id)


def list_messages(request: Request, campaign_id: int) -> HttpResponse:
    campaign = taking_orders(request, campaign_id)
    domains = {str(each.pk): each for each in in_campaign(Domain, campaign).only("name")}
    chosen = domains.get(request.GET.get("domain", ""))
    page = paged(request, desk.everything(campaign, chosen), _PAGE)
    context = {"campaign": campaign, "page": page, "items": desk.items(campaign, page)}
    context |= {"players": desk.players(campaign), "domains": domains, "chosen": chosen}
    channels = cast(Any, campaign).discord_channels  # they belong to the layer above
    context["has_channels"] = channels.exclude(domain=None).exists()
    return render(request, "orders/list.html", context)


def _arrival(letter: Message) -> str:
    days, reader = (letter.arrives or 0) - letter.campaign.today, within(str(letter.reader))
    if days > 0:
        return f"The letter reaches {reader} in {counted(days, 'day')}."
    return f"The letter has reached {reader}."


@locking
def write_letter(request: Request, campaign_id: int) -> HttpResponse:
    campaign = taking_orders(request, campaign_id)
    form = asking.NewLetterForm(posted(request), campaign, request.GET)

    def save() -> None:
        given = form.cleaned_data
        letter = dealing.write_letter(
            given["reader"], given["signed"], given["words"], given["days"] or 0
        )
        messages.success(request, _arrival(letter))

    back = reverse("orders", args=[campaign_id])
    return panel(
        request, form, save, title="Write a letter", submit="Send", back=back, campaign=campaign
    )


def _reply(order: Message, given: dict[str, Any]) -> str:
    dealing.reply(order, given["reply"])
    if not given["done"]:
        return "Your reply is saved."
    return f"Your reply is saved. {_mark_done(order, given)}"


def _refuse(order: Message, given: dict[str, Any]) -> str:
    dealing.reply(order, given["reply"])
    dealing.close(order, "refused")
    return "The order is refused."


def _mark_done(order: Message, given: dict[str, Any]) -> str:
    dealing.close(order, "done")
    return "The order is marked done."


def _drop(order: Message, given: dict[str, Any]) -> str:
    dealing.close(order, "withdrawn")
    return "The order is dropped."


def _delay(order: Message, given: dict[str, Any]) -> str:
    dealing.delay(order, given["days"])
    return f"The order falls due in {counted(given['days'], 'day')}."


def _put_back(message: Message, given: dict[str, Any]) -> str:
    marching = message.posting and message.posting.stands
    dealing.put_back(message)
    return "It waits for you again." + (
        " Its march stands until you take that back." if marching else ""
    )


def _send(letter: Message, given: dict[str, Any]) -> str:
    dealing.send_on(letter, given["days"], given["signed"], given["words"])
    return _arrival(letter)


def _lose(letter: Message, given: dict[str, Any]) -> str:
    dealing.close(letter, "lost")
    return "The letter is lost."


def _let_read(letter: Message, given: dict[str, Any]) -> str:
    copy = dealing.let_read(letter, given["reader"], given["signed"], given["days"])
    if given.get("lost"):
        dealing.close(letter, "lost")
    return _arrival(copy)


class Deal(NamedTuple):
    title: str
    submit: str
    form: type[asking.DealingForm]
    save: Callable[[Message, dict[str, Any]], str]  # and say what was done


# `Item.deals` says which of them each message allows.
DEALS = {
    "reply": Deal("Reply", "Reply", asking.ReplyForm, _reply),
    "refuse": Deal("Refuse the order", "Refuse it", asking.RefusalForm, _refuse),
    "done": Deal("Mark the order done", "Mark it done", asking.DealingForm, _mark_done),
    "drop": Deal("Drop the order", "Drop it", asking.DealingForm, _drop),
    "delay": Deal("The order takes time to arrive", "Save", asking.DelayForm, _delay),
    "put-back": Deal("Put it back to waiting", "Put it back", asking.DealingForm, _put_back),
    "send": Deal("Send the letter on", "Send on", asking.SendingForm, _send),
    "lose": Deal("Lose the letter", "Lose it", asking.DealingForm, _lose),
    "read": Deal("Let a third domain read it", "Let them read it", asking.ReadingForm, _let_read),
}


@locking
def deal(request: Request, campaign_id: int, pk: int, kind: str) -> HttpResponse:
    item = item_for(request, campaign_id, pk)
    if kind not in DEALS:
        raise Http404
    if kind not in item.deals:
        return too_late(request, item)
    title, submit, form_class, act = DEALS[kind]
    form = form_class(posted(request), item)
    context = about(request, item, title, submit=submit, can_close=kind == "reply" and item.is_open)
    if has_changed(request, item):
        return not_done(request, form, **context)

    def save() -> None:
        done = "done" in request.POST and item.is_open
        messages.success(request, act(item.message, form.cleaned_data | {"done": done}))

    return panel(request, form, save, template=_PANEL, **context)
