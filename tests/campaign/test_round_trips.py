"""A download changes nothing in its own campaign, and gives the same rosters in an empty one."""

import io
import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from openpyxl import load_workbook

from campaign.display.calendar import FIRST_DAY
from campaign.models import Army, Campaign, Place, Unit, UnitType
from campaign.models.columns import OWNERS, TOTALS
from campaign.places import marches
from campaign.position import Position
from tests import factories
from tests.sheets import armies_of, bring_in, columns_of, downloaded, preview
from tests.table import text_of

NAMES = [
    *("=SUM(A1)", "+1", "-", "@here", "'tis", "'=x", "#REF!", "Total", "Count", "none", "n/a"),
    *("1,200", "007", "1/3", "TRUE", 'The "Bows"', "a;=b", "a|b", "*Stars*", "_x_", "a  b", "c\\d"),
    *("Éire", "Eire", "Ulf’s", "Ulf's", "Дружина", "# Sheet: 2", "Bowmen", "archer", "Note: ¶"),
]
NOTES = ["", "", "One\n\n,,,\n  two", '=1+1\n"x"', "a\tb ¶ \\¶ \\", "-", "Type,Count\nLevy,4"]
AMOUNTS = [Fraction(n) for n in ("0", "1/3", "4/3", "1.125", "0.25", "1200", "6")]
FIGURES = ["0", "−2", "1.125", "1,200", "−1/3", "33 1/3"]
HEADINGS = [*NAMES, "Morale", "Wage", "Unit id", "2nd rank", "Cost (gp)", "Rank [army]"]


def furnish(campaign, chance):
    def named(most):
        return chance.sample(NAMES, chance.randint(1, most))

    def coin():
        return chance.random() < 0.3

    def figures():
        value, worth = chance.choices(AMOUNTS, k=2)
        return {"value": value, "worth": worth, "wage": chance.choice([None, *AMOUNTS])}

    columns = [
        factories.column(
            campaign,
            name,
            part,
            numeric=(numeric := not coin()),
            total=chance.choice(list(TOTALS)) if numeric and part in ("type", "unit") else "",
        )
        for name, part in zip(chance.sample(HEADINGS, 6), [*OWNERS, "type"], strict=True)
    ]

    def cells(*parts):
        return {
            column.key: chance.choice(FIGURES if column.numeric else NAMES)
            for column in columns
            if column.part in parts and not coin()
        }

    for kind in chance.sample(list(UnitType.objects.filter(campaign=campaign).order_by("pk")), 4):
        UnitType.objects.filter(pk=kind.pk).update(**figures())
    for name in named(6):
        UnitType.objects.create(campaign=campaign, name=name, archived=coin(), **figures())
    types = list(UnitType.objects.filter(campaign=campaign).order_by("pk"))
    for kind in types:
        UnitType.objects.filter(pk=kind.pk).update(own=cells("type"))
    places = [Place.objects.create(campaign=campaign, name=n, hidden=coin()) for n in named(4)]
    leaders = chance.sample(NAMES, 12)
    for realm in named(3):
        domain = factories.Domain(campaign=campaign, name=realm, hidden=coin(), own=cells("domain"))
        for name in named(4):
            army = factories.Army(campaign=campaign, domain=domain, name=name, hidden=coin())
            army.note, army.morale = chance.choice(NOTES), chance.randint(0, 100)
            army.own = cells("army")
            army.place = chance.choice([None, *places])
            if not coin():
                army.commander = factories.Character(army=army, name=leaders.pop(), hidden=coin())
            army.save()
            for name in chance.choices(["", "", "Twins", *named(2)], k=chance.randint(0, 5)):
                unit = Unit.objects.create(
                    campaign=campaign,
                    army=army,
                    type=chance.choice(types),
                    name=name,
                    hidden=coin(),
                    note=chance.choice(NOTES),
                    wage=chance.choice([None, None, *AMOUNTS]),
                    own=cells("type", "unit"),
                    position=chance.choice([None, *range(4)]),
                )
                factories.correct(unit, chance.choice([0, 1, 40, 1200]), chance.choice([0, 0, 7]))


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@pytest.mark.parametrize("seed", range(12))
def test_both_round_trips(owner, referee, campaign, seed, extension):
    systems = [["12d20", "attrition"], ["other"], ["attrition"]][max(seed % 4 - 1, 0)]
    Campaign.objects.update(systems=systems)
    campaign.refresh_from_db()
    furnish(campaign, Random(seed))
    again = preview(owner, campaign, file=downloaded(owner, campaign, extension))
    assert "This changes nothing." in text_of(again)
    assert 'name="confirm"' not in again.text

    empty = factories.campaign_of(referee)
    Campaign.objects.update(systems=systems)
    empty.refresh_from_db()
    bring_in(owner, empty, file=downloaded(owner, campaign, extension))
    assert armies_of(empty) == armies_of(campaign)
    assert columns_of(empty) == [each for each in columns_of(campaign) if each[1] != "place"]


def test_a_workbook_holds_no_formula(owner, campaign):
    army = factories.Army(campaign=campaign, note="=1+1")
    column = factories.column(campaign, "=A1", numeric=False)
    for name in NAMES:
        factories.unit_of(army, 1, name=name, note=name, own={column.key: name})
    sheet = load_workbook(io.BytesIO(downloaded(owner, campaign, "xlsx").read())).active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}


def test_a_march_outlasts_its_download(owner, campaign):
    army = factories.army_of(campaign, {"Levy": 5})
    ford, fort = (Place.objects.create(campaign=campaign, name=name) for name in ("Ford", "Fort"))
    marches.march(army, ford, 0)
    marches.march(army, fort, 4)
    text = downloaded(owner, campaign).read().decode()
    bring_in(owner, campaign, text.replace("Levy,5", "Levy,6"))
    assert Army.objects.get().position == Position(ford.pk, fort.pk, 4, 0, FIRST_DAY)

    marches.march(army, fort, 0)
    assert "This changes nothing." in text_of(
        preview(owner, campaign, text.replace("Levy,5", "Levy,6"))
    )


def test_a_download_from_version_1_imports(owner, campaign):
    said = json.loads(
        (Path(__file__).parents[1] / "released/version-1/said.json").read_text("utf-8")
    )
    old = "\n".join(said["referees"]["/c/1/roster.csv"])
    bring_in(owner, campaign, old)
    new = downloaded(owner, campaign).read().decode().splitlines()
    assert sorted(",".join(row.split(",")[:9]) for row in new) == sorted(old.splitlines())

    # It marked every unit of a hidden army as hidden.
    Unit.objects.filter(army__name="Owl scouts").update(hidden=False)
    Army.objects.filter(name="Owl scouts").update(hidden=True)
    assert "This changes nothing." in text_of(preview(owner, campaign, old))
