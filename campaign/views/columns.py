"""The list of a campaign's own columns. They are added and set in the usual panels."""

from django.http import HttpResponse
from django.shortcuts import render

from campaign.access import Request, campaign_for
from campaign.fields.own import MAX_COLUMNS
from campaign.models import Column
from campaign.models.columns import OWNERS


def list_columns(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    columns = list(Column.objects.filter(campaign=campaign).order_by("pk"))
    context = {
        "campaign": campaign,
        "in_use": {each.key: each for each in columns if not each.archived},
        "archived": [each for each in columns if each.archived],
        "owners": OWNERS,
        "most": MAX_COLUMNS,
    }
    return render(request, "roster/columns.html", context)
