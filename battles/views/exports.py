"""A battle or the whole chronicle, to copy or download."""

from datetime import date
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from markupsafe import Markup

from battles.access import battle_view
from battles.chronicle import sessions
from battles.exports import html, png
from battles.exports.formats import FORMATS, Document
from battles.exports.outline import Block, battle_outline, chronicle_outline
from battles.forms.exports import ExportForm
from battles.models import Battle
from battles.play.record import Record
from battles.reports.build import report
from battles.reports.parts import Report
from battles.secrecy.audience import REFEREE, WHOLE_TABLE
from battles.secrecy.redaction import redact, redact_each
from battles.views.players import feed_of
from campaign.access import Request, campaign_for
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


def _report(battle: Battle, options: dict[str, Any]) -> Report:
    options["referee"] |= battle.rehearsal  # players never get one
    return report(redact(Record(battle), REFEREE if options["referee"] else WHOLE_TABLE))


@battle_view
def export_battle(request: Request, battle: Battle) -> HttpResponse:
    form, options = _options(request)
    told = _report(battle, options)
    blocks = list(battle_outline(told, dice=not options["no_dice"]))
    context = {"campaign": battle.campaign, "battle": battle, "report": told}
    return _respond(request, form, blocks, told.title, told.date, **context)


@battle_view
def download_picture(request: Request, battle: Battle, name: str) -> HttpResponse:
    told = _report(battle, _options(request)[1])
    picture = png.picture(told, name)
    if picture is None:
        raise Http404
    return download(
        picture, "image/png", _file_name(f"{told.title} {name}", told.for_referees), "png"
    )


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
        request, form, blocks, campaign.name, timezone.localdate(), campaign=campaign, battle=None
    )


def download_feed(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    return download(
        feed_of(campaign, None), "application/atom+xml; charset=utf-8", campaign.name, "xml"
    )
