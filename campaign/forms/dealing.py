"""The referee's forms for an order or a letter that is there already, and for a new letter."""

import re
from typing import Any

from django import forms
from django.http import QueryDict

from campaign.display.words import MAX_NAME, folded, listed, within
from campaign.forms import fields
from campaign.forms.confirming import ConfirmingForm
from campaign.hiding import knows
from campaign.messages.desk import Item
from campaign.models import Campaign, Domain
from campaign.models.messages import MAX_WORDS
from campaign.places.marches import MAX_MARCH
from campaign.readers import run_by_players


class WordsField(forms.CharField):
    def __init__(self, rows: int = 3, **options: Any) -> None:
        super().__init__(max_length=MAX_WORDS, widget=fields.text_box(rows), **options)

    def to_python(self, value: Any) -> str:
        """A browser counts a line's end as one character, and sends two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


def _days(label: str, least: int = 0, **options: Any) -> fields.WholeNumber:
    box = fields.WholeNumber(least, MAX_MARCH, label=label, **options)
    box.error_messages["required"] = "Say how many days it takes."
    return box


def _arrival(**options: Any) -> fields.WholeNumber:
    return _days("Arrives in days", help_text="From today. 0 is at once.", **options)


def _signature() -> forms.CharField:
    return forms.CharField(
        max_length=MAX_NAME, required=False, help_text="The name that its reader sees."
    )


def _readers(campaign: Campaign, label: str, *but: int | None) -> forms.ModelChoiceField:
    domains = run_by_players(campaign.pk).filter(archived=False).select_related("campaign")
    others = domains.exclude(pk__in=[pk for pk in but if pk])
    return forms.ModelChoiceField(others, label=label, empty_label=None)


class DealingForm(forms.Form):
    """With no boxes, it only asks."""

    def __init__(self, data: QueryDict | None, item: Item) -> None:
        super().__init__(data)
        self.message = item.message
        self.add_boxes()

    def add_boxes(self) -> None:
        pass


class ReplyForm(DealingForm):
    def add_boxes(self) -> None:
        said = "Its players read this." if self.message.by_players else "Only referees see it."
        self.fields["reply"] = WordsField(
            initial=self.message.reply, help_text=said, required=False
        )


class RefusalForm(ReplyForm):
    def add_boxes(self) -> None:
        super().add_boxes()
        self.fields["reply"].label = "Why"


class DelayForm(DealingForm):
    days = _days(
        "Reaches the army in days", 1, help_text="From today. Then it waits for you again."
    )


class SigningForm(ConfirmingForm):
    def check_signature(self, reader: Domain | None) -> None:
        """A letter's name can give away a domain that is kept from its reader."""
        signed = folded(self.cleaned_data.get("signed", ""))
        if not (signed and reader and reader.run_by_players):
            return
        secret = Domain.objects.filter(campaign=reader.campaign_id).exclude(hidden=False)
        named = [
            within(each.name)
            for each in secret.exclude(pk=reader.pk).order_by("pk")
            if not knows(reader.key, each.hidden)
            and re.search(
                rf"(?<![a-z]){re.escape(folded(each.name).removeprefix('the '))}(?![a-z])", signed
            )
        ]
        if named:
            warning = (
                f"The players of {within(reader.name)} do not know of {listed(named)}, and this "
                "name would tell them. Change it, or send it as it is."
            )
            self.confirm("signed", warning, "Send it with this name")


class SendingForm(SigningForm, DealingForm):
    days = _arrival()
    signed = _signature()

    def add_boxes(self) -> None:
        letter = self.message
        self.initial["signed"] = letter.signed
        if letter.arrives is not None:
            self.initial["days"] = max(0, letter.arrives - letter.campaign.today)
        if not letter.by_players:
            self.fields["words"] = WordsField(5, initial=letter.words)

    def clean(self) -> dict[str, Any]:
        letter = self.message
        if letter.state != "sent" or self.cleaned_data.get("signed") != letter.signed:
            self.check_signature(letter.reader)
        return {"words": letter.words} | self.cleaned_data


class ReadingForm(SigningForm, DealingForm):
    def add_boxes(self) -> None:
        letter = self.message
        self.fields["reader"] = _readers(
            letter.campaign, "Read by", letter.sender_id, letter.reader_id
        )
        self.fields["days"] = _arrival()
        self.fields["signed"] = _signature()
        self.initial["signed"] = letter.signed
        if letter.state != "lost":
            self.fields["lost"] = forms.BooleanField(
                label=f"They keep it, so it never reaches {within(str(letter.reader))}",
                required=False,
            )

    def clean(self) -> dict[str, Any]:
        self.check_signature(self.cleaned_data.get("reader"))
        return self.cleaned_data


class NewLetterForm(SigningForm, forms.Form):
    def __init__(self, data: QueryDict | None, campaign: Campaign, asked: QueryDict) -> None:
        super().__init__(
            data, initial={"reader": asked.get("to"), "signed": asked.get("as", "")[:MAX_NAME]}
        )
        self.fields["reader"] = _readers(campaign, "To")
        self.fields["words"] = WordsField(5, label="Letter")
        self.fields["words"].widget.attrs["autofocus"] = "to" in asked
        self.fields["signed"] = _signature()
        self.fields["days"] = _arrival(required=False)

    def clean(self) -> dict[str, Any]:
        self.check_signature(self.cleaned_data.get("reader"))
        return self.cleaned_data
