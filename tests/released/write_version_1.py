"""Writes tests/released/version-1/. It runs on the code of commit 0d2cc70."""

import json
import os
import sqlite3
from pathlib import Path
from random import Random

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
os.environ["TZ"] = "UTC"
django.setup()


def main():
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client
    from django.test.utils import setup_test_environment
    from django.urls import reverse

    from battles import aftermath, play
    from battles.backup.write import write
    from battles.forms.exports import FORMATS
    from battles.forms.force import tag
    from battles.models import Battle
    from battles.record import Record
    from battles.sample import add_sample
    from campaign import changes, ledger, models, referees, strength
    from rules.state import Decided, Noted
    from tests import factories, table
    from tests.released.pages import said

    setup_test_environment()
    call_command("migrate", verbosity=0)
    play.CHANCE = Random(1066)
    owner = factories.Referee(username="aldith", founder=True)
    campaign = add_sample(owner)
    campaign.memberships.create(referee=factories.Referee(username="brun"))
    referees.invite(campaign)
    client = Client()
    client.force_login(owner, factories.BACKEND)

    def named(model, name):
        return model.objects.get(name=name)

    def edit(kind, part, **typed):
        sent = table.submit(client, reverse("edit", args=[campaign.pk, kind, part.pk]), typed)
        assert sent.status_code == 302

    def rule(battle, kind, typed, side=0):
        sent = table.submit(client, f"{battle.url('ruling', kind)}?side={side}", typed)
        assert sent.status_code == 302, table.text_of(sent)
        battle.refresh_from_db()

    def share(battle, **typed):
        assert table.submit(client, battle.url("share_battle"), typed).status_code == 302
        battle.refresh_from_db()

    company, garrison, fyrd, raiders = models.Army.objects.order_by("pk")
    ours, theirs, fort = company.domain, garrison.domain, garrison.holding
    cabal = factories.Domain(campaign=campaign, name="The Ashen Court", hidden=True, note="Nyx.")
    wraiths = factories.army_of(campaign, {"Monster": 6}, name="Ashen wraiths", domain=cabal)
    scouts = factories.army_of(
        campaign, {"Archers": 9}, name="Owl scouts", domain=ours, hidden=True
    )
    factories.Character(army=company, name="Mole", hidden=True, note="Spies for the Court.")
    factories.unit_of(garrison, 7, "Levy", name="Cellar guard")

    # A hand-over, captives of both kinds, reinforcements, a correction and the referee's figures.
    storm = table.begin(
        campaign,
        [company, scouts],
        garrison,
        title="The Storming",
        holding=fort.pk,
        b_characters="Gorm 4",
    )
    table.fight(storm, 18, 17)
    table.fight(storm, 3, 4)
    play.undo(storm, storm.revision)
    rule(storm, "reinforce", {"a-armies": wraiths.pk, "reason": "The Court pays its debt."}, 1)
    rule(storm, "change", {"drop-0": "on", "reason": "The gate gives.", "public": "on"}, 1)
    table.fight(storm, 19, 15)
    table.answer(storm, {"morale": "fail", "way-out": "chokepoint"})
    state = table.answer(storm, {"casualties-0": 7, "casualties-1": 31}).state
    ulfkell, gorm = state.sides[1].characters
    table.answer(storm, {ulfkell.key: 3, gorm.key: 9})
    rule(storm, "correct", {"roll": ulfkell.key, "dice": "20"})
    foot, _, guard, _ = state.sides[1].units
    table.post_losses(storm, {"taker": ours.pk, f"captured-{foot.key}": 11, "share-0": 50})
    share(storm, shared="on", odds="on", hidden=[*storm.hidden, guard.key])
    storm.touch(closing="The fort is *ours*.", note="Ulfkell's heir swears revenge.")

    campaign.sessions.create(number=4, world_date="9 Seedtime, 871", note="Ransoms are due.")
    changes.free_captives(models.Captives.objects.get(), "ransom", 4, reason="Paid in salt")
    changes.change(company.units.earliest("pk"), "recover", 1)
    levy = fyrd.units.earliest("pk")
    changes.split(levy, 20, "Eel-men")
    changes.transfer(named(models.Unit, "Eel-men"), company)
    ledger.reverse(changes.change(levy, "desert", 5, reason="Harvest"), "A slip of the pen")
    changes.archive(factories.unit_of(fyrd, 3, "Siege engine", name="Old Thumper"))

    # Typed sides, saved survivors, revealed figures.
    ambush = table.begin(
        campaign,
        "40 archers, 12 knights",
        "60 levy",
        title="The Ambush",
        a_name="Grey Company",
        a_players="on",
        casualties="detachment",
        **{f"value-{tag('knight')}": 14},
    )
    table.fight(ambush, 17, 13)
    table.resolve(ambush)
    table.post_losses(ambush)
    aftermath.save_survivors(ambush, 0, "Grey Company", "Free Lances")
    share(ambush, shared="on", revealed="on")

    # Losses taken back, with the referee's figures waiting.
    paper = table.begin(campaign, fyrd, "30 levy", title="On Paper", mode="paper")
    table.answer(paper, {"victor": 0, "ending": "rout"})
    table.post_losses(paper, {f"lost-{Record(paper).state.sides[0].units[0].key}": 6})
    aftermath.take_back(paper, paper.revision)

    # An open Attrition battle with zones revealed, unrevealed and entered.
    siege = table.begin(
        campaign,
        company,
        "90 levy, 4 heavy cavalry",
        title="The Long Siege",
        system="attrition",
        layout="siege",
        b_stronghold="on",
    )
    rule(
        siege, "zones", {"revealed-5": "on", "name-6": "Ashen crypt", "event-4": "A guard sleeps."}
    )
    table.answer(siege, {"encounter": 2})
    table.turn(siege, 99, 3, 2, 9)
    play.move_party(siege, siege.revision, "z4")
    table.rule(siege, Noted(), note="Rain sets in.", private=False)
    table.rule(siege, Noted(), note="The crypt door is ajar.")
    share(siege, shared="on")

    drill = table.begin(campaign, fyrd, raiders, title="A Drill", mode="rehearsal")
    table.rule(drill, Decided(None, "called off"))
    table.begin(campaign, "5 levy", "6 levy", title="A Mistake").touch(shared=True, archived=True)
    table.begin(campaign, raiders, wraiths, title="Ashen plots")

    retired = factories.army_of(campaign, {"Levy": 8}, name="The old watch", domain=theirs)
    gone = factories.Character(army=retired, name="Old Wat")
    for kind, pk in (("armies", retired.pk), ("characters", gone.pk)):
        client.post(reverse("archive", args=[campaign.pk, kind, pk]))
    edit("characters", named(models.Character, "Osric"), note="Owes the Mole money.")
    edit("characters", named(models.Character, "Hrafn the Lame"), hidden="on")

    c = campaign.pk
    referees_pages = [
        reverse(name, args=[c])
        for name in ("armies", "domains", "characters", "types", "sessions", "captives", "history")
        + ("muster", "roster_csv", "battles")
    ]
    referees_pages += [reverse("history", args=[c]) + "?page=2"]
    for model in (models.Army, models.Domain):
        referees_pages += [each.get_absolute_url() for each in model.objects.all()]
    players = []
    for battle in Battle.objects.all():
        referees_pages += [battle.url("report"), battle.url("battle") + "?whole"]
        referees_pages += [battle.url("export_battle") + "?download&referee=on"]
    referees_pages += [paper.url("aftermath")]
    players += [f"/c/{c}/export/?download&format={name}" for name in FORMATS]
    for link in campaign.links.all():
        home = link.get_absolute_url()
        players += [home, f"{home}world/", *([f"{home}domain/"] if link.domain else [])]
        players += [f"{home}battles/{b.slug}/" for b in Battle.objects.for_players()]
    notes = {
        f"{model._meta.label}.{field}": dict(
            model.objects.exclude(**{field: ""}).values_list("pk", field)
        )
        for model, fields in (
            (models.Domain, "note description"),
            (models.Army, "note description"),
            (models.Character, "note description"),
            (models.GameSession, "note world_date"),
            (models.Posting, "reason"),
            (Battle, "title description closing note"),
            (Battle.steps.field.model, "note"),
        )
        for field in fields.split()
    }
    facts = {
        "headcounts": {u.pk: [u.heads, u.wounded] for u in strength.companies(campaign=campaign)},
        "captives": {band.pk: band.heads for band in strength.captives_held(campaign)},
        "writing": notes,
        "referees": {address: said(client.get(address)) for address in referees_pages},
        "players": {address: said(client.get(address)) for address in players},
    }
    folder = Path(__file__).parent / "version-1"
    (folder / "said.json").write_text(
        json.dumps(facts, indent=0, ensure_ascii=False) + "\n", "utf-8"
    )
    (folder / "campaign.json").write_bytes(write(campaign))
    connection.cursor().execute("DELETE FROM django_session")
    target = folder / "marchwarden.sqlite3"
    target.unlink(missing_ok=True)
    connection.cursor().execute("VACUUM INTO %s", [str(target)])
    sqlite3.connect(target).executescript(
        "PRAGMA journal_mode=DELETE; PRAGMA page_size=512; VACUUM"
    )


main()
