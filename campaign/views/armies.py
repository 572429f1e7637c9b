"""An army's page, which is a grid of its units."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.access import Request, part_for
from campaign.cells import Cells
from campaign.display.words import counted, listed
from campaign.forms.grid import GridForm, rows_on_a_page
from campaign.forms.roster import CopyForm
from campaign.ledger import charting, strength
from campaign.models import Army, Posting, Unit
from campaign.models.roster import IN_ORDER, LED_AND_PLACED
from campaign.offers import offer_to_reverse
from campaign.pages import paged, panel, posted
from campaign.reading.rows import NO, YES
from campaign.roster import archiving, grid
from campaign.roster.musters import falls_on
from campaign.roster.renames import announce_renames
from campaign.roster.revising import unit_rows
from campaign.saving import locking, spend_key, submitted


@locking
def show_army(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    army = part_for(request, Army, campaign_id, "domain", *LED_AND_PLACED, pk=pk)
    units = unit_rows(army=army)
    types = strength.types_of(campaign_id)
    cells = Cells(army.campaign)
    own_columns = cells.fields("unit")
    page = paged(request, [u for u in units if not u.archived], rows_on_a_page(len(own_columns)))
    form = GridForm(posted(request), army, page, types, own_columns)

    def save() -> str:
        spend_key(request, form)
        posting = grid.revise(army, form.revision())
        if form.named:
            named = listed(dict.fromkeys(form.named))
            messages.info(request, f"{named}. The words are kept as the unit’s name.")
        back = request.get_full_path()
        offer_to_reverse(request, "Saved.", posting, back)
        announce_renames(posting, request, back)
        return back

    if address := submitted(request, form, save):
        return redirect(address)
    totals = strength.Totals()
    for unit in units:
        totals.add(types[unit.type], unit.heads, unit.wounded, unit.fields["wage"])
    listed_apart = army.campaign.day is not None or any(unit.archived for unit in units)
    apart = _archived_or_leaving(army) if listed_apart else []
    others = Army.objects.filter(campaign=campaign_id, archived=False).exclude(pk=pk)
    context = {
        "campaign": army.campaign,
        "army": army,
        "form": form,
        "columns": form.columns,
        "yes": YES,
        "no": NO,
        "page": page,
        "archived": [unit for unit in apart if unit.archived and unit.joins is None],
        "to_come": [
            (unit, falls_on(army.campaign, unit.joins if unit.archived else unit.leaves))
            for unit in apart
            if not army.archived and (not unit.archived or unit.joins is not None)
        ],
        "totals": totals,
        "own_totals": cells.totals(cells.totalled(army=army)),
        "cells": cells.of("army", [army])[army.pk],
        "others": list(others.order_by("name__natural").values_list("pk", "name")),
        "characters": list(army.characters.filter(archived=False).order_by("name__natural")),
        "chart": charting.chart_of(army, army.domain.colour),
    }
    return render(request, "roster/army.html", context)


def _archived_or_leaving(army: Army) -> list[Unit]:
    units = army.units.exclude(archived=False, leaves=None)
    return list(units.select_related("type", "merged_into__type").order_by(*IN_ORDER))


@locking
def copy_army(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    army = part_for(request, Army, campaign_id, "domain", pk=pk)
    form, copies = CopyForm(posted(request), army), list[Army]()

    def save() -> Posting:
        copies.append(grid.copy_army(army, form.instance.name, form.instance.domain))
        return army.campaign.postings.latest("pk")

    return panel(
        request,
        form,
        save,
        title=f"Copy {army}",
        submit="Copy it",
        back=army.get_absolute_url(),
        then=lambda: copies[0].get_absolute_url(),
        campaign=army.campaign,
    )


@require_POST
@locking
def restore_unit(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    unit = part_for(request, Unit, campaign_id, "army", "type", pk=pk)
    try:
        with transaction.atomic():
            archiving.restore(unit)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect(unit.army)
    heads = strength.unit_count(unit).heads
    back = f"{unit} is back, with {counted(heads, 'fit head')}."
    empty = f"{unit} is back on the list, but has no fit heads. Its History says where they went."
    messages.success(request, back if heads else empty)
    return redirect(unit.army)
