"""The backups of the whole site, which are the first referee's."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.http import HttpResponse
from django.shortcuts import redirect, render

from battles.backup import going_back
from campaign.access import Request, keeps_backups
from campaign.display.words import counted
from campaign.project import copies, daily
from campaign.project.templating import moment


def backups(request: Request) -> HttpResponse:
    if not keeps_backups(request):
        if request.method == "POST":
            raise PermissionDenied
        return render(request, "backups/not_here.html", {"copied": connection.vendor == "sqlite"})
    if name := request.GET.get("copy"):
        if copy := next((c for c in copies.listed() if c.path.name == name), None):
            return _go_back(request, copy)
        messages.error(request, "That backup is no longer there. Choose another.")
        return redirect("backups")
    if request.method == "POST":
        daily.todays.see_to(at_once=True)
        return redirect("backups")
    context = {"copies": copies.listed(), "failure": daily.todays.failure, "kept": copies}
    return render(request, "backups/list.html", context)


def _go_back(request: Request, copy: copies.Copy) -> HttpResponse:
    try:
        if request.method != "POST":
            return render(request, "backups/go_back.html", _compared(request, copy))
        put_aside = going_back.go_back(copy, request.POST.get("seen", ""))
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("backups")
    if daily.todays.failure:  # the damage may have gone with what was replaced
        daily.todays.see_to(at_once=True)
    messages.success(
        request, f"Everything is as it was on {moment(copy.made)}. To undo that, see Backups."
    )
    if put_aside:
        messages.warning(
            request,
            f"{counted(put_aside, 'players’ link')} came back switched off. Share can bring "
            f"{'it' if put_aside == 1 else 'them'} back.",
        )
    return redirect("campaigns")


def _compared(request: Request, copy: copies.Copy) -> dict[str, Any]:
    now, then = going_back.campaigns_held(request.user), going_back.campaigns_in(copy, request.user)
    both = then | now
    return {
        "copy": copy,
        "seen": going_back.last_replaced(),
        "own": [(held.name, then.get(pk), now.get(pk)) for pk, held in both.items() if held.own],
        "others": sum(not held.own for held in both.values()),
    }
