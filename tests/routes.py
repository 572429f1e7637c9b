"""Every address of the product, with who may use it. Tests and benchmarks walk this list."""

from typing import NamedTuple

from django.urls import URLResolver, get_resolver, reverse

from battles.exports.formats import FORMATS
from battles.models import Battle, DiscordChannel, Sighting
from battles.play import photos
from battles.publishing.zips import POST_ZIPS, WAR_ZIPS
from battles.systems.table import SYSTEMS
from battles.views.rulings import forms_of
from campaign import ledger, links, models, referees
from campaign.forms.changes import UNIT_CHANGES
from campaign.forms.roster import FORMS
from campaign.ledger.amendments import PARTS
from campaign.messages import dealing, writing
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from campaign.places import marches
from campaign.roster import archiving, purses
from campaign.views.dealing import DEALS
from rules.state import Decided
from tests import factories, table


class Route(NamedTuple):
    name: str
    address: str
    who: str = "referees"  # of this campaign; or "any referee", "anyone", "nobody"
    method: str = "get"
    variant: str = ""

    def __str__(self):
        return f"{self.name} {self.variant}".strip()


# Besides what a link reaches: the referee's addresses whose answers are meant for players.
FOR_PLAYERS = {"export_battle", "export_chronicle", "download_feed", "picture", "view_as"}
FOR_PLAYERS |= {"export_recap", "recap_picture", "player_roster"}
REFEREES_DOWNLOADS = {"roster_csv", "roster_xlsx", "places_csv", "download_campaign"}


def patterns(within=None, prefix="", names=()):
    """Each address that Django knows: its name, its pattern, and the names of its parts."""
    for each in get_resolver().url_patterns if within is None else within:
        pattern, parts = prefix + str(each.pattern), (*names, *each.pattern.converters)
        if isinstance(each, URLResolver):
            yield from patterns(each.url_patterns, pattern, parts)
        else:
            yield each.name, pattern, parts


def furnish(campaign):
    """Add a battle at each stage, captives, links, a co-referee and an invitation."""
    home = factories.Domain(campaign=campaign, name="Home", players=True, description="Ours.")
    ours = factories.army_of(
        campaign, {"Medium infantry": 120, "Archers": 40, "Heavy cavalry": 4}, domain=home
    )
    theirs = factories.army_of(campaign, {"Levy": 150, "Heavy infantry": 50})
    factories.unit_of(ours, 10, "Archers", name="Scouts")
    fort = models.Place.objects.create(
        campaign=campaign,
        name="The Mote",
        domain=theirs.domain,
        defence=2,
        stronghold=True,
        x=0.1,
        y=0.1,
    )
    store.replace(campaign, "map", cleaned(factories.picture()), shared=True)
    factories.Character(army=ours, player=True)
    factories.Character(army=theirs, status="captive", captor=home)
    factories.Character(army=theirs)
    purses.pay(home, 500)
    marches.march(theirs, fort, 0)
    marches.march(
        ours, models.Place.objects.create(campaign=campaign, name="Camp", x=0.3, y=0.3), 0
    )
    marches.march(ours, fort, 5)
    campaign.reminders.create(day=campaign.day + 3, text="The herald comes")
    campaign.sightings.create(words="Smoke over the walls", place=fort, day=campaign.day, size=200)
    table.wait(campaign, 1)

    finished = table.begin(campaign, ours, "9 levy", title="[finished]", a_troops="3 archers")
    table.fight(finished, 19, 19)
    table.answer(finished, {"scene": "success"}, note="Over the wall.")
    table.fight(finished, 19, 18)
    table.rule(finished, Decided(0, "surrender"))
    table.answer(finished, {"casualties-0": 3, "casualties-1": 3})
    table.post_losses(finished)
    decided = table.begin(campaign, ours, theirs, title="[decided]", site=fort.pk)
    table.fight(decided, 18, 14)
    table.resolve(decided)
    table.fight(table.begin(campaign, ours, theirs, title="[open]", b_fort="on"), 10, 11)
    siege = table.begin(campaign, ours, theirs, title="[siege]", system="attrition", layout="siege")
    table.answer(siege, {"encounter": 1})
    table.turn(siege, 50, 5, 50, 5)
    other = table.begin_other(campaign, ours, theirs, title="[other]")
    dice = {"formula_0": "24d20 counting 16 or more", "formula_1": "3d6kh2+1"}
    table.play(other, "The lines met.", percent_0=10, heads_1=12, **dice)
    table.play(other, do="ask", dice_1="6 2 4", **dice)
    for battle in Battle.objects.filter(campaign=campaign, title__startswith="["):
        ours_key = battle.participants.get(domain=home).key
        battle.update(shared=True, player_dice="type", disclosed=[[ours_key, ""]])

    photos.add_photos(finished, [cleaned(factories.picture())], "The wall", "Round 1", False)
    if not campaign.sessions.exists():
        campaign.sessions.create(number=1)
    campaign.sessions.update(shared=True, words="A long night.")

    for domain in (None, home):
        campaign.links.get_or_create(domain=domain)
    links.replace(campaign.links.get(domain=home))
    # Gone, so that no test which presses every button can reach Discord.
    campaign.discord_channels.create(webhook_id="1", token="unused", gone=True)
    campaign.memberships.create(referee=factories.Referee())
    referees.invite(campaign)
    archiving.archive(factories.column(campaign, "Omens", "domain"))
    _add_messages(campaign, home, ours, theirs, fort)
    return campaign


