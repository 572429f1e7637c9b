"""The coin and the period that a sheet's wages are in, where it says."""

import re
from functools import lru_cache
from typing import NamedTuple

from campaign.amounts import priced, same_coin

_PERIODS = {
    **{each: each for each in ("day", "week", "fortnight", "month", "season", "year", "turn")},
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
    "annual": "year",
    "wk": "week",
    "mo": "month",
    "yr": "year",
}
_OTHER = re.compile(
    "wages?|upkeep|pay|each|ea|per|an?|in|for|one|the|whole|total|heads?|m[ae]n|units?|figures?"
    "|soldiers?|troops?"
)
_WORD = re.compile(r"[$£€]|[^\W\d_]+")
_PER = re.compile(rf"(?: ?/ ?| a | per | )({'|'.join(_PERIODS)})\.?$", re.IGNORECASE)


class Terms(NamedTuple):
    """Either is empty if it is not said."""

    coin: str = ""
    period: str = ""

    def or_else(self, other: "Terms") -> "Terms":
        return Terms(self.coin or other.coin, self.period or other.period)

    def are(self, other: "Terms") -> bool:
        return same_coin(self.coin, other.coin) and self.period.lower() == other.period.lower()

    def __str__(self) -> str:
        return f"{self.coin} a {self.period}"


@lru_cache(maxsize=256)
def terms_in(words: str) -> Terms:
    """Of a heading such as “Daily wage (sp)”."""
    found = [word for word in _WORD.findall(words[:100].lower()) if not _OTHER.fullmatch(word)]
    period = next((_PERIODS[word] for word in found if word in _PERIODS), "")
    return Terms(" ".join(word for word in found if word not in _PERIODS), period)


def wage_in(cell: str) -> tuple[str, Terms]:
    """The amount in a cell such as “3 sp a day”, and its terms."""
    per = _PER.search(cell)
    amount, coin = priced(cell[: per.start()] if per else cell)
    return amount, Terms(coin, _PERIODS.get(per[1].lower(), "") if per else "")
