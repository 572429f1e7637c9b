"""Orders and news on a domain's link: one box to write in, above one list."""

import re
from contextlib import suppress
from functools import partial

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac
from django.utils.html import escape
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from battles.chronicle.sightings import age
from battles.forms.player_messages import MessageForm, boxes_of, choices_of
from battles.secrecy import messages
from battles.views.limiting import Rate
from battles.views.live import Content, drawn, live_page, whole_page
from battles.views.previews import ground_for
from battles.views.war_room import domain_of, map_of
from campaign.access import is_preview, link_or_preview
from campaign.messages import writing
from campaign.models import Domain, PlayerLink
from campaign.pages import paged

WRITES = Rate("writes", most=30, within=60)
_DEALT_WITH = "That is no longer waiting for the referee, so it cannot be changed."


def _writer(link: PlayerLink) -> Domain:
    domain = domain_of(link)
    if not writing.may_write(domain):
        raise Http404
    return domain


def _key(sent: QueryDict, name: str) -> str:
    """What cannot be a message's key becomes one that is nobody's."""
    key = sent.get(name, "")
    return key if re.fullmatch(r"[\w-]{0,16}", key, re.ASCII) else "-"


def _box(request: HttpRequest, link: PlayerLink, form: MessageForm, **context: object) -> str:
    # The form's key moves on with each thing that they write, and with nothing else.
    latest = writing.written_by(domain_of(link)).order_by("pk").values_list("key", flat=True).last()
    usual = {"form": form, "latest": latest, "previewing": is_preview(link.token)}
    return drawn(request, link, "writing", **usual, **context)


def _fresh_box(request: HttpRequest, link: PlayerLink, names: messages.Nameable) -> str:
    key = _key(request.GET, "change")
    message = messages.to_change(domain_of(link), key) if key else None
    form = MessageForm(None, names, initial=boxes_of(message) if message else {})
    notice = _DEALT_WITH if key and not message else ""
    return _box(request, link, form, change=key if message else "", notice=notice)


def _above(request: HttpRequest, link: PlayerLink, box: str, refusal: str = "") -> str:
    return drawn(request, link, "above_messages", box=box, refusal=refusal)


def _content(request: HttpRequest, link: PlayerLink, box: str = "", refusal: str = "") -> Content:
    domain, campaign, picture = _writer(link), link.campaign, ground_for(link)
    names = messages.nameable_by(domain, has_map=picture is not None)
    page = paged(request, messages.messages_of(domain), 30)
    html = drawn(
        request,
        link,
        "messages",
        page=page,
        messages=messages.redact_messages(domain, list(page)),
        age=partial(age, today=campaign.day),
        today=campaign.today,
        date=campaign.calendar.write(campaign.day),
        ready=domain.ready_on == campaign.today,
        choices=choices_of(names),
        places=list(names.places),
        map=picture and map_of(link, picture),
    )
    return Content(
        "Orders and news",
        html,
        above=lambda: _above(request, link, box or _fresh_box(request, link, names), refusal),
    )


_show = live_page(_content)


@login_not_required
@csrf_exempt  # the link itself is the secret, and no cookie stands for it
@require_http_methods(["GET", "HEAD", "POST"])
def orders(request: HttpRequest, token: str) -> HttpResponse:
    if request.method != "POST":
        return _show(request, token)
    link = link_or_preview(request, token)
    _writer(link)
    status, barred = 409, ""
    if is_preview(token):
        barred = "This is only a preview, which cannot write for them."
    elif WRITES.exceeded_by(token):
        status, barred = 429, "That is too many at once. Wait a minute, and try again."
    act = _press if {"withdraw", "ready"} & request.POST.keys() else _send
    return act(request, link, barred, status)


def _press(request: HttpRequest, link: PlayerLink, refusal: str, status: int) -> HttpResponse:
    """Withdraw and Ready, which leave the box as it is."""
    domain, sent = domain_of(link), request.POST
    try:
        if refusal:
            raise ValidationError(refusal)
        if "withdraw" in sent:
            writing.withdraw(domain, _key(sent, "withdraw"))
        else:
            writing.set_ready(domain, _day(sent["ready"]))
    except ValidationError as error:
        refusal = " ".join(error.messages)
    if "HX-Request" in request.headers:
        status = status if refusal else 200
        return HttpResponse(escape(refusal), status=status, headers={"HX-Trigger": "wake"})
    if not refusal:
        return redirect(request.path)
    return whole_page(request, link, _content(request, link, refusal=refusal), status)


def _day(sent: object) -> int | None:
    with suppress(ValueError):
        return int(str(sent))
    return None


def _send(request: HttpRequest, link: PlayerLink, barred: str, status: int) -> HttpResponse:
    domain, sent, change = domain_of(link), request.POST, _key(request.POST, "change")
    form = MessageForm(sent, messages.nameable_by(domain, has_map=ground_for(link) is not None))
    in_place = "HX-Request" in request.headers
    if barred:
        form.add_error(None, barred)
    try:
        if form.is_valid():
            if change:
                writing.change(domain, change, form.draft)
            else:
                writing.write(domain, form.draft, _new_key(link, sent.get("once", ""), form))
            return (HttpResponseClientRedirect if in_place else redirect)(request.path)
    except writing.DealtWith:
        change = ""
        form.add_error(None, f"{_DEALT_WITH} You can send these words as a new one.")
    except ValidationError as error:
        form.add_error(None, error)
    box = _box(request, link, form, change=change)
    if in_place:
        return HttpResponse(box, status=status)
    return whole_page(request, link, _content(request, link, box), status)


def _new_key(link: PlayerLink, once: str, form: MessageForm) -> str:
    """The same form gives the same key, and no form can give a key of its choosing."""
    request = repr((link.token, once, sorted(form.cleaned_data.items())))
    return salted_hmac("a player's message", request, algorithm="sha256").hexdigest()[:16]
