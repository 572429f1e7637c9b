from django.urls import include, path

urlpatterns = [path("", include("battles.urls")), path("", include("campaign.urls"))]

handler400 = "campaign.project.errors.bad_request"
handler404 = "campaign.project.errors.not_found"
handler500 = "campaign.project.errors.server_error"
