"""A download that comes back after the campaign has moved on."""

import csv
import io
import re

import pytest
from django.urls import reverse

from battles.backup.restore import restore
from campaign import ledger
from campaign.models import Army, Column, Domain, Place, Unit, UnitType
from campaign.places import marches
from tests import factories
from tests.campaign.as_if_never import stories
from tests.campaign.as_if_never.first import First
from tests.campaign.as_if_never.start import furnish
from tests.sheets import bring_in, confirm, downloaded, everything, preview, send, unstamped
from tests.table import heads, text_of


class Sheet:
    """Host has 100 levy and 20 archers, and Guard a monster. It is downloaded at once."""

    def __init__(self, client, campaign):
        self.client, self.campaign = client, campaign
        units = {"Levy": 100, "Archers": 20}
        self.host = factories.army_of(campaign, units, name="Host", domain__name="Wend")
        self.guard = factories.army_of(campaign, {"Monster": 1}, name="Guard", domain__name="Fen")
        self.levy, self.archers = self.host.units.order_by("pk")
        self.food = factories.column(campaign, "Food", "army")
        self.post(self.host, **{self.food.key: "50"})
        text = downloaded(client, campaign).read().decode("utf-8-sig")
        self.rows = list(csv.DictReader(io.StringIO(text)))

    def post(self, row, **now):
        row.refresh_from_db()
        return ledger.post(self.campaign, "revise", ledger.changes_to(row, **now))

    def text(self):
        writer = csv.DictWriter(text := io.StringIO(), self.rows[0])
        writer.writeheader()
        writer.writerows(self.rows)
        return text.getvalue()

    def preview(self):
        return preview(self.client, self.campaign, self.text())

    def bring_in(self):
        confirm(self.client, self.preview())

    def answer(self, answer):
        page = self.preview()
        assert "Answer the questions" in text_of(send(self.client, page, confirm="", rest_new="on"))
        (question,) = set(re.findall(r'name="(ask-\w+)"', page.text))
        return send(self.client, page, **{question: answer})


@pytest.fixture
def sheet(owner, campaign):
    return Sheet(owner, campaign)


def test_cells_that_were_not_edited_change_nothing(owner, campaign, sheet):
    factories.correct(sheet.levy, 70, 5)
    factories.unit_of(sheet.host, 8, "Levy")
    sheet.post(sheet.archers, army_id=sheet.guard.pk, name="Bows", wage=2, hidden=True, position=1)
    sheet.post(sheet.levy, type_id=UnitType.objects.get(name="Heavy infantry").pk)
    sheet.post(sheet.archers.type, value=9, name="Longbows")
    sheet.post(sheet.host, name="Great Host", morale=3, **{sheet.food.key: "10"})
    sheet.post(sheet.guard, domain_id=sheet.host.domain_id)
    sheet.post(sheet.host.domain, name="New Wend")
    sheet.post(sheet.food, name="Rations")
    ledger.reverse(sheet.post(sheet.guard, morale=1))
    marches.march(sheet.host, Place.objects.create(campaign=campaign, name="Ford"), 0)
    Unit.objects.filter(pk=sheet.levy.pk).update(note="Written since")
    page = text_of(sheet.preview())
    assert "This changes nothing. " in page
    assert "0 absent" in page

    sheet.rows[1]["Count"] = "25"
    sheet.rows.append({"Army": "Host", "Domain": "Wend", "Type": "Archers", "Count": "3"})
    sheet.bring_in()
    assert (heads(sheet.host), heads(sheet.guard)) == ([70, 8, 3], [25, 1])
    assert (Army.objects.count(), Domain.objects.count(), Column.objects.count()) == (2, 2, 1)
    assert UnitType.objects.get(name="Longbows").units.count() == 2
    assert "This changes nothing. " in text_of(sheet.preview())


@pytest.mark.parametrize(("answer", "count"), [("sheet", 110), ("app", 70), ("both", 80)])
def test_a_count_that_changed_in_both_is_asked_about(owner, sheet, answer, count):
    factories.correct(sheet.levy, 70, 0)
    sheet.rows[0]["Count"], sheet.rows[1]["Count"] = "110", "21"
    page = sheet.answer(answer)
    assert "Count has changed both in the sheet and in the app. It was 100." in text_of(page)
    assert "The app’s, plus the sheet’s 10: 80" in text_of(page)
    confirm(owner, page)
    assert heads(sheet.host) == [count, 21]


def test_an_armys_cell_is_asked_about_once(owner, sheet):
    sheet.post(sheet.host, **{sheet.food.key: "10"})
    for row in sheet.rows[:2]:
        row["Food [army]"] = "80"
    confirm(owner, sheet.answer("both"))
    assert Army.objects.get(name="Host").own == {sheet.food.key: "40"}


