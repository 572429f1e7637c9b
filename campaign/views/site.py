"""Pages that belong to no campaign."""

from functools import cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from markdown_it import MarkdownIt
from markupsafe import Markup

from campaign.models import Referee


@login_not_required
def check_health(request: HttpRequest) -> HttpResponse:
    try:
        Referee.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@cache
def _rules_text() -> Markup:
    text = (settings.ASSETS / "docs" / "rules.md").read_text(encoding="utf-8")
    html = MarkdownIt("js-default").render(text)
    return Markup(html.replace("<strong>Ruling", '<strong class="ruling">Ruling'))


@login_not_required
def show_rules(request: HttpRequest) -> HttpResponse:
    return render(request, "rules.html", {"text": _rules_text()})
