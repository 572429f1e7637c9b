"""How often wages are paid, as one choice."""

from typing import NamedTuple

from campaign.models import Campaign

COUNTED, KEPT = "days", "kept"


class Period(NamedTuple):
    """The campaign's columns of the same names."""

    period: str
    period_days: int | None = None
    paid_yearly: bool = False


def named(week: int) -> dict[str, Period]:
    days = {"day": 1, "week": week, "tenday": 10, "fortnight": 14, "month": None, "season": 90}
    return {word: Period(word, n) for word, n in days.items()} | {
        "year": Period("year", None, True)
    }


def of_days(days: int) -> Period:
    return Period("day" if days == 1 else f"period of {days:,} days", days)


def present(campaign: Campaign) -> Period:
    return Period(campaign.period, campaign.period_days, campaign.paid_yearly)


def chosen(campaign: Campaign) -> str:
    now = present(campaign)
    if now in named(len(campaign.calendar.weekdays) or 7).values():
        return now.period
    return COUNTED if now.period_days and now == of_days(now.period_days) else KEPT


def choices(campaign: Campaign) -> dict[str, str]:
    offered = {word: word.capitalize() for word in named(7)}
    offered |= {"season": "Season of 90 days", COUNTED: "So many days"}
    if chosen(campaign) == KEPT:  # in the referee's own word, from when it was typed
        how = f"every {campaign.period_days:,} days" if campaign.period_days else "monthly"
        offered[KEPT] = f"“{campaign.period}”, paid {how}"
    return offered
