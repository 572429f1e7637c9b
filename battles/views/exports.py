"""A battle, a recap or the whole war, to copy or download."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from markupsafe import Markup

from battles.chronicle import war
from battles.chronicle.posts import battle_post, recap_post
from battles.exports import html, png
from battles.exports.blogs import lasting_name
from battles.exports.formats import FORMATS, Document
from battles.exports.outline import photos_in, with_grounds_at
from battles.exports.post import Post
from battles.forms.exports import ExportForm
from battles.models import Battle
from battles.publishing.links import links_in, lost_a_link, without_links
from battles.publishing.zips import (
    POST_ZIPS,
    WAR_ZIPS,
    post_zip,
    war_zip,
    whole_war,
)
from battles.replay.record import Record
from battles.secrecy.domains import redact_descriptions
from battles.secrecy.recaps import redact_recaps
from battles.secrecy.redaction import redact
from battles.secrecy.scenes import with_map, with_night_map
from battles.views.access import battle_view
from battles.views.players import feed_of
from campaign.access import Request, campaign_for, part_for
from campaign.downloads import send
from campaign.models import Campaign, GameSession
from campaign.packing import Packing
from campaign.pages import download
from campaign.pictures.streams import stream
from campaign.places.map import ROLE


def _options(request: Request, campaign: int, rehearsal: bool = False) -> ExportForm:
    chosen = request.GET.copy()
    chosen.setdefault("format", "markdown")
    form = ExportForm(chosen, campaign, rehearsal)
    if not form.is_valid():
        raise Http404
    return form


def _file_name(name: str, form: ExportForm) -> str:
    """It says whose it is, unless it is fit for everyone."""
    if form.audience.referee:
        return f"{name[:66]} referees copy"
    domain = form.cleaned_data["domain"]
    return f"{name[:54]} for {domain.name[:20]}" if domain else name


def _zip(
    request: Request,
    campaign: Campaign,
    kinds: dict[str, str],
    name: str,
    form: ExportForm,
    pack: Callable[[str], Packing],
) -> HttpResponseBase:
    kind = request.GET["zip"]
    if kind not in kinds:
        raise Http404
    file = stream(campaign, pack(kind))
    return send(file, "application/zip", _file_name(f"{name} {kind}", form), "zip")


def _respond(
    request: Request, form: ExportForm, campaign: Campaign, document: Document, **context: Any
) -> HttpResponseBase:
    options = form.cleaned_data
    chosen = FORMATS[options["format"]]
    document = document._replace(front_matter=options["front_matter"])
    if "download" in request.GET:
        name = _file_name(chosen.file_name(document), form)
        file = stream(campaign, chosen.packed(document))
        return send(file, f"{chosen.media_type}; charset=utf-8", name, chosen.extension)
    preview = ""
    if chosen.preview:
        at = f"{campaign.get_absolute_url()}pictures/"
        shown = photos_in(document.blocks) if chosen.preview.charts else []
        # This page may load no picture from elsewhere.
        flavour = chosen.preview._replace(images=False)
        blocks = with_grounds_at(document.blocks, at) if flavour.charts else document.blocks
        preview = Markup(html.write(blocks, flavour, {p: f"{at}{p.key}/" for p in shown}))
    if not (options["no_map"] or campaign.pictures.filter(role=ROLE).exists()):
        del form.fields["no_map"]
    context |= {
        "campaign": campaign,
        "form": form,
        "link_removed": lost_a_link(document.blocks),
        "preview": preview,
        "pieces": chosen.write(document) if chosen.copied_as else [],
        "copied_as": chosen.copied_as,
    }
    return render(request, "battles/export.html", context)


def _export_post(
    request: Request, form: ExportForm, campaign: Campaign, post: Post, **context: Any
) -> HttpResponseBase:
    name = lasting_name(post, campaign.pk)
    if "zip" in request.GET:
        return _zip(
            request, campaign, POST_ZIPS, name, form, lambda kind: post_zip(campaign, kind, post)
        )
    document = Document(name, post.title, post.date, post.blocks)
    return _respond(request, form, campaign, document, post=post, zips=POST_ZIPS, **context)


def _battle_post(battle: Battle, form: ExportForm) -> Post:
    options = form.cleaned_data
    seen = redact(Record(battle), form.audience)
    if not options["no_map"]:
        seen = with_map(seen, battle.campaign, form.audience)
    return battle_post(without_links(seen), dice=not options["no_dice"])


def _recap_post(session: GameSession, form: ExportForm) -> Post:
    seen = next(redact_recaps(session.campaign, [session], form.audience))
    if not form.cleaned_data["no_map"]:
        seen = with_night_map(seen, session.campaign, form.audience)
    return recap_post(without_links(seen))


def _picture(post: Post, name: str, form: ExportForm) -> HttpResponse:
    picture = png.picture(post, name)
    if picture is None:
        raise Http404
    name = _file_name(f"{post.title} {name}", form)
    return download(picture, "image/png", name, "png")


@battle_view
def export_battle(request: Request, battle: Battle) -> HttpResponseBase:
    form = _options(request, battle.campaign_id, battle.rehearsal)
    post = _battle_post(battle, form)
    at, untold = battle.get_absolute_url(), not battle.is_known_to(form.audience.reader)
    return _export_post(
        request, form, battle.campaign, post, battle=battle, pictures_at=at, untold=untold
    )


@battle_view
def download_picture(request: Request, battle: Battle, name: str) -> HttpResponse:
    form = _options(request, battle.campaign_id, battle.rehearsal)
    return _picture(_battle_post(battle, form), name, form)


def export_recap(request: Request, campaign_id: int, number: int) -> HttpResponseBase:
    session = part_for(request, GameSession, campaign_id, number=number)
    form = _options(request, campaign_id)
    post = _recap_post(session, form)
    at = reverse("recap", args=[campaign_id, number])
    context = {"battle": None, "pictures_at": at, "untold": not session.shared}
    return _export_post(request, form, session.campaign, post, **context)


def download_recap_picture(
    request: Request, campaign_id: int, number: int, name: str
) -> HttpResponse:
    session = part_for(request, GameSession, campaign_id, number=number)
    form = _options(request, campaign_id)
    return _picture(_recap_post(session, form), name, form)


def export_chronicle(request: Request, campaign_id: int) -> HttpResponseBase:
    campaign = campaign_for(request, campaign_id)
    form = _options(request, campaign_id)
    audience, dice = form.audience, not form.cleaned_data["no_dice"]
    maps = not form.cleaned_data["no_map"]
    if "zip" in request.GET:
        return _zip(
            request,
            campaign,
            WAR_ZIPS,
            campaign.name[:50],
            form,
            lambda kind: war_zip(campaign, kind, audience, dice, maps),
        )
    document = Document(
        f"chronicle-c{campaign.pk}",
        without_links(campaign.name),
        None,
        list(war.outline(whole_war(campaign, audience, maps), dice)),
    )
    context = {
        "zips": WAR_ZIPS,
        "link_described": bool(links_in(redact_descriptions(campaign, audience.reader))),
    }
    return _respond(request, form, campaign, document, battle=None, post=None, **context)


def download_feed(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = _options(request, campaign_id)
    form.cleaned_data["referee"] = False  # there is no such feed
    xml, name = feed_of(campaign, form.cleaned_data["domain"]), _file_name(campaign.name, form)
    return download(xml, "application/atom+xml; charset=utf-8", name, "xml")
