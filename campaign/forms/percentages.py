"""A number of heads that is typed as a share of some, such as 10%."""

from fractions import Fraction
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from campaign.amounts import WholeNumber, amount_in


class Percentage(NamedTuple):
    share: Fraction

    def of(self, heads: int) -> int:
        """To the nearest head, and a half upwards."""
        return int(heads * self.share + Fraction(1, 2))


def percentage(typed: str) -> Percentage | None:
    """None, unless it ends in a per cent sign."""
    if not (text := typed.strip()).endswith("%"):
        return None
    if (amount := amount_in(text[:-1])) is None or amount > 1000:
        raise ValidationError("Type a percentage up to 1,000%, such as 10% or 2.5%.")
    return Percentage(amount / 100)


class LossBox(WholeNumber):
    """Its form makes heads of a percentage. To lose −5% is to lose 5%."""

    def clean(self, value: Any) -> Any:
        unsigned = str(value or "").strip().removeprefix("-").removeprefix("−")
        return percentage(unsigned) or super().clean(value)
