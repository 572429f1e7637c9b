"""The share page: players' links, made, replaced and revoked."""

from io import BytesIO

import segno
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign import links
from campaign.access import Request, campaign_for, part_for
from campaign.forms.fields import in_campaign, with_choices
from campaign.models import Campaign, Domain, PlayerLink
from campaign.pages import outside_address, paged, posted, saved, shared_url


class LinkForm(forms.Form):
    domain: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="For", required=False, empty_label="The whole table"
    )

    def offer(self, campaign: Campaign) -> "LinkForm":
        self.fields["domain"].queryset = in_campaign(Domain, campaign).filter(hidden=False)  # type: ignore[attr-defined]
        return self


def show_links(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = LinkForm(posted(request)).offer(campaign)

    if saved(form, lambda: links.make(campaign, form.cleaned_data["domain"])):
        return redirect("share", campaign_id)
    page = paged(request, campaign.links.select_related("domain").order_by("pk"))
    context = {
        "campaign": campaign,
        "form": with_choices(form),
        "page": page,
        "addresses": {link.pk: shared_url(request, link.get_absolute_url()) for link in page},
        "reachable": bool(outside_address(request)),
    }
    return render(request, "battles/links.html", context)


def show_code(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    link = part_for(request, PlayerLink, campaign_id, pk=pk)
    code = segno.make_qr(shared_url(request, link.get_absolute_url()), error="m")
    code.save(drawn := BytesIO(), kind="svg", scale=6, light="#fff")
    return HttpResponse(drawn.getvalue(), "image/svg+xml")


@require_POST
def change_link(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    link = part_for(request, PlayerLink, campaign_id, "domain", pk=pk)
    if "replace" in request.POST:
        links.replace(link)
        messages.success(request, f"{link} is replaced. The old address no longer works.")
    else:
        links.revoke(link)
        messages.success(request, f"{link} is revoked.")
    return redirect("share", campaign_id)
