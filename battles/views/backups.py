"""Downloading a campaign, and restoring one."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from battles.backup.restore import Checked, check, insert
from battles.backup.write import streamed
from campaign.access import Request, campaign_for
from campaign.downloads import send
from campaign.forms.fields import bytes_of
from campaign.forms.uploads import file_box
from campaign.pages import go, posted
from campaign.pictures.cleaning import ONE_AT_A_TIME
from campaign.saving import submitted


class RestoreForm(forms.Form):
    file = forms.FileField(
        label="Campaign file",
        widget=file_box(
            ".json",
            settings.MAX_CAMPAIGN_BYTES,
            f"A campaign file is at most {settings.MAX_CAMPAIGN_BYTES >> 20} MB.",
        ),
    )

    def clean_file(self) -> Checked:
        # Validation comes before the transaction, so others can go on writing meanwhile.
        with ONE_AT_A_TIME:
            return check(bytes_of(self.cleaned_data["file"], settings.MAX_CAMPAIGN_BYTES))


def download_campaign(request: Request, campaign_id: int) -> HttpResponseBase:
    campaign = campaign_for(request, campaign_id)
    try:
        file = streamed(campaign)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("settings", campaign_id)
    return send(file, "application/json", f"{campaign.name} {timezone.localdate()}", "json")


def restore_campaign(request: Request) -> HttpResponse:
    form = RestoreForm(posted(request), request.FILES or None)

    def save() -> str:
        campaign = insert(form.cleaned_data["file"], request.user)
        messages.success(request, "Restored as a new campaign. Players need new links: see Share.")
        return campaign.get_absolute_url()

    if address := submitted(request, form, save):
        return go(request, address)
    return render(request, "campaigns/restore.html", {"form": form})
