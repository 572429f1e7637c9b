"""What is timed: every page, and each htmx step, import, export and backup."""

import io
import re
import shutil
from functools import partial
from itertools import count
from urllib.parse import urlencode

from django.db import connection
from django.test import Client
from django.urls import reverse

from battles.backup.write import write
from battles.exports.formats import FORMATS
from battles.forms.setup import SetupForm
from battles.models import Battle
from battles.play import aftermath, steps
from campaign import ledger
from campaign.models import Army, Campaign, Column, Unit, UnitType
from campaign.models.campaigns import new_token
from campaign.project import copies, daily, snapshots
from campaign.roster import archiving
from tests import factories, table
from tests.benchmarks.timing import Job
from tests.routes import add_columns, every_route
from tests.table import HTMX

# The most times the bare view, at either size.
GOALS = {"table": 7, "page": 14, "poll": 1, "large set-up": 40, "large aftermath": 80}
MOST_QUERIES = {"aftermath, posting": 20}
AT_THE_TABLE = ("army", "battle", "player_battle", "player_table", "player_screen", "player_rolls")
WHOLE = ("export_chronicle", "download_campaign", "muster", "roster_csv", "roster_xlsx")
PICTURES = ("picture", "player_picture", "recap_card", "player_recap_card")


def jobs(build, campaign):
    def post(address, data, headers=None):
        body = data.urlencode() if hasattr(data, "urlencode") else urlencode(data)
        return build.post(address, body, "application/x-www-form-urlencoded", headers=headers)

    yield from _pages(build, campaign)
    yield from _time_passing(build, post, campaign)
    yield from _at_the_table(build, post, campaign)
    yield from _odds(build, post, campaign)
    yield from _in_and_out(build, post, campaign)
    yield from _backups(build)
    yield from _own_columns(build, campaign)
    yield from _at_the_limits(build, post, campaign)


def _pages(build, campaign):
    for route in every_route(campaign):
        if route.method == "get" and route.who != "nobody":
            goal = "table" if route.name in AT_THE_TABLE else "page"
            goal = "whole" if route.name in WHOLE else "" if route.name in PICTURES else goal
            goal = "" if goal != "whole" and "zip=" in route.address else goal
            yield Job(str(route), goal, partial(build.get, route.address))
    army = Army.objects.filter(campaign=campaign).earliest("pk")
    link = campaign.links.get_or_create(domain=army.domain)[0].get_absolute_url()
    battle = Battle.objects.filter(campaign=campaign, system="attrition").earliest("pk")
    for name, goal, address in (
        ("army, a veteran", "table", army.get_absolute_url()),
        ("army_history, a veteran", "page", army.get_absolute_url() + "history/"),
        ("domain, a veteran", "page", army.domain.get_absolute_url()),
        ("player_domain, a veteran", "page", f"{link}domain/"),
        ("player_history, a veteran", "page", f"{link}history/"),
        ("player_battle, a whole Attrition", "table", f"{link}battles/{battle.slug}/"),
    ):
        yield Job(name, goal, partial(build.get, address))
    yield Job("player_feed, unchanged", "page", partial(build.get, f"{link}feed.xml"), cached=True)


def _time_passing(build, post, campaign):
    client = Client(HTTP_HOST="localhost")
    client.cookies = build.cookies

    def take_back():
        """And forget it, so that every run meets the same ledger."""
        passage = campaign.postings.latest("pk")
        assert passage.kind == "time"
        ledger.reverse(passage)
        passage.delete()

    usual = "page", "write"
    for name, days, goals in (
        ("a week", 7, usual),
        ("a month", 30, usual),
        ("a year", 365, ("whole",) * 2),
    ):
        address = f"{reverse('let_time_pass', args=[campaign.pk])}?days={days}"
        yield Job(f"passing {name}, the preview", goals[0], partial(build.get, address))
        seen = table.form_data(client.get(address)).dict()
        del seen["csrfmiddlewaretoken"]

        def send(address=address, seen=seen):
            return post(address, seen | {"once": new_token()})

        yield Job(f"passing {name}, posting", goals[1], send, take_back)


