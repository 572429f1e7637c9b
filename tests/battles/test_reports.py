"""History is facts: a report stays as it was, and stored battles go on loading."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest
from django.urls import reverse

from battles.backup.restore import restore
from battles.models import Battle
from battles.replay.record import Record
from battles.reports.build import report
from battles.secrecy.audience import REFEREE
from battles.secrecy.redaction import redact
from battles.values import storage
from campaign.models import Army, Campaign, Character, Domain, Unit, UnitType
from rules.state import Decided, Noted
from rules.twelve_d20 import play as twelve_d20
from tests import table
from tests.table import submit, text_of

STORED = sorted((Path(__file__).parent / "stored").glob("*.json"))
OTHER_RULES = Path(__file__).parent / "stored/alone/other-rules.json"  # a battle, with no campaign


def reports(campaign):
    battles = Battle.objects.filter(campaign=campaign).order_by("pk")
    return [report(redact(Record(battle), REFEREE)) for battle in battles]


def test_a_report_outlives_changes_of_types_names_and_rules(sample, monkeypatch):
    before = reports(sample)
    UnitType.objects.update(name="Changed", value=99, worth=99)
    for model in (Army, Character, Domain, Unit):
        model.objects.update(name="Changed")
    Campaign.objects.update(casualties="flat", morale="d20-under", dodge="over", encounters="a\nb")
    monkeypatch.setattr(twelve_d20, "band", None)
    monkeypatch.setattr(twelve_d20, "cost", None)
    assert reports(sample) == before


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_battles_go_on_loading(owner, referee, path):
    campaign = restore(path.read_bytes(), referee)
    lines = path.with_suffix(".txt").read_text("utf-8").splitlines()
    for told, line in zip(reports(campaign), lines, strict=True):
        losses = " ".join(f"{side.cost} {side.rate}" for side in told.losses)
        assert line.startswith(told.standing)
        assert re.findall(r"\d+", f"{told.standing} {losses}") == re.findall(r"\d+", line)
    for battle in Battle.objects.filter(campaign=campaign, status="open"):
        assert table.resolve(battle).state.outcome
    assert owner.get(reverse("home", args=[campaign.pk])).status_code == 200


def test_a_stored_battle_under_other_rules_goes_on_loading(campaign):
    stored = json.loads(OTHER_RULES.read_bytes())
    battle = Battle.objects.create(
        campaign=campaign, system="other", setup=json.dumps(stored["setup"]), status="decided"
    )
    for revision, step in enumerate(stored["steps"]):
        battle.steps.create(revision=revision, events=json.dumps(step["events"]))
    (told,) = reports(campaign)
    assert (told.standing, told.credit) == ("The host won.", "Fought under ACKS.")
    assert [side.cost for side in told.losses] == ["67 of 180", "90 of 240"]
    assert [len(hand.dice) for entry in told.dice for hand in entry.hands] == [10, 3, 2]


def test_every_kind_of_event_is_among_the_stored_battles():
    files = (json.loads(path.read_bytes()) for path in (*STORED, OTHER_RULES))
    steps = [step for file in files for step in file["steps"]]
    kinds = {kind.__struct_config__.tag for kind in get_args(storage.AnyEvent)}
    assert {event["event"] for step in steps for event in step["events"]} == kinds


def test_a_scene_note_stays_editable(owner, sample):
    battle = table.titled(sample, "Raid")
    step = battle.steps.exclude(note="").get()
    submit(owner, battle.url("step_note", step.pk), {"note": "She rang the bell."})
    assert "She rang the bell." in text_of(owner.get(battle.url("report")))


def test_a_long_attrition_battle_keeps_the_turns_that_stand_out(campaign):
    battle = table.begin(campaign, "900 levy", "880 levy", system="attrition", party=0)
    for turn in range(1, 21):
        table.answer(battle, {"encounter": 2 if turn == 4 else 5})
        table.turn(battle, *((1, 20, 100, 1) if turn == 17 else (50, 11, 50, 1)))
        if turn == 9:
            table.rule(battle, Noted(), note="Rain.")
    table.rule(battle, Decided(0, "retreat"))
    table.post_losses(battle)
    labels = list(dict.fromkeys(entry.label for entry in reports(campaign)[0].entries))
    assert labels == ["Opening", "Turn 1", "Turn 4", "Turn 9", "Turn 17", "Turn 20"]
