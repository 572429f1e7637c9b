from django.urls import URLPattern, URLResolver, include, path

from battles.views import (
    aftermath,
    backups,
    exports,
    home,
    links,
    names,
    odds,
    photos,
    players,
    recaps,
    reports,
    rulings,
    setup,
    table,
)

in_battle = [
    path("", table.show_battle, name="battle"),
    path("answer/", table.answer, name="answer"),
    path("undo/", table.undo, name="undo"),
    path("move/", table.move_party, name="move_party"),
    path("archive/", table.archive, name="archive_battle"),
    path("rulings/<slug:kind>/", rulings.make_ruling, name="ruling"),
    path("reinforcements/", rulings.preview_reinforcements, name="preview_reinforcements"),
    path("odds/", odds.odds_now, name="odds_now"),
    path("aftermath/", aftermath.show_aftermath, name="aftermath"),
    path("take-back/", aftermath.take_back, name="take_back"),
    path("survivors/<int:side>/", aftermath.save_survivors, name="survivors"),
    path("rematch/", setup.rematch, name="rematch"),
    path("report/", reports.show_report, name="report"),
    path("words/", reports.edit_words, name="words"),
    path("names/", names.correct_names, name="names"),
    path("notes/<int:pk>/", reports.edit_note, name="step_note"),
    path("photos/", photos.add_photos, name="add_photos"),
    path("photos/<slug:key>/", photos.edit_photo, name="edit_photo"),
    path("share/", reports.share_battle, name="share_battle"),
    path("as/<int:link>/", reports.view_as, name="view_as"),
    path("export/", exports.export_battle, name="export_battle"),
    path("<slug:name>.png", exports.download_picture, name="picture"),
]

in_campaign: list[URLPattern | URLResolver] = [
    path("", home.show_home, name="home"),
    path("battles/", home.list_battles, name="battles"),
    path("battles/new/", setup.set_up, name="set_up"),
    path("battles/new/preview/", setup.preview, name="preview"),
    path("battles/new/odds/", odds.odds_at_setup, name="odds_at_setup"),
    path("battles/<slug:slug>/", include(in_battle)),
    path("renames/", names.carry_back, name="carry_back"),
    path("sessions/<int:number>/recap/", recaps.show_recap, name="recap"),
    path("sessions/<int:number>/recap/words/", recaps.edit_recap, name="edit_recap"),
    path("sessions/<int:number>/recap/export/", exports.export_recap, name="export_recap"),
    path("sessions/<int:number>/recap/card.png", exports.download_recap_card, name="recap_card"),
    path("share/", links.show_links, name="share"),
    path("share/<int:pk>/", links.change_link, name="change_link"),
    path("share/old/<int:pk>/", links.bring_back_link, name="bring_back_link"),
    path("share/<int:pk>/code.svg", links.show_code, name="link_code"),
    path("export/", exports.export_chronicle, name="export_chronicle"),
    path("feed.xml", exports.download_feed, name="download_feed"),
    path("campaign.json", backups.download_campaign, name="download_campaign"),
]

for_players = [
    path("battles/<slug:slug>/", players.show_battle, name="player_battle"),
    path("battles/<slug:slug>/<slug:name>.png", players.show_picture, name="player_picture"),
    path("", players.show_chronicle, name="player_chronicle"),
    path("sessions/<int:number>/", players.show_recap, name="player_recap"),
    path("sessions/<int:number>/card.png", players.show_recap_card, name="player_recap_card"),
    path("map/", players.show_map, name="player_map"),
    path("pictures/<slug:key>/", players.show_stored_picture, name="player_stored_picture"),
    path("world/", players.show_world, name="player_world"),
    path("domain/", players.show_domain, name="player_domain"),
    path("feed.xml", players.show_feed, name="player_feed"),
]

urlpatterns = [
    path("p/<slug:token>/", include(for_players)),
    path("c/<int:campaign_id>/", include(in_campaign)),
    path("restore/", backups.restore_campaign, name="restore"),
    path("odds/", odds.show_odds, name="odds"),
]
