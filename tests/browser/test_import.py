from openpyxl import Workbook

from campaign.models import Army
from tests.browser.steps import press, shown
from tests.table import heads


def test_a_sheet_of_25_armies_comes_in_and_then_comes_in_changed(desk, server, campaign, tmp_path):
    book = Workbook()
    sheet = book.active
    sheet.append(["Realm", "Army", "Commander", "Location", "Unit", "Type", "Men", "Wage"])
    for n in range(25):
        army = [f"Realm {n % 4}", f"Host {n}"]
        sheet.append([*army, f"Captain {n}", f"Town {n % 9}", "Guard", "Heavy infantry", 34, 3])
        sheet.append([*army, None, None, None, "Archers", 12, 1.5])

    def upload():
        book.save(tmp_path / "armies.xlsx")
        desk.goto(f"{server.url}/c/{campaign.pk}/import/")
        desk.get_by_label("Or choose a file").set_input_files(tmp_path / "armies.xlsx")
        press(desk, "Preview")

    upload()
    press(desk, "Import 50 units")
    shown(desk).to_contain_text("Imported 50 units.")
    armies = Army.objects.order_by("pk")
    assert [
        (a.commander.name, a.place.name, [u.wage for u in a.units.order_by("pk")]) for a in armies
    ] == [(f"Captain {n}", f"Town {n % 9}", [3, 1.5]) for n in range(25)]

    sheet["G2"], sheet["C4"], sheet["D4"] = 41, "Osric", "Town 7"
    sheet.delete_rows(7)
    sheet.append(["Realm 0", "Host 0", None, None, None, "Levy", 80])
    upload()
    for told in (
        "1 new, 1 changed, 48 unchanged, 1 absent",
        "34 → 41",
        "Commander Captain 1 → Osric",
        "Location Town 1 → Town 7",
        "22 armies unchanged",
    ):
        shown(desk).to_contain_text(told)
    desk.get_by_label("Archive 12 archers").check()
    press(desk, "Update the rosters")
    shown(desk).to_contain_text("1 new, 1 changed and 1 archived")
    assert [heads(army) for army in armies.all()[:3]] == [[41, 12, 80], [34, 12], [34]]
    assert (armies.count(), campaign.postings.count()) == (25, 2)
