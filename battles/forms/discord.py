"""A channel's address, and the choice of where to post."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from battles.discord.channels import channels_of
from battles.secrecy.audience import players_domains
from battles.values.webhooks import Webhook, read_address
from campaign import known
from campaign.forms.fields import in_campaign
from campaign.models import Campaign, Domain


class ChannelForm(forms.Form):
    domain: forms.ModelChoiceField = forms.ModelChoiceField(
        None,
        label="Read by",
        required=False,
        empty_label="The whole table",
        help_text="A domain’s channel gets what its link shows, so keep other players out of it.",
    )
    # A password box is never drawn with its contents, nor kept as a draft.
    address = forms.CharField(
        label="Webhook address",
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="In Discord: Edit Channel, Integrations, Webhooks, New Webhook, "
        "Copy Webhook URL. It works like a password, so it is never shown again.",
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        theirs = in_campaign(Domain, campaign).filter(pk__in=players_domains(campaign.pk))
        self.fields["domain"].queryset = theirs.filter(known.TO_ITSELF)  # type: ignore[attr-defined]

    def clean_address(self) -> Webhook:
        if webhook := read_address(self.cleaned_data["address"]):
            return webhook
        raise ValidationError(
            "That is not a Discord webhook’s address, which starts with "
            "https://discord.com/api/webhooks/. Copy it again, and paste it here."
        )


class PostForm(forms.Form):
    channel: forms.ModelChoiceField = forms.ModelChoiceField(None)
    despite = forms.IntegerField(required=False)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        self.fields["channel"].queryset = channels_of(campaign)  # type: ignore[attr-defined]
