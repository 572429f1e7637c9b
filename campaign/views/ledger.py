"""Histories, captives, and the changes made between battles."""

import re
from collections import defaultdict
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaign.access import Request, campaign_for, part_for
from campaign.display.words import natural
from campaign.forms.changes import (
    CaptiveForm,
    UnitChangeForm,
    unit_changes,
)
from campaign.forms.time import PostingDayForm
from campaign.ledger import charting, headings, history, strength
from campaign.ledger.engagements import why_not_move
from campaign.ledger.records import Subject
from campaign.models import Army, Campaign, Captives, Character, Domain, Posting, Unit
from campaign.pages import paged, panel, posted, search_text, searched
from campaign.readers import has_rivals
from campaign.roster import changes, editing, grid, musters
from campaign.saving import locking


def _history(
    request: Request, campaign: Campaign, subject: Subject | None, **context: Any
) -> HttpResponse:
    contents, word = headings.Contents(campaign, subject), request.GET.get("kind", "")
    postings = contents.under(word) if word in headings.HEADINGS else contents.postings
    if text := search_text(request):
        postings = postings.filter(history.naming(text, campaign))
    if whole := re.fullmatch("[0-9]{1,18}", request.GET.get("change", "")):
        postings = postings.filter(pk=whole[0])
    page = paged(request, history.latest_first(postings), 20)
    told = history.told_in_history(list(page), subject, contents.words)
    context |= {"campaign": campaign, "subject": subject, "page": page, "kinds": contents.filters()}
    context |= {"changes": told, "whole": bool(whole)}
    if subject:
        context["chart"] = charting.chart_of(subject, context["colour"])
    return render(request, "roster/history.html", context)


def campaign_history(request: Request, campaign_id: int) -> HttpResponse:
    return _history(request, campaign_for(request, campaign_id), None)


def unit_history(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    unit = part_for(request, Unit, campaign_id, "type", "army__domain", pk=pk)
    colour, now = unit.army.domain.colour, strength.unit_count(unit)
    return _history(request, unit.campaign, unit, colour=colour, parent=unit.army, now=now)


def army_history(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    army = part_for(request, Army, campaign_id, "domain", pk=pk)
    return _history(request, army.campaign, army, colour=army.domain.colour, parent=army)


def domain_history(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    domain = part_for(request, Domain, campaign_id, pk=pk)
    return _history(request, domain.campaign, domain, colour=domain.colour, parent=domain)


def _change(form: UnitChangeForm) -> Posting:
    unit, data, reason = form.unit, form.cleaned_data, form.cleaned_data["reason"]
    match form.kind:
        case "split":
            return changes.split(unit, data["heads"], data["name"], reason)
        case "merge":
            return changes.merge(unit, Unit.objects.get(pk=data["into"]), reason)
        case "dismiss" if data["day"] is not None:
            return musters.give_notice(unit, data["day"], reason)
        case "dismiss":
            return grid.dismiss(unit, data["heads"], data.get("pay", False), reason)
    return changes.transfer(unit, data["army"], data["heads"], reason)


@locking
def change_unit(request: Request, campaign_id: int, pk: int, kind: str) -> HttpResponse:
    unit = part_for(request, Unit, campaign_id, "type", "army__domain", pk=pk)
    if kind not in (kinds := unit_changes(unit.campaign)):
        raise Http404
    verb, form_class = kinds[kind]
    form = form_class(posted(request), unit, kind)
    return panel(
        request,
        form,
        lambda: _change(form),
        title=f"{unit}: {verb.lower()}",
        submit=verb,
        back=unit.army.get_absolute_url(),
        template="roster/change.html",
        campaign=unit.campaign,
        kinds=kinds,
        rivals=has_rivals(campaign_id),
        why_not="" if kind == "dismiss" else why_not_move(campaign_id, [unit.pk]),
    )


@locking
def change_day(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    # A battle's postings have the battle's day, and time that passed is its own date.
    posting = part_for(request, Posting, campaign_id, pk=pk, battle="", passages=None)
    form = PostingDayForm(posted(request), posting)
    return panel(
        request,
        form,
        lambda: editing.change_day(posting, form.cleaned_data["day"]),
        title="The day of this change",
        back=reverse("history", args=[campaign_id]),
        campaign=posting.campaign,
    )


def list_captives(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    named = Character.objects.filter(campaign=campaign, status="captive", archived=False)
    bands = strength.captives_held(campaign).select_related("captor", "unit__army__domain")
    everyone = [
        *searched(request, named, "name", "captor__name")
        .select_related("captor", "army__domain")
        .order_by("name__natural", "pk"),
        *searched(request, bands, "type", "captor__name", "unit__name").order_by("pk"),
    ]
    page = paged(request, sorted(everyone, key=lambda held: natural(str(held.captor or ""))), 50)
    by_captor = defaultdict(list)
    for held in page:
        by_captor[held.captor].append(held)
    context = {"campaign": campaign, "page": page, "by_captor": by_captor}
    return render(request, "roster/captives.html", context)


def _free(request: Request, held: Captives | Character) -> HttpResponse:
    form = CaptiveForm(posted(request), held)
    back = reverse("captives", args=[held.campaign_id])

    def free() -> Posting:
        data = form.cleaned_data
        terms = data["reason"], data.get("ransom"), data.get("payer")
        if isinstance(held, Character):
            return changes.free_character(held, data["kind"], *terms)
        return changes.free_captives(held, data["kind"], data["heads"], data["home"], *terms)

    return panel(
        request,
        form,
        free,
        title=str(held),
        back=back,
        campaign=held.campaign,
    )


@locking
def free_captives(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    return _free(request, part_for(request, Captives, campaign_id, pk=pk))


@locking
def free_character(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    return _free(request, part_for(request, Character, campaign_id, pk=pk))
