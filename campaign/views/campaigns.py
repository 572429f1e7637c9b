"""A referee's campaigns, their settings, and who else runs them."""

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import house_rules, referees, rule_sets
from campaign.access import (
    Request,
    campaign_for,
    campaigns_of,
    is_owner,
    keeps_backups,
    owned_campaign_for,
)
from campaign.forms.campaigns import (
    CampaignForm,
    DeleteCampaignForm,
    HouseRulesForm,
    TableForm,
)
from campaign.forms.rule_sets import NewCampaignForm, RuleSetsForm
from campaign.models import Referee
from campaign.pages import outside_address, panel, posted, shared_url
from campaign.project import daily
from campaign.roster import editing
from campaign.roster.unit_types import ORDINARY_SOLDIER
from campaign.saving import locking, saved, submitted


def list_campaigns(request: Request) -> HttpResponse:
    if "sample" in request.POST:
        return _add_sample(request)
    form, from_sheet = NewCampaignForm(posted(request)), "sheet" in request.GET

    def found() -> str:
        campaign = referees.found_campaign(request.user, form.instance)
        return reverse("import" if from_sheet else "home", args=[campaign.pk])

    if address := submitted(request, form, found):
        return redirect(address)
    campaigns = list(campaigns_of(request).order_by("-pk"))
    context = {"campaigns": campaigns, "form": form, "from_sheet": from_sheet}
    context["keeps_backups"] = keeps_backups(request)
    return render(request, "campaigns/list.html", context)


def _add_sample(request: Request) -> HttpResponse:
    def add() -> str:
        referees.sample_wanted.send(Referee, referee=request.user)
        return str(campaigns_of(request).latest("pk").get_absolute_url())

    return redirect(submitted(request, Form(request.POST), add) or "campaigns")


def show_settings(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    owner, other = is_owner(request, campaign), rule_sets.OTHER in campaign.systems
    invitations = referees.open_invitations().filter(campaign=campaign) if owner else []
    context = {
        "campaign": campaign,
        "owner": owner,
        "backups": daily.todays if keeps_backups(request) else None,
        "names": rule_sets.NAMES,
        "columns": rule_sets.strength_columns(campaign) if other else {},
        "explained": house_rules.EXPLAINED,
        "members": list(campaign.memberships.select_related("referee").order_by("pk")),
        "invitations": [
            (i, shared_url(request, reverse("join", args=[i.token]))) for i in invitations
        ],
        "reachable": bool(outside_address(request)),
    }
    return render(request, "campaigns/settings.html", context)


@locking
def edit_table(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = TableForm(posted(request), instance=campaign)
    return panel(
        request,
        form,
        lambda: editing.edit_campaign(campaign, form.fields),
        title="At the table",
        back=reverse("share", args=[campaign_id]),
        campaign=campaign,
    )


@locking
def edit_settings(request: Request, campaign_id: int, rules: bool = False) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = (HouseRulesForm if rules else CampaignForm)(posted(request), instance=campaign)
    return panel(
        request,
        form,
        lambda: editing.edit_campaign(campaign, form.fields),
        title="House rules" if rules else "The campaign",
        back=reverse("settings", args=[campaign_id]),
        campaign=campaign,
    )


@locking
def edit_rule_sets(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    had = {field: rule_sets.uses(campaign, field) for field in ORDINARY_SOLDIER}
    form = RuleSetsForm(posted(request), campaign)

    def save() -> None:
        editing.edit_campaign(campaign, form.fields)
        woken = any(rule_sets.uses(campaign, field) and not was for field, was in had.items())
        if woken and not referees.stock_types(campaign):
            messages.warning(
                request,
                "Check Unit types. Any that were added while these rules were put away count as "
                "ordinary soldiers in them.",
            )

    return panel(
        request,
        form,
        save,
        title="Rules",
        back=reverse("settings", args=[campaign_id]),
        template="campaigns/rule_sets.html",
        campaign=campaign,
    )


def delete_campaign(request: Request, campaign_id: int) -> HttpResponse:
    campaign = owned_campaign_for(request, campaign_id)
    form = DeleteCampaignForm(posted(request), campaign)
    if saved(form, lambda: referees.delete_campaign(campaign)):
        messages.success(request, f"{campaign} is deleted.")
        return redirect("campaigns")
    return render(request, "campaigns/delete.html", {"campaign": campaign, "form": form})


@require_POST
def invite(request: Request, campaign_id: int) -> HttpResponse:
    campaign = owned_campaign_for(request, campaign_id)
    back = reverse("settings", args=[campaign_id]) + "#referees"

    def save() -> str:
        referees.invite(campaign)
        return back

    submitted(request, Form(request.POST), save)
    return redirect(back)


@require_POST
def withdraw_invitation(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    owned_campaign_for(request, campaign_id).invitations.filter(pk=pk).delete()
    return redirect(reverse("settings", args=[campaign_id]) + "#referees")


@require_POST
def remove_referee(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    owned_campaign_for(request, campaign_id).memberships.filter(pk=pk, owner=False).delete()
    messages.success(request, "Removed. They may still know the players’ links: see Share.")
    return redirect("settings", campaign_id)