def _at_the_table(build, post, campaign):
    first, second = Army.objects.filter(campaign=campaign).order_by("pk")[:2]
    data = table.setup_data(campaign, first, second, a_troops="34 medium infantry and 12 archers")
    yield Job(
        "set-up preview", "table", partial(post, reverse("preview", args=[campaign.pk]), data, HTMX)
    )

    def step(battle, name, **typed):
        battle.refresh_from_db()
        return post(battle.url(name), {"revision": battle.revision, **typed}, HTMX)

    def undo(battle):
        battle.refresh_from_db()
        steps.undo(battle, battle.revision)

    pitched = table.begin(campaign, first, second)
    long = table.begin(
        campaign, "6000 levy", "6000 levy", system="attrition", party=0, layout="siege"
    )
    for _ in range(120):
        table.answer(long, {"encounter": 5})
        table.turn(long, 50, 10, 50, 10)
    own_game = table.begin_other(campaign, first, second)
    dice = {"formula-0": "24d20 counting 16 or more", "formula-1": "1d100", "heads-0": 1}
    for _ in range(5):
        table.answer(own_game, dice)
    for name, battle, action, typed in (
        ("step, 12d20", pitched, "answer", {}),
        ("step, turn 121 of Attrition", long, "answer", {}),
        ("step, round 6 of other rules", own_game, "answer", dice),
        ("step, moving the party", table.titled(campaign, "[siege]"), "move_party", {"zone": "z2"}),
        ("step, playing to the end", pitched, "answer", {"pace": "resolve"}),
    ):
        yield Job(name, "table", partial(step, battle, action, **typed), partial(undo, battle))

    def fight_then_undo():
        pitched.refresh_from_db()
        table.fight(pitched, 10, 11)
        return step(pitched, "undo")

    yield Job("step, undo", "table", fight_then_undo)

    pitched.refresh_from_db()
    table.resolve(pitched)
    form = table.aftermath_data(pitched).dict()

    def take_back():
        pitched.refresh_from_db()
        aftermath.take_back(pitched, pitched.revision)

    def send(headers=None):
        return post(pitched.url("aftermath"), form | {"revision": pitched.revision}, headers)

    yield Job("aftermath, the sums", "table", partial(send, HTMX))
    yield Job("aftermath, posting", "write", send, take_back)

    shared = table.titled(campaign, "[open]")
    page = reverse("player_battle", args=[campaign.links.first().token, shared.slug])
    poll = re.search(r'hx-get="([^"]+)"', Client(HTTP_HOST="localhost").get(page).text)[1]
    yield Job("poll, unchanged", "poll", partial(build.get, poll, headers=HTMX), cached=True)
    yield Job("poll, changed", "table", partial(build.get, poll + "0", headers=HTMX))


def _odds(build, post, campaign):
    address = reverse("odds_at_setup", args=[campaign.pk])
    armies = Army.objects.filter(campaign=campaign).order_by("pk")[:2]
    for name, goal, sides, typed in (
        ("12d20", "page", armies, {}),
        ("12d20 by detachment", "page", armies, {"casualties": "detachment"}),
        ("Attrition, 200 a side", "page", ["200 levy"] * 2, {"system": "attrition"}),
        ("Attrition, 1,000 a side", "", ["1000 levy"] * 2, {"system": "attrition"}),
    ):
        data = table.setup_data(campaign, *sides, **typed)
        yield Job(f"odds fragment, {name}", goal, partial(post, address, data, HTMX))
    most = {"system": "attrition", "a-troops": "2000", "b-troops": "2000"}
    yield Job("odds page, 2,000 a side", "", partial(build.get, reverse("odds"), most))


def _in_and_out(build, post, campaign):
    unit = Unit.objects.filter(campaign=campaign).earliest("pk")
    grid, cell = unit.army.get_absolute_url(), {f"heads-{unit.pk}": "+1", "seen": "{}"}
    yield Job("saving a grid", "write", lambda: post(grid, cell | {"once": new_token()}))

    address = reverse("import", args=[campaign.pk])
    typed = {"text": "Name,Type,Count\n" + "Company,Archers,40\n" * 30, "once": new_token()}
    yield Job("import, previewing 30 units", "page", partial(post, address, typed))
    client = Client(HTTP_HOST="localhost")
    client.cookies = build.cookies
    seen = table.form_data(client.post(address, typed)).dict() | {"confirm": ""}
    yield Job(
        "import, saving 30 units",
        "write",
        lambda: post(address, seen | {"once": new_token()}),
        lambda: ledger.reverse(campaign.postings.latest("pk")),
    )

    own = {"text": client.get(reverse("roster_csv", args=[campaign.pk])).text}
    yield Job("import, previewing a download", "whole", partial(post, address, own))

    chronicle = reverse("export_chronicle", args=[campaign.pk])
    for name in FORMATS:
        query = {"format": name, "download": 1}
        yield Job(f"chronicle as {name}", "whole", partial(build.get, chronicle, query))

    file = write(campaign)
    yield Job(
        "restoring",
        "whole",
        lambda: build.post(reverse("restore"), {"file": io.BytesIO(file)}),
        lambda: Campaign.objects.exclude(pk=campaign.pk).get().delete(),
    )


