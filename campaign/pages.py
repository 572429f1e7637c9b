"""What many views share: panels that open in place, long lists, and downloads."""

import re
from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from campaign.access import Request
from campaign.forms.fields import with_choices
from campaign.models import Posting
from campaign.offers import offer_to_reverse
from campaign.project.network import chosen_host
from campaign.saving import submitted

PAGE_SIZE = 25


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def go(request: Request, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def stay(request: Request, url: str) -> HttpResponse:
    """Show the change on the page where it was made, or at `url` without JavaScript."""
    return HttpResponseClientRefresh() if request.htmx else redirect(url)


def panel(
    request: Request,
    form: BaseForm,
    save: Callable[[], object],
    *,
    title: str,
    back: str,
    submit: str = "Save",
    then: Callable[[], str] | None = None,
    template: str = "panel.html",
    **context: Any,
) -> HttpResponse:
    """A small form: a fragment for htmx, and a page of its own otherwise.

    If `save` returns a posting, the referee is offered to take it back.
    """

    def save_and_go() -> str:
        done = save()
        if isinstance(done, Posting) and not done.battle:
            here = request.htmx.current_url_abs_path if request.htmx and not then else None
            offer_to_reverse(request, "Saved.", done, here or back)
        return then() if then else back

    if address := submitted(request, form, save_and_go):
        return go(request, address) if then else stay(request, address)
    context |= {"form": with_choices(form), "title": title, "back": back, "submit": submit}
    return render(request, template, context)


def search_text(request: HttpRequest, box: str = "q") -> str:
    return request.GET.get(box, "").replace("\0", "").strip()[:100]


def searched(request: HttpRequest, rows: QuerySet[Any], *fields: str) -> QuerySet[Any]:
    text = search_text(request)
    if not text:
        return rows
    return rows.filter(reduce(or_, (Q(**{f"{name}__folded__contains": text}) for name in fields)))


def paged(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page:
    page = Paginator(rows, size).get_page(request.GET.get("page"))
    page.object_list = list(page.object_list)
    return page


def with_query(request: HttpRequest, **changes: object) -> str:
    query = request.GET.copy()
    for name in ("page", "seen"):
        query.pop(name, None)
    for name, value in changes.items():
        query[name] = str(value)
    return "?" + query.urlencode()


def download(content: bytes | str, content_type: str, name: str, extension: str) -> HttpResponse:
    response = HttpResponse(content, content_type=content_type)
    filename = f"{slugify(name)[:80] or 'marchwarden'}.{extension}"
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def outside_address(request: HttpRequest) -> str | None:
    """Where other people's devices reach this site, or None if they cannot."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    came_by = request.get_host().lower()
    host = re.sub(r":\d+$", "", came_by)
    port = came_by.removeprefix(host) or ":80"
    chosen = chosen_host()
    if not chosen and host not in settings.LOCAL_HOSTS:
        return f"{request.scheme}://{request.get_host()}"
    best = chosen or next(iter(settings.LAN_HOSTS), None)
    return f"http://{best}{port}" if best else None


def shared_url(request: HttpRequest, path: str) -> str:
    address = outside_address(request)
    return address + path if address else request.build_absolute_uri(path)
