from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase

from battles.models import Battle
from battles.play.steps import Stale
from campaign.access import Request, part_for
from campaign.pages import go

Reply = TypeVar("Reply", bound=HttpResponseBase)
MOVED_ON = "The battle had moved on, so that changed nothing. This is how it stands now."


def battle_view(view: Callable[..., Reply]) -> Callable[..., Reply | HttpResponse]:
    """Hands a view its battle, if the referee may have it, and answers for a stale form."""

    @wraps(view)
    def load(request: Request, campaign_id: int, slug: str, **more: Any) -> Reply | HttpResponse:
        battle = part_for(request, Battle, campaign_id, "session", "site__domain", slug=slug)
        try:
            # A form with a key is a whole form, which keeps what was typed and says so itself.
            moved_on = request.POST.get("revision", str(battle.revision)) != str(battle.revision)
            if moved_on and "once" not in request.POST:
                raise Stale
            return view(request, battle, **more)
        except Stale:
            messages.warning(request, MOVED_ON)
            return go(request, battle.get_absolute_url())

    return load


def revision_of(request: Request, battle: Battle) -> int:
    """The revision that a form was made for, which `battle_view` has found to be the present."""
    if "revision" not in request.POST:
        raise Stale
    return battle.revision