def _add_messages(campaign, home, ours, theirs, fort):
    dealing.take_orders(campaign, True)
    writing.write(home, writing.Draft("[order]", ours, [fort]))
    writing.write(home, writing.Draft("[letter]", reader=theirs.domain))
    noted = models.Message(campaign=campaign)
    dealing.note_order(noted, theirs.domain, theirs, [fort], "[noted]", campaign.today + 4)
    for days in (0, 4):
        dealing.write_letter(home, "A friend", "Beware the ford.", days)


def add_columns(campaign):
    """One for each part, with a store at each holder."""
    eats = factories.column(campaign, "Rations", "type", total="head", players=True)
    factories.column(campaign, "Banner", "unit", numeric=False, players=True)
    factories.column(campaign, "Renown", "domain", players=True)
    factories.column(campaign, "Granary", "place", falls=2, falls_by=eats.key, players=True)
    factories.column(campaign, "Provisions", "army", falls_by=eats.key, players=True)
    records = [
        record
        for column in models.Column.objects.filter(campaign=campaign, archived=False)
        for row in PARTS[column.part].objects.filter(campaign=campaign, archived=False)
        for record in ledger.changes_to(row, **{column.key: "2" if column == eats else "90,000"})
    ]
    ledger.post(campaign, "revise", records)
    return campaign


def every_route(campaign):
    referees_own = _site, _rosters, _orders, _battles
    return [route for part in (*referees_own, for_players) for route in part(campaign)]


def _route(name, *args, query="", **details):
    return Route(name, reverse(name, args=args) + query, **details)


def _latest(model, campaign, **filters):
    return model.objects.filter(campaign=campaign, **filters).latest("pk").pk


