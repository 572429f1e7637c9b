"""Version 1's upkeep, commanders, holdings and typed dates, from its database and from its file."""

import json
from fractions import Fraction

import pytest
from django.urls import reverse

from battles.backup.restore import restore
from campaign.models import Army, Campaign, Character, Place, Referee, UnitType
from campaign.roster import purses
from tests.campaign.time import war
from tests.released.conftest import VERSION_1
from tests.released.pages import logged_in
from tests.table import submit, text_of

FILE = (VERSION_1 / "campaign.json").read_bytes()


def restored(content):
    return restore(content, Referee.objects.get(username="aldith"))


@pytest.fixture(params=["database", "file"])
def old(request, version_1):
    return Campaign.objects.get() if request.param == "database" else restored(FILE)


def test_upkeep_becomes_wages(old):
    wages = UnitType.objects.filter(campaign=old).values_list("name", "wage")
    upkeep = {kind["name"]: kind["upkeep"] for kind in json.loads(FILE)["unit_types"]}
    assert dict(wages) == {name: n and Fraction(n) for name, n in upkeep.items()}
    assert (old.coin, old.period, old.period_days, old.day) == ("silver", "month", None, None)


def test_commanders_become_characters_without_doubles(old):
    armies = Army.objects.filter(campaign=old).values_list("name", "commander__name")
    typed = {army["name"]: army["commander"] or None for army in json.loads(FILE)["armies"]}
    assert dict(armies) == typed
    for name in filter(None, typed.values()):
        assert Character.objects.filter(campaign=old, name=name).count() == 1


def test_a_commander_who_was_only_a_name_and_a_weekly_wage_carry_over(version_1):
    file = json.loads(FILE)
    file["armies"][2]["commander"], file["campaign"]["period"] = " Old Cuthred ", "Week"
    campaign = restored(json.dumps(file).encode())
    army = Army.objects.get(campaign=campaign, commander__name="Old Cuthred")
    assert (army.name, army.commander.army) == ("The Saltmere fyrd", army)
    assert campaign.period_days == 7


def test_a_holding_becomes_a_place(old):
    fort = Place.objects.get(campaign=old)
    assert (fort.name, fort.defence, fort.stronghold) == ("Ulfkell’s Fort", Fraction(3, 2), True)
    assert (fort.domain.name, fort.hidden) == (json.loads(FILE)["domains"][0]["name"], False)
    assert war.where(Army.objects.get(campaign=old, name="Ulfkell’s garrison")) == fort.name


def test_typed_dates_outlast_a_calendar_and_time_can_pass(old):
    referee = logged_in("aldith")
    submit(referee, reverse("edit_calendar", args=[old.pk]), {"recovery_days": 5})
    domain = Place.objects.get(campaign=old).domain
    purses.pay(domain, 10_000)
    wages = purses.purses([domain.pk])[domain.pk].wages
    assert "It is now Day 31" in text_of(war.let_pass(referee, old, 30))
    assert war.purse(domain) == 10_000 - wages < 10_000
    sessions = text_of(referee.get(reverse("sessions", args=[old.pk])))
    assert all(each["world_date"] in sessions for each in json.loads(FILE)["sessions"])
    battle = old.battles.exclude(world_date="").earliest("pk")
    assert battle.world_date in text_of(referee.get(battle.url("report")))
