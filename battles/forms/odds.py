"""The public odds page's two sides."""

from fractions import Fraction
from math import ceil

from django.core.exceptions import ValidationError

from battles.forms.setup import SidesForm
from battles.forms.side import SideForm
from campaign.amounts import typed_amount
from campaign.reading import Line
from rules.values import MAX_HEADS

MAX_PUBLIC_LIST, MAX_PUBLIC_UNITS = 2000, 30


class PublicSideForm(SideForm):
    """Anyone can send this, so it is kept small. A bare number is the whole side's value."""

    def read(self, text: str) -> list[Line]:
        try:
            total = typed_amount(text, 1, MAX_HEADS)
        except ValidationError:
            lines = super().read(text[: MAX_PUBLIC_LIST + 1])
            if len(text) <= MAX_PUBLIC_LIST and len(lines) <= MAX_PUBLIC_UNITS:
                return lines
            self.problems = [
                f"List at most {MAX_PUBLIC_UNITS} units here, or type the side’s value."
            ]
            return []
        heads = ceil(total)
        return [Line(heads, "points", value=total / heads, worth=Fraction(1))]


class OddsForm(SidesForm):
    side_form = PublicSideForm
