"""Sums for a purse."""

from django.http import HttpResponse

from campaign.access import Request, part_for
from campaign.forms.purses import PaymentForm
from campaign.models import Domain, Posting
from campaign.pages import panel, posted
from campaign.roster import purses


def pay(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    domain = part_for(request, Domain, campaign_id, pk=pk)
    form = PaymentForm(posted(request), domain)

    def save() -> Posting:
        data = form.cleaned_data
        amount = data["amount"] if data["direction"] == "in" else -data["amount"]
        return purses.pay(domain, amount, data["other"], data["reason"], data.get("told", ""))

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
