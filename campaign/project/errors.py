"""Which page answers a request that failed. For htmx, requests.js shows the same page's words."""

import logging
import sys
from typing import Any

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist, RequestDataTooBig, TooManyFieldsSent
from django.db import DatabaseError, IntegrityError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from campaign.access import Request, campaigns_of
from campaign.models import Campaign
from campaign.pictures.cleaning import MAX_BYTES
from campaign.project.failures import is_damage, is_disk_full

logger = logging.getLogger(__name__)


def _page(template: str, status: int, **context: Any) -> HttpResponse:
    return HttpResponse(render_to_string(template, context), status=status)


def _campaign_id(request: HttpRequest) -> int | None:
    return request.resolver_match.kwargs.get("campaign_id") if request.resolver_match else None


def too_large() -> HttpResponse:
    return _page(
        "errors/too_large.html",
        413,
        file_bytes=settings.MAX_CAMPAIGN_BYTES,
        picture_bytes=MAX_BYTES,
        form_bytes=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    )


def disk_full() -> HttpResponse:
    return _page("errors/disk_full.html", 507)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return too_large()
    if isinstance(exception, TooManyFieldsSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        return _page("errors/too_many_fields.html", 413, most=most)
    # Django calls a login that could not be saved a bad request.
    return disk_full() if is_disk_full(exception) else _page("400.html", 400)


def not_found(request: Request, exception: Exception) -> HttpResponse:
    pk = _campaign_id(request)
    # The same whether or not the campaign exists.
    if pk is not None and not campaigns_of(request).filter(pk=pk).exists():
        return _page("errors/not_a_referee.html", 404)
    return _page("404.html", 404)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_disk_full(error):
        return disk_full()
    return _page("errors/damaged.html" if is_damage(error) else "500.html", 500)


class Vanished(MiddlewareMixin):
    """Answers a view that was let in, and then found that what it had loaded was gone."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        # Django raises a bare DatabaseError of its own on saving some fields of a deleted row.
        unsaved = type(error) is DatabaseError and not error.__cause__
        if not (unsaved or isinstance(error, ObjectDoesNotExist | IntegrityError)):
            return None
        pk = _campaign_id(request)
        if pk is not None and not Campaign.objects.filter(pk=pk).exists():
            return _page("errors/deleted.html", 410)
        # A bug would look the same, so leave a trace.
        logger.warning("%s met a change made at the same moment: %r", request.path, error)
        return _page("errors/vanished.html", 409)
