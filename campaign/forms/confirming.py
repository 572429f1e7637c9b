"""What a referee may overrule, once told of it."""

from hashlib import sha256
from typing import NamedTuple, cast

from django import forms
from django.http import QueryDict


class Confirmation(NamedTuple):
    label: str
    token: str  # of the warning, so that a tick agrees to those words and no others
    ticked: bool


class ConfirmingForm(forms.BaseForm):
    confirmations: dict[str, Confirmation] = {}  # by the box that each is drawn under

    def confirm(self, box: str, warning: str, label: str) -> None:
        """Call it from `clean`. The form is refused with the warning until its tick is sent."""
        if not self.is_confirmed(box, warning, label):
            self.add_error(box, warning)

    def is_confirmed(self, box: str, warning: str, label: str) -> bool:
        """Either way, the form is drawn with the tick from now on."""
        token = sha256(warning.encode()).hexdigest()[:12]
        ticked = token in cast(QueryDict, self.data).getlist("confirmed")
        self.confirmations = self.confirmations | {box: Confirmation(label, token, ticked)}
        return ticked
