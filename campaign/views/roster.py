"""Armies, domains, characters and the other things that a campaign keeps."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.forms import Form
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaign.access import Request, campaign_for, part_for
from campaign.cells import Cells
from campaign.forms.parts import PartForm
from campaign.forms.roster import FORMS
from campaign.ledger import charting, strength
from campaign.models import (
    Army,
    Campaign,
    Character,
    Column,
    Domain,
    GameSession,
    Place,
    Posting,
    Reminder,
    UnitType,
)
from campaign.models.roster import LED_AND_PLACED, STATUSES, Archivable
from campaign.pages import paged, panel, posted, searched, stay
from campaign.places.sides import Allies
from campaign.readers import Secrets
from campaign.roster import archiving, editing
from campaign.roster.purses import purses, runs_short
from campaign.roster.renames import Kind, Rename, renamed
from campaign.saving import locking, saved_before, spend_key

_NAMED: dict[str, Kind] = {
    "armies": "army",
    "domains": "domain",
    "characters": "character",
    "places": "place",
    "types": "type",
}


def _listed(request: Request, model: type[Model], campaign: Campaign, *search: str) -> QuerySet:
    rows = model._default_manager.filter(campaign=campaign, archived="archived" in request.GET)
    return searched(request, rows, "name", *search).order_by("name__natural", "pk")


def list_armies(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    armies = _listed(request, Army, campaign, "domain__name", "commander__name")
    page = paged(
        request,
        armies.select_related("domain", *LED_AND_PLACED).order_by(
            "domain__name__natural", "domain", "name__natural", "pk"
        ),
    )
    totals = strength.totals_by(campaign, "unit__army", [army.pk for army in page])
    cells = Cells(campaign).of_armies(list(page))
    context = {"campaign": campaign, "page": page, "totals": totals, "cells": cells}
    return render(request, "roster/armies.html", context)


def list_domains(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    page = paged(request, _listed(request, Domain, campaign))
    totals = strength.totals_by(
        campaign, "unit__army__domain", [domain.pk for domain in page], unit__army__archived=False
    )
    held = purses([domain.pk for domain in page if domain.purse])
    context = {"campaign": campaign, "page": page, "totals": totals, "purses": held}
    context["cells"] = Cells(campaign).of("domain", page)
    return render(request, "roster/domains.html", context)


def domain_page(domain: Domain) -> dict[str, Any]:
    """All but what its players know, which `battles.views.domains` adds."""
    armies = list(
        domain.armies.filter(archived=False)
        .select_related(*LED_AND_PLACED)
        .order_by("name__natural", "pk")
    )
    totals = strength.totals_by(domain.campaign, "unit__army", [army.pk for army in armies])
    allies = Domain.objects.filter(pk__in=Allies(domain.campaign_id).of(domain.pk), archived=False)
    in_all = strength.combined(totals.values())
    purse = purses([domain.pk])[domain.pk] if domain.purse else None
    places = list(domain.places.order_by("archived", "name__natural", "pk"))
    cells = Cells(domain.campaign)
    return {
        "campaign": domain.campaign,
        "cells": cells.totals(cells.totalled(army__in=armies))
        + cells.of("domain", [domain])[domain.pk],
        "army_cells": cells.of_armies(armies),
        "place_cells": cells.of("place", places),
        "purse": purse,
        "runs_short": runs_short(domain.campaign, purse) if purse else None,
        "domain": domain,
        "allies": list(allies.order_by("name__natural").values_list("name", flat=True)),
        "armies": armies,
        "totals": totals,
        "in_all": in_all,
        "places": places,
        "chart": charting.chart_of(domain, domain.colour),
    }


def list_characters(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    characters = _listed(request, Character, campaign, "army__name", "army__domain__name")
    if request.GET.get("status") in STATUSES:
        characters = characters.filter(status=request.GET["status"])
    page = paged(request, characters.select_related("army__domain", "captor"))
    context = {"campaign": campaign, "page": page, "statuses": STATUSES}
    return render(request, "roster/characters.html", context)


def list_places(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    page = paged(
        request, _listed(request, Place, campaign, "domain__name").select_related("domain"), 50
    )
    standing = Army.objects.filter(
        place__in=[place.pk for place in page], destination=None, archived=False
    )
    armies = defaultdict(list)
    for place, name in standing.order_by("name__natural", "pk").values_list("place", "name"):
        armies[place].append(name)
    cells = Cells(campaign).of("place", page)
    context = {"campaign": campaign, "page": page, "armies": armies, "cells": cells}
    return render(request, "roster/places.html", context)


def list_types(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    page = paged(request, _listed(request, UnitType, campaign, "other_names"), 50)
    cells = Cells(campaign)
    own = cells.of("type", page)
    context = {"campaign": campaign, "page": page, "cells": own, "headings": cells.headings(own)}
    return render(request, "roster/types.html", context)


def list_sessions(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    page = paged(request, searched(request, campaign.sessions.all(), "world_date", "note"))
    return render(request, "roster/sessions.html", {"campaign": campaign, "page": page})


def _form_for(kind: str) -> tuple[type[PartForm], Any]:
    if kind not in FORMS:
        raise Http404
    return FORMS[kind], FORMS[kind]._meta.model


def _page_of(kind: str, part: Any) -> str:
    if kind == "units" and part.army_id:
        return reverse("army", args=[part.campaign_id, part.army_id])
    if kind == "places" and part.domain_id:
        return reverse("domain", args=[part.campaign_id, part.domain_id])
    if kind == "cells":
        return str(part.get_absolute_url())
    listing = {"units": "armies", "reminders": "calendar", "commanders": "home"}.get(kind, kind)
    return reverse(listing, args=[part.campaign_id])


def _save(form: PartForm) -> Posting | None:
    part, data = form.instance, form.cleaned_data
    if not form.adding:
        return editing.edit(part, form.edited(), form.cells())
    if isinstance(part, Army):
        return editing.add_army(part, data["new_domain"], data["at"])
    return editing.add(part)


def _restored(part: Archivable) -> str:
    name = str(part)
    archiving.restore(part)
    return (
        f"{name} is back."
        if name == str(part)
        else f"{name} is back as {part}, since another has its name."
    )


def _may_show_more(request: Request, form: PartForm) -> str:
    """The box whose change might let players see more, though it does not say so itself."""
    if form.adding or "hidden" in form.changed_data or isinstance(form.instance, Column):
        return ""
    if "players" in form.fields and "archive" in request.POST:
        return "players"
    return next((box for box in ("domain", "army", "players") if box in form.changed_data), "")


def _edit(request: Request, kind: str, form: PartForm, title: str) -> HttpResponse:
    part = form.instance

    def save() -> Posting | None:
        secrets = Secrets(form.campaign.pk) if (box := _may_show_more(request, form)) else None
        if any(isinstance(cell, Fraction) for cell in form.cells().values()):
            spend_key(request, form)
        posting = _save(form)
        # The buttons are the form's own, so that what was typed in it is saved too.
        if isinstance(part, Reminder) and "delete" in request.POST and not part.done:
            editing.delete_reminder(part)
        if isinstance(part, Archivable) and not form.adding:
            said = _restored(part) if "restore" in request.POST else ""
            if "archive" in request.POST:
                doubt = form.archiving_warning()
                if doubt and not form.is_confirmed("name", doubt, "Archive it all the same"):
                    raise ValidationError({"name": doubt})
                archiving.archive(part)
                said = f"{part} is archived, and can be restored from the archived list."
            warning = secrets.given_away() if secrets else ""
            if warning and not form.is_confirmed(box, warning, "Let them see it"):
                raise ValidationError({box: warning})
            if said:
                messages.success(request, said)
        if outcome := form.outcome():
            messages.warning(request, outcome)
        if kind in _NAMED and not form.adding and form.initial["name"] != part.name:
            rename = Rename(_NAMED[kind], part.pk, form.initial["name"], part.name)
            back = (
                part.get_absolute_url() if kind in ("armies", "domains") else _page_of(kind, part)
            )
            renamed.send(form.campaign, request=request, renames=[rename], back=back)
        # After these, the edit is not the last thing that was done.
        return None if request.POST.keys() & {"archive", "restore"} else posting

    return panel(
        request,
        form,
        save,
        title=title,
        back=_page_of(kind, part),
        then=part.get_absolute_url if form.adding and kind == "armies" else None,
        template="roster/edit.html",
        campaign=form.campaign,
        kind=kind,
        archivable=isinstance(part, Archivable) and form.adds,
        was_archived=getattr(part, "archived", False),
    )


@locking
def add(request: Request, campaign_id: int, kind: str) -> HttpResponse:
    form_class, model = _form_for(kind)
    if not form_class.adds:
        raise Http404
    part = model(campaign=campaign_for(request, campaign_id))
    initial = {
        name: request.GET[name] for name in ("army", "domain", "part") if name in request.GET
    }
    form = form_class(posted(request), instance=part, initial=initial)
    return _edit(request, kind, form, f"New {form.noun}")


@locking
def edit(request: Request, campaign_id: int, kind: str, pk: int) -> HttpResponse:
    form_class, model = _form_for(kind)
    part = part_for(request, model, campaign_id, pk=pk)
    return _edit(request, kind, form_class(posted(request), instance=part), f"Edit {part}")


def delete_session(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    if address := saved_before(request):
        return stay(request, address)
    session = part_for(request, GameSession, campaign_id, pk=pk)
    return panel(
        request,
        Form(posted(request)),
        lambda: editing.delete_session(session),
        title=f"Delete {session}",
        submit="Delete it",
        back=reverse("sessions", args=[campaign_id]),
        template="roster/delete_session.html",
        campaign=session.campaign,
        session=session,
    )