def _backups(build):
    if connection.vendor != "sqlite":
        return
    address = reverse("backups")

    def first_of_the_day():
        shutil.rmtree(copies.folder(), ignore_errors=True)
        daily.todays = daily.DailyCopy()
        return build.get(address)

    yield Job("backups, taking the day's", "whole", first_of_the_day)
    snapshots.copy_database(copy := copies.usual_path(copies.BY_HAND))
    yield Job("backups, comparing one", "page", partial(build.get, address, {"copy": copy.name}))


def _own_columns(build, campaign):
    add_columns(campaign)
    army = Army.objects.filter(campaign=campaign).earliest("pk")
    for name, goal, address in (
        ("home", "page", campaign.get_absolute_url()),
        ("army", "table", army.get_absolute_url()),
        ("passing a week", "page", f"{reverse('let_time_pass', args=[campaign.pk])}?days=7"),
    ):
        yield Job(f"{name}, with own columns", goal, partial(build.get, address))
    for column in Column.objects.filter(campaign=campaign, archived=False).order_by("-pk"):
        archiving.archive(column)


def _at_the_limits(build, post, campaign):
    sides = ["1000000 levy\n" * 500] * 2
    preview = reverse("preview", args=[campaign.pk])
    # No two lines are alike, so that none is read from a cache.
    lists = ["".join(f"{most - n} levy\n" for n in range(500)) for most in (10**6, 10**5)]
    data, battle = table.setup_data(campaign, *lists), table.begin(campaign, *sides)
    name = "500 units a side: set-up preview"
    yield Job(name, "large set-up", partial(post, preview, data, HTMX))
    shown = data.dict() | {f"{s.prefix}-shape": s.shape for s in SetupForm(data, campaign).sides}
    counts = count(1)

    def retype():
        first = lists[0].replace("1000000", str(next(counts)))
        return post(preview, shown | {"a-troops": first}, HTMX)

    yield Job(f"{name}, retyping", "large set-up", retype, cached=True)
    yield Job(f"{name}, again", "large set-up", partial(post, preview, shown, HTMX), cached=True)
    yield Job("500 units a side: battle", "", partial(build.get, battle.get_absolute_url()))
    table.resolve(battle)
    yield Job(
        "500 units a side: aftermath",
        "large aftermath",
        partial(build.get, battle.url("aftermath")),
    )
    typed = {"text": "Name,Type,Count\n" + "Company,Archers,40\n" * 5000, "once": new_token()}
    address = reverse("import", args=[campaign.pk])
    yield Job("import, previewing 5,000 units", "", partial(post, address, typed))

    client = Client(HTTP_HOST="localhost")
    client.cookies = build.cookies
    rows = (f"Host {n // 20},Company {n},Archers,40,Captain {n // 20}\n" for n in range(5000))
    sheet = {"text": "Army,Name,Type,Count,Commander\n" + "".join(rows)}
    seen = table.form_data(client.post(address, sheet)).dict() | {"confirm": ""}
    yield Job(
        "import, saving 5,000 units in 250 armies",
        "",
        lambda: post(address, seen | {"once": new_token()}),
        lambda: ledger.reverse(campaign.postings.latest("pk")),
    )

    army = factories.Army(campaign=campaign)
    kind = UnitType.objects.filter(campaign=campaign).earliest("pk")
    factories.muster(campaign, [(army, kind, f"Company {n}", 40) for n in range(500)])
    grid = army.get_absolute_url()
    yield Job("500 units: the grid", "", partial(build.get, grid))
    cells = table.grid_of(client.get(grid))
    cells |= {f"heads-{unit.pk}": "+1" for unit in army.units.order_by("pk")[:9]}
    yield Job(
        "500 units: saving nine cells",
        "",
        lambda: post(grid, cells | {"once": new_token()}),
        lambda: ledger.reverse(campaign.postings.latest("pk")),
    )
