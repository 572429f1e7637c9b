"""The share page: players' links, made, replaced and revoked."""

from collections.abc import Callable
from io import BytesIO

import segno
from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from battles.discord.channels import channels_of
from battles.views import phones
from campaign import known, links
from campaign.access import Request, campaign_for, part_for
from campaign.forms.fields import in_campaign, with_choices
from campaign.models import Campaign, Domain, PlayerLink, RetiredLink
from campaign.pages import outside_address, paged, posted, shared_url
from campaign.project import network
from campaign.readers import run_by_players
from campaign.saving import locking, submitted


class LinkForm(forms.Form):
    domain: forms.ModelChoiceField = forms.ModelChoiceField(
        None,
        label="For",
        required=False,
        empty_label="The whole table",
        help_text="A domain that gets a link is the players’ from then on. While they run no "
        "other, the whole table has its exact figures too.",
    )

    def offer(self, campaign: Campaign) -> "LinkForm":
        self.fields["domain"].queryset = in_campaign(Domain, campaign).filter(known.TO_ITSELF)  # type: ignore[attr-defined]
        return self


class AddressForm(forms.Form):
    address = forms.ChoiceField(
        label="Address in links and QR codes",
        required=False,
        help_text="This computer is on several networks. If a link will not open, try another.",
        error_messages={"invalid_choice": "This computer no longer has that address."},
    )

    def offer(self) -> "AddressForm":
        hosts = [(host, f"{host} ({adapter})") for host, adapter in settings.LAN_HOSTS.items()]
        self.fields["address"].choices = [("", "Choose for me"), *hosts]  # type: ignore[attr-defined]
        self.initial["address"] = network.chosen_host()
        return self


def show_links(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    if "phones" in request.POST:
        phones.turn(request)
        return redirect(request.path)
    switch = phones.shown(request)
    choosing = "address" in request.POST
    form = LinkForm(None if choosing else posted(request)).offer(campaign)
    address_form = AddressForm(request.POST if choosing else None).offer()
    several = len(settings.LAN_HOSTS) > 1 and not settings.PUBLIC_URL

    def save() -> str:
        links.make(campaign, form.cleaned_data["domain"])
        return request.path

    def choose() -> str:
        network.choose_host(address_form.cleaned_data["address"])
        messages.success(request, f"Links and QR codes now begin with {shared_url(request, '/')}")
        return request.path

    if address := submitted(request, form, save) or submitted(request, address_form, choose):
        return redirect(address)
    page = paged(request, campaign.links.select_related("domain").order_by("pk"))
    context = {
        "campaign": campaign,
        "form": with_choices(form),
        "address_form": address_form if several or choosing else None,
        "page": page,
        "retired": list(campaign.retired_links.select_related("domain").order_by("-pk")[:10]),
        "addresses": {link.pk: shared_url(request, link.get_absolute_url()) for link in page},
        "viewers": list(run_by_players(campaign.pk)),
        "channels": list(channels_of(campaign)),
        "phones": switch,
        "reachable": bool(outside_address(request)),
    }
    return render(request, "battles/links.html", context)


def show_code(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    link = part_for(request, PlayerLink, campaign_id, pk=pk)
    code = segno.make_qr(shared_url(request, reverse("player_table", args=[link.token])), error="m")
    code.save(drawn := BytesIO(), kind="svg", scale=6, light="#fff")
    return HttpResponse(drawn.getvalue(), "image/svg+xml")


def _changed(request: Request, campaign_id: int, change: Callable[[], str]) -> HttpResponse:
    back = reverse("share", args=[campaign_id])

    def save() -> str:
        messages.success(request, change())
        return back

    submitted(request, forms.Form(request.POST), save)
    return redirect(back)


@require_POST
@locking
def change_link(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    def change() -> str:
        link = part_for(request, PlayerLink, campaign_id, "domain", pk=pk)
        if "replace" in request.POST:
            links.replace(link)
            return f"{link} is replaced. The old address no longer works, unless you bring it back."
        links.revoke(link)
        return f"{link} is revoked. You can bring it back below."

    return _changed(request, campaign_id, change)


@require_POST
@locking
def bring_back_link(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    def change() -> str:
        old = part_for(request, RetiredLink, campaign_id, "domain", pk=pk)
        links.bring_back(old)
        return f"{old} has its old address again."

    return _changed(request, campaign_id, change)