def test_a_note_is_asked_about_though_no_posting_tells_of_it(owner, sheet):
    Unit.objects.filter(pk=sheet.levy.pk).update(note="The app’s")
    sheet.rows[0]["Note"], sheet.rows[1]["Note"] = "Mine", "Only mine"
    confirm(owner, sheet.answer("app"))
    assert [unit.note for unit in sheet.host.units.order_by("pk")] == ["The app’s", "Only mine"]


@pytest.mark.parametrize(("answer", "left"), [("app", [90]), ("new", [90, 20])])
def test_a_unit_that_has_gone_comes_back_only_if_asked_for(owner, sheet, answer, left):
    sheet.post(sheet.archers, archived=True)
    sheet.rows[0]["Count"] = "90"
    confirm(owner, sheet.answer(answer))
    assert heads(sheet.host) == left


def test_a_deleted_row_says_if_its_unit_changed_and_a_newcomer_is_not_absent(owner, sheet):
    factories.correct(sheet.archers, 30, 0)
    factories.unit_of(sheet.host, 8, "Monster")
    del sheet.rows[1]
    page = sheet.preview()
    assert "Archive 30 archers, changed since the download" in text_of(page)
    confirm(owner, page, drop_all="on")
    assert heads(sheet.host) == [100, 8]


def test_a_new_row_does_not_overwrite_a_newcomer(owner, sheet):
    factories.unit_of(sheet.host, 8, "Levy")
    sheet.rows.append({"Army": "Host", "Type": "Levy", "Count": "3"})
    assert "Which unit is “3 Levy” in Host?" in text_of(sheet.preview())


def test_a_copied_row_brings_no_old_cell_of_its_army(sheet):
    sheet.post(sheet.host, morale=3, name="Great Host", **{sheet.food.key: "10"})
    sheet.rows.insert(0, sheet.rows[0] | {"Count": "7"})
    sheet.bring_in()
    host = Army.objects.get(name="Great Host")
    assert (heads(host), host.morale, host.own) == ([7, 100, 20], 3, {sheet.food.key: "10"})


def test_a_moved_units_row_does_not_edit_its_new_army(sheet):
    sheet.post(sheet.archers, army_id=sheet.guard.pk)
    sheet.rows[1]["Morale"] = "1"
    page = text_of(sheet.preview())
    assert "Archers has had another army since the download, so its Morale" in page
    assert "This changes nothing" in page


def test_a_location_that_changed_in_both_is_asked_about(owner, campaign, sheet):
    for name, days in (("Ford", 0), ("Fort", 4)):
        marches.march(sheet.host, Place.objects.create(campaign=campaign, name=name), days)
    sheet.rows[0]["Location"] = "Vale"
    assert "This changes nothing. " in text_of(sheet.answer("app"))
    confirm(owner, sheet.answer("sheet"))
    host = Army.objects.get(name="Host")
    assert (host.place.name, host.destination) == ("Vale", None)


def test_without_a_stamp_ids_find_a_renamed_army_and_domain(owner, campaign, sheet):
    sheet.post(sheet.host, name="Great Host")
    sheet.post(sheet.host.domain, name="New Wend")
    text = unstamped(sheet.text())
    before = everything(campaign)
    assert "This changes nothing. " in text_of(preview(owner, campaign, text))
    bring_in(owner, campaign, text.replace("Levy,100", "Levy,90"))
    assert (heads(sheet.host), everything(campaign)[1]) == ([90, 20], before[1])

    Army.objects.filter(name="Guard").update(name="Watch")  # as earlier releases did
    assert "Which army is Guard? Watch, which has" in text_of(preview(owner, campaign, text))


def test_a_column_that_was_archived_stays_so(sheet):
    sheet.post(sheet.food, archived=True)
    page = text_of(sheet.preview())
    assert "“Food” has been archived since the download" in page
    assert "This changes nothing. " in page


def test_the_stamp_outlasts_a_restore(owner, referee, campaign, sheet):
    factories.correct(sheet.levy, 70, 0)
    file = owner.get(reverse("download_campaign", args=[campaign.pk]))
    restored = restore(file.getvalue(), referee)
    assert "This changes nothing. " in text_of(preview(owner, restored, sheet.text()))


@pytest.mark.parametrize("seed", [1, 10, 24])
def test_whatever_has_happened_a_download_that_was_not_edited_changes_nothing(
    owner, campaign, seed
):
    furnish(campaign)
    first, steps = First(owner, campaign), stories.entangled(seed)
    for step in steps[:3]:
        first.play(step)
    file = downloaded(owner, campaign)
    for step in steps[3 : 3 + 2 * len(steps) // 3]:
        first.play(step)
    page = preview(owner, campaign, file=file)
    assert "changed both" not in text_of(page)
    page = send(owner, page, **dict.fromkeys(re.findall(r'name="(ask-\w+)"', page.text), "app"))
    assert 'name="confirm"' not in page.text, (first.told, text_of(page).partition("What would")[2])
