"""Orders for an army, and sums for a purse."""

from django.http import HttpResponse
from django.urls import reverse

from campaign.access import Request, part_for
from campaign.forms.marches import MarchForm, PaymentForm
from campaign.models import Army, Domain, Posting
from campaign.models.roster import LED_AND_PLACED
from campaign.pages import panel, posted
from campaign.places import marches
from campaign.roster import purses
from campaign.saving import locking

_ORDERS = {"halt": marches.halt, "on": marches.march_on, "back": marches.turn_back}


@locking
def march(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    army = part_for(request, Army, campaign_id, *LED_AND_PLACED, pk=pk)
    data, order = posted(request), _ORDERS.get(request.POST.get("order", ""))
    if data and "road" in data:
        # This button says it all, whatever was left in the boxes.
        data = data.copy()
        data["to"], data["days"] = request.POST["road"], ""
    initial = {"to": request.GET.get("to", "")[:100]}
    form = MarchForm(data, army, has_goal=order is None, initial=initial)

    def save() -> Posting:
        given = form.cleaned_data
        if order:
            return order(army, given["reason"])
        return marches.march(army, given["to"], given["days"], given["reason"])

    return panel(
        request,
        form,
        save,
        title=f"{army}: march",
        submit="March",
        back=reverse("home", args=[campaign_id]),
        template="roster/march.html",
        campaign=army.campaign,
    )


def pay(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    domain = part_for(request, Domain, campaign_id, pk=pk)
    form = PaymentForm(posted(request), domain)

    def save() -> Posting:
        data = form.cleaned_data
        amount = data["amount"] if data["direction"] == "in" else -data["amount"]
        return purses.pay(domain, amount, data["other"], data["reason"])

    back = domain.get_absolute_url()
    return panel(
        request,
        form,
        save,
        title=f"The purse of {domain}",
        submit="Post it",
        back=back,
        campaign=domain.campaign,
    )
