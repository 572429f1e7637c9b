from django.urls import include, path

urlpatterns = [path("", include("battles.urls")), path("", include("campaign.urls"))]
