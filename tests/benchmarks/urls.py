from django.http import HttpResponse
from django.urls import path

from campaign.models import Campaign
from campaign.project.urls import urlpatterns as product


def bare(request, pk):
    """The yardstick: logged in, through the same middleware, reading one row."""
    return HttpResponse(Campaign.objects.get(pk=pk).name)


urlpatterns = [path("bare/<int:pk>/", bare), *product]