def _site(campaign):
    yield from (_route(name, who="anyone") for name in ("login", "rules", "odds", "healthz"))
    yield from (_route(name, who="any referee") for name in ("campaigns", "password", "restore"))
    yield _route("join", campaign.invitations.latest("pk").token, who="anyone")
    yield _route("backups", who="any referee")
    yield _route("welcome", "0" * 32, who="nobody")
    yield _route("logout", who="any referee", method="post")
    c = campaign.pk
    for name in (
        "home",
        "settings",
        "edit_campaign",
        "rule_sets",
        "house_rules",
        "delete_campaign",
        "share",
    ):
        yield _route(name, c)
    yield _route("invite", c, method="post")
    yield _route("uninvite", c, _latest(models.Invitation, c), method="post")
    yield _route("remove_referee", c, _latest(models.Membership, c), method="post")
    yield from (_route(name, c) for name in ("set_discord_channel", "news_to_discord"))
    yield _route("remove_discord_channel", c, _latest(DiscordChannel, c))
    yield _route("link_code", c, _latest(models.PlayerLink, c))
    yield _route("change_link", c, _latest(models.PlayerLink, c), method="post")
    yield _route("bring_back_link", c, _latest(models.RetiredLink, c), method="post")
    yield from (_route(n, c) for n in ("export_chronicle", "download_feed", "download_campaign"))


def _rosters(campaign):
    c = campaign.pk
    for name in ("armies", "domains", "characters", "types", "sessions", "history", "captives"):
        yield _route(name, c)
    yield _route("columns", c)
    yield _route("add", c, "columns", query="?part=army", variant="a store")
    yield from (_route(name, c) for name in ("import", "roster_csv", "roster_xlsx", "muster"))
    for kind, form in FORMS.items():
        pk = _latest(form._meta.model, c)
        if form.adds:
            yield _route("add", c, kind, variant=kind)
        yield _route("edit", c, kind, pk, variant=kind)
    yield _route("delete_session", c, _latest(models.GameSession, c))
    unit = models.Unit.objects.get(campaign=c, name="Scouts")
    yield from (_route("change_unit", c, unit.pk, kind, variant=kind) for kind in UNIT_CHANGES)
    yield from (_route(name, c) for name in ("places", "calendar", "edit_calendar"))
    yield from (_route(name, c) for name in ("import_places", "places_csv"))
    yield _route("preview_calendar", c, method="post")
    yield _route("read_day", c, query="?ahead&box=day&day=%2B6")
    yield from (_route(name, c) for name in ("map", "replay", "remove_map", "pin"))
    players = _latest(models.Domain, c, name="Home")
    yield _route("tell_of_place", c, _latest(models.Place, c), players)
    yield from (
        _route(name, c, _latest(models.Place, c)) for name in ("besiege", "surrender", "battle_at")
    )
    yield _route("allies", c, players)
    yield _route("move_pin", c, _latest(models.Place, c))
    yield _route("stored_picture", c, campaign.pictures.get(role="map").key)
    yield _route("players_map", c)
    yield _route("share_map", c, campaign.pictures.get(role="map").key, method="post")
    yield _route("let_time_pass", c, query="?days=7")
    yield _route("take_time_back", c, _latest(models.Posting, c, kind="time"), method="post")
    yield _route("change_day", c, _latest(models.Posting, c, kind="muster", battle=""))
    yield from (_route("march", c, unit.army_id), _route("pay", c, unit.army.domain_id))
    yield from (_route("unit_history", c, unit.pk), _route("copy_army", c, unit.army_id))
    yield _route("restore_unit", c, unit.pk, method="post")
    for name, pk in (("army", unit.army_id), ("domain", unit.army.domain_id)):
        yield from (_route(name, c, pk), _route(f"{name}_history", c, pk))
    yield _route("take_back_posting", c, _latest(models.Posting, c, battle="", kind="payment"))
    yield _route("free_captives", c, _latest(models.Captives, c))
    yield _route("free_character", c, _latest(models.Character, c, status="captive"))


def _orders(campaign):
    c = campaign.pk
    order, letter, noted = (
        _latest(models.Message, c, words=words) for words in ("[order]", "[letter]", "[noted]")
    )
    yield from (_route(name, c) for name in ("orders", "write_letter", "note_order"))
    yield _route("take_orders", c, method="post")
    yield from (_route("carry_out", c, order), _route("change_order", c, noted))
    others = {"send": letter, "lose": letter, "read": letter, "drop": noted, "put-back": noted}
    yield from (_route("deal", c, others.get(kind, order), kind, variant=kind) for kind in DEALS)


