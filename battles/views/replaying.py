"""The referee's map, stepped through by day, or by session in a campaign with no dates."""

from collections.abc import Collection
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect, render

from battles.forms.replaying import PastDayForm
from campaign.access import Request, campaign_for
from campaign.places.map import Fought, drawn, referees_ground
from campaign.places.replay import Moment, Replay


class Steps(NamedTuple):
    unit: str  # day or session
    first: int
    last: int
    events: Collection[int]
    now: int

    @property
    def earlier_event(self) -> int:
        return max([self.first, *(each for each in self.events if each < self.now)])

    @property
    def later_event(self) -> int:
        return min([self.last, *(each for each in self.events if each > self.now)])


def _steps(request: Request, unit: str, first: int, last: int, events: Collection[int]) -> Steps:
    """An address may outlive its day, if time is taken back. With none, it is the latest event."""
    steps = Steps(unit, first, last, events, last)
    try:
        return steps._replace(now=min(max(int(request.GET.get(unit, "")), first), last))
    except ValueError:
        return steps._replace(now=steps.earlier_event)


def replay_the_war(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    if (ground := referees_ground(campaign)) is None:
        return redirect("map", campaign_id)
    replay, battles, form = Replay(campaign), campaign.battles.real(), None
    if replay.first_day < campaign.today:
        form = PastDayForm(request.GET if "on" in request.GET else None, campaign, replay.first_day)
        if form.is_valid():
            return redirect(f"{request.path}?day={form.cleaned_data['on']}")
        dated = battles.values_list("day", flat=True).distinct()
        days = replay.eventful_days().union(day for day in dated if day is not None)
        steps = _steps(request, "day", replay.first_day, campaign.today, days)
        moment, battles = Moment(steps.now), battles.filter(day=steps.now)
    elif numbers := [each.session or 0 for each in replay.sessions()]:
        steps = _steps(request, "session", numbers[0], numbers[-1], numbers)
        moment, battles = Moment(campaign.day, steps.now), battles.filter(session__number=steps.now)
    else:
        return redirect("map", campaign_id)
    fought = [
        Fought(each.point, str(each), each.url("report" if each.status == "posted" else "battle"))
        for each in reversed(battles.for_lists())
    ]
    context = {
        "campaign": campaign,
        "form": form,
        "steps": steps,
        "map": drawn(replay.scene(moment, fought), ground),
        "battles": fought,
        "news": replay.news(moment),
    }
    return render(request, "map/replay.html", context)
