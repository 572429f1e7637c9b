"""A battle or the whole chronicle, to copy or download."""

from datetime import date
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from markupsafe import Markup

from battles.access import battle_view
from battles.chronicle import sessions
from battles.chronicle.posts import battle_post, recap_post
from battles.exports import html, png
from battles.exports.formats import FORMATS, Document
from battles.exports.outline import Block, chronicle_outline
from battles.exports.post import Post
from battles.forms.exports import ExportForm
from battles.models import Battle
from battles.play.record import Record
from battles.secrecy.audience import REFEREE, WHOLE_TABLE
from battles.secrecy.recaps import redact_recaps
from battles.secrecy.redaction import redact, redact_each
from battles.views.players import feed_of
from campaign.access import Request, campaign_for, part_for
from campaign.models import GameSession
from campaign.pages import download


def _options(request: Request) -> tuple[ExportForm, dict[str, Any]]:
    chosen = request.GET.copy()
    chosen.setdefault("format", "markdown")
    form = ExportForm(chosen)
    if not form.is_valid():
        raise Http404
    return form, form.cleaned_data


def _file_name(name: str, for_referees: bool) -> str:
    return f"{name[:60]} referees copy" if for_referees else name


def _respond(
    request: Request, form: ExportForm, blocks: list[Block], title: str, when: date, **context: Any
) -> HttpResponse:
    options = form.cleaned_data
    chosen, document = (
        FORMATS[options["format"]],
        Document(title, when, blocks, options["front_matter"]),
    )
    pieces = chosen.write(document)
    if "download" in request.GET:
        name = _file_name(chosen.file_name(document), options["referee"])
        return download(
            "\n\n\n".join(pieces), f"{chosen.media_type}; charset=utf-8", name, chosen.extension
        )
    context["preview"] = Markup(html.write(blocks, chosen.preview)) if chosen.preview else ""
    context |= {"form": form, "pieces": pieces, "copied_as": chosen.copied_as}
    return render(request, "battles/export.html", context)


def _battle_post(battle: Battle, options: dict[str, Any]) -> Post:
    options["referee"] |= battle.rehearsal  # players never get one
    seen = redact(Record(battle), REFEREE if options["referee"] else WHOLE_TABLE)
    return battle_post(seen, dice=not options["no_dice"])


def _recap_post(session: GameSession, options: dict[str, Any]) -> Post:
    audience = REFEREE if options["referee"] else WHOLE_TABLE
    return recap_post(next(redact_recaps(session.campaign, [session], audience)))


def _picture(post: Post, name: str) -> HttpResponse:
    picture = png.picture(post, name)
    if picture is None:
        raise Http404
    name = _file_name(f"{post.title} {name}", post.for_referees)
    return download(picture, "image/png", name, "png")


@battle_view
def export_battle(request: Request, battle: Battle) -> HttpResponse:
    form, options = _options(request)
    post = _battle_post(battle, options)
    context = {"campaign": battle.campaign, "battle": battle, "post": post}
    context["pictures_at"] = battle.get_absolute_url()
    return _respond(request, form, post.blocks, post.title, post.date, **context)


@battle_view
def download_picture(request: Request, battle: Battle, name: str) -> HttpResponse:
    return _picture(_battle_post(battle, _options(request)[1]), name)


def export_recap(request: Request, campaign_id: int, number: int) -> HttpResponse:
    session = part_for(request, GameSession, campaign_id, number=number)
    form, options = _options(request)
    post = _recap_post(session, options)
    context: dict[str, Any] = {"campaign": session.campaign, "battle": None, "post": post}
    context["pictures_at"] = reverse("recap", args=[campaign_id, number])
    return _respond(request, form, post.blocks, post.title, post.date, **context)


def download_recap_card(request: Request, campaign_id: int, number: int) -> HttpResponse:
    session = part_for(request, GameSession, campaign_id, number=number)
    return _picture(_recap_post(session, _options(request)[1]), "card")


def export_chronicle(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form, options = _options(request)
    battles = Battle.objects.filter(campaign=campaign).select_related("session").latest_first()
    chosen, audience = (
        (battles.real(), REFEREE) if options["referee"] else (battles.for_players(), WHOLE_TABLE)
    )
    reports = sessions.reports(redact_each(list(chosen)[::-1], audience))
    blocks = list(
        chronicle_outline(campaign.name, campaign.description, reports, not options["no_dice"])
    )
    return _respond(
        request,
        form,
        blocks,
        campaign.name,
        timezone.localdate(),
        campaign=campaign,
        battle=None,
        post=None,
    )


def download_feed(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    return download(
        feed_of(campaign, None), "application/atom+xml; charset=utf-8", campaign.name, "xml"
    )
