"""A domain's money."""

from django import forms
from django.http import QueryDict

from campaign.amounts import MAX_MONEY, AmountInput
from campaign.forms import fields
from campaign.models import Domain
from campaign.models.ledger import MAX_REASON


class PaymentForm(forms.Form):
    direction = forms.ChoiceField(
        label="It is",
        choices={"in": "Paid in", "out": "Paid out"},
        initial="in",
        widget=forms.RadioSelect,
    )
    amount = AmountInput(0, MAX_MONEY)
    other: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="From or to another purse", required=False, empty_label="No"
    )
    reason = fields.reason()

    def __init__(self, data: QueryDict | None, domain: Domain) -> None:
        super().__init__(data)
        coin = domain.campaign.coin
        self.fields["amount"] = AmountInput(0, MAX_MONEY, coin, label=f"Amount, in {coin}")
        others = (
            fields.in_campaign(Domain, domain.campaign).filter(purse=True).exclude(pk=domain.pk)
        )
        self.fields["other"].queryset = others  # type: ignore[attr-defined]
        if domain.run_by_players:
            self.fields["told"] = forms.CharField(
                label="A reason that its players may read",
                max_length=MAX_REASON,
                required=False,
                help_text="It stands beside the sum in their History. No other domain sees it.",
            )
