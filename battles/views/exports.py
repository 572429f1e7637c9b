"""A battle or the whole chronicle, to copy or download."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from markupsafe import Markup

from battles.access import battle_view
from battles.exports import feed, html, png
from battles.exports.formats import export
from battles.exports.outline import Block, battle_outline, chronicle_outline
from battles.forms.exports import ExportForm
from battles.models import Battle
from battles.record import Record, records
from battles.reports.build import report
from battles.reports.parts import Report
from battles.reports.sight import PLAYERS, REFEREE
from campaign.access import Request, campaign_for
from campaign.models import Campaign
from campaign.pages import download

_PREVIEWS = {
    "markdown": html.PLAIN,
    "html": html.PLAIN,
    "rich": html.RICH_TEXT,
    "file": html.ILLUSTRATED,
}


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
    written = export(blocks, title, when, options)
    if "download" in request.GET:
        name = _file_name(f"{when} {title}", options["referee"])
        return download(
            written.whole(), f"{written.content_type}; charset=utf-8", name, written.extension
        )
    # The page's own policy allows no style attributes, so the preview does without them.
    flavour = _PREVIEWS.get(options["format"])
    context["preview"] = Markup(html.write(blocks, flavour)) if flavour else ""
    return render(request, "battles/export.html", context | {"form": form, "export": written})


def _report(battle: Battle, options: dict[str, Any]) -> Report:
    options["referee"] |= battle.rehearsal  # players never get one
    return report(Record(battle), REFEREE if options["referee"] else PLAYERS)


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


def _chronicle(campaign: Campaign, for_referees: bool) -> Iterator[tuple[str, Report]]:
    battles = Battle.objects.filter(campaign=campaign).select_related("session")
    chosen = battles.real() if for_referees else battles.for_players()
    for record in records(list(chosen.latest_first())[::-1]):
        yield str(record.battle.session or ""), report(record, REFEREE if for_referees else PLAYERS)


def export_chronicle(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form, options = _options(request)
    reports = _chronicle(campaign, options["referee"])
    blocks = list(
        chronicle_outline(campaign.name, campaign.description, reports, not options["no_dice"])
    )
    return _respond(
        request, form, blocks, campaign.name, date.today(), campaign=campaign, battle=None
    )


def download_feed(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    return download(
        feed.write(campaign), "application/atom+xml; charset=utf-8", campaign.name, "xml"
    )
