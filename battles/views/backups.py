"""Downloading a campaign, and restoring one."""

from datetime import date

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from battles.backup.restore import MAX_BACKUP_BYTES, restore
from battles.backup.write import write
from campaign.access import Request, campaign_for
from campaign.pages import download, posted
from campaign.saving import saved


class RestoreForm(forms.Form):
    file = forms.FileField(label="Campaign file", widget=forms.FileInput({"accept": ".json"}))


def download_campaign(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    return download(write(campaign), "application/json", f"{campaign.name} {date.today()}", "json")


def restore_campaign(request: Request) -> HttpResponse:
    form, restored = RestoreForm(posted(request), request.FILES or None), []

    def save() -> None:
        restored.append(restore(form.cleaned_data["file"].read(MAX_BACKUP_BYTES + 1), request.user))

    if saved(form, save):
        messages.success(request, "Restored as a new campaign. Players need new links: see Share.")
        return redirect(restored[0])
    return render(request, "campaigns/restore.html", {"form": form})
