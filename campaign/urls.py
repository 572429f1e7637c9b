from django.contrib.auth.views import LogoutView
from django.urls import include, path

from campaign.views import accounts, campaigns, ledger, roster, rosters_in_out, site

in_campaign = [
    path("armies/", roster.list_armies, name="armies"),
    path("armies/<int:pk>/", roster.show_army, name="army"),
    path("domains/", roster.list_domains, name="domains"),
    path("domains/<int:pk>/", roster.show_domain, name="domain"),
    path("characters/", roster.list_characters, name="characters"),
    path("types/", roster.list_types, name="types"),
    path("sessions/", roster.list_sessions, name="sessions"),
    path("add/<slug:kind>/", roster.add, name="add"),
    path("edit/<slug:kind>/<int:pk>/", roster.edit, name="edit"),
    path("sessions/<int:pk>/delete/", roster.delete_session, name="delete_session"),
    path("history/", ledger.campaign_history, name="history"),
    path("history/<int:pk>/take-back/", ledger.take_back, name="take_back_posting"),
    path("armies/<int:pk>/history/", ledger.army_history, name="army_history"),
    path("domains/<int:pk>/history/", ledger.domain_history, name="domain_history"),
    path("units/<int:pk>/", ledger.unit_history, name="unit_history"),
    path("units/<int:pk>/<slug:kind>/", ledger.change_unit, name="change_unit"),
    path("captives/", ledger.list_captives, name="captives"),
    path("captives/<int:pk>/free/", ledger.free_captives, name="free_captives"),
    path("characters/<int:pk>/free/", ledger.free_character, name="free_character"),
    path("import/", rosters_in_out.import_roster, name="import"),
    path("roster.csv", rosters_in_out.download_roster, name="roster_csv"),
    path("muster/", rosters_in_out.muster_sheet, name="muster"),
    path("settings/", campaigns.show_settings, name="settings"),
    path("settings/edit/", campaigns.edit_settings, name="edit_campaign"),
    path("settings/house-rules/", campaigns.edit_settings, {"rules": True}, name="house_rules"),
    path("settings/delete/", campaigns.delete_campaign, name="delete_campaign"),
    path("invitations/", campaigns.invite, name="invite"),
    path("invitations/<int:pk>/withdraw/", campaigns.withdraw_invitation, name="uninvite"),
    path("referees/<int:pk>/remove/", campaigns.remove_referee, name="remove_referee"),
]

urlpatterns = [
    path("", campaigns.list_campaigns, name="campaigns"),
    path("c/<int:campaign_id>/", include(in_campaign)),
    path("login/", accounts.log_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", accounts.change_password, name="password"),
    path("welcome/<slug:token>/", accounts.welcome, name="welcome"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("rules/", site.show_rules, name="rules"),
    path("healthz", site.check_health, name="healthz"),
]