def _battles(campaign):
    c, stages = campaign.pk, ("open", "siege", "other", "decided", "finished")
    battles = {stage: table.titled(campaign, f"[{stage}]") for stage in stages}

    def of(stage, name, *args, variant="", **details):
        return _route(name, c, battles[stage].slug, *args, variant=variant or stage, **details)

    yield from (_route(name, c) for name in ("battles", "set_up"))
    yield from (_route(name, c, method="post") for name in ("preview", "odds_at_setup"))
    for stage in stages:
        yield from (of(stage, name) for name in ("battle", "report", "rematch", "odds_now"))
    yield of("open", "player_rolls")
    yield of("other", "answer", method="post")
    yield from (_route("edit_table", c), _route("find", c, query="?find=e"))
    yield from (_route(name, c) for name in ("sightings", "add_sighting"))
    yield _route("edit_sighting", c, _latest(Sighting, c))
    for name in (
        "switch_sharing",
        "answer",
        "resume",
        "undo",
        "move_party",
        "preview_reinforcements",
        "archive_battle",
    ):
        yield of("siege", name, method="post")
    for kind in {kind: None for system in SYSTEMS.values() for kind in forms_of(system)}:
        stage = {"zones": "siege", "meeting": "siege", "correct": "decided"}.get(kind, "open")
        yield of(stage, "ruling", kind, variant=kind)
    yield of("siege", "ruling", "change", variant="bonuses")
    yield from (of("decided", name) for name in ("aftermath", "aftermath_brief"))
    yield of("finished", "take_back", method="post")
    yield of("finished", "survivors", 0)
    yield of("finished", "correct_losses")
    yield from (of("finished", name) for name in ("words", "names", "share_battle"))
    yield _route("carry_back", campaign.pk, method="post")
    yield of("finished", "add_photos")
    yield of("finished", "edit_photo", battles["finished"].photos.get().picture.key)
    number = campaign.sessions.first().number
    yield from (_route(name, c, number) for name in ("recap", "edit_recap", "export_recap"))
    yield from (_route("recap_picture", c, number, n, variant=n) for n in ("card", "map"))
    yield _route("choose_lines", c, number, method="post")
    yield from (of("finished", "battle_to_discord"), _route("recap_to_discord", c, number))
    yield of("finished", "step_note", battles["finished"].steps.latest("pk").pk)
    yield of("siege", "view_as", _latest(models.PlayerLink, c))
    yield from (of("finished", "export_battle", query=f"?format={f}", variant=f) for f in FORMATS)
    yield from (
        of("finished", "export_battle", query=f"?zip={z}", variant=f"{z}.zip") for z in POST_ZIPS
    )
    for kind in WAR_ZIPS:
        yield _route("export_chronicle", campaign.pk, query=f"?zip={kind}", variant=f"{kind}.zip")
    yield from (of("siege", "picture", n, variant=n) for n in ("card", "manpower", "battlefield"))
    yield of("decided", "picture", "map", variant="map")


def for_players(campaign):
    token = campaign.links.get(domain__name="Home").token
    for name in ("chronicle", "world", "domain", "feed", "map", "table", "screen"):
        yield _route(f"player_{name}", token, who="anyone")
    for name in ("history", "roster", "sightings", "orders"):
        yield _route(f"player_{name}", token, who="anyone")
    for stage in ("open", "siege", "other", "finished"):
        slug = table.titled(campaign, f"[{stage}]").slug
        yield _route("player_battle", token, slug, who="anyone", variant=stage)
    for name in ("player_recap", "player_recap_card"):
        yield _route(name, token, campaign.sessions.first().number, who="anyone")
    yield _route(
        "player_stored_picture", token, campaign.pictures.get(role="map").key, who="anyone"
    )
    yield _route("player_roll", token, slug, who="anyone", method="post")
    yield _route("player_picture", token, slug, "card", who="anyone")
