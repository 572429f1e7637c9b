"""An import keeps the columns that it does not know."""

import re

from campaign import ledger
from campaign.fields.own import MAX_COLUMNS
from campaign.models import Army, Campaign, Column, Domain, Unit, UnitType
from tests import factories
from tests.sheets import boxes, bring_in, columns_of, confirm, downloaded, everything, preview, send
from tests.table import text_of

SHEET = """#,Domain,Army,Type,Count,Rating,Loyalty,Supplies,Faith
1,Wend,Host,Levy,40,1,+2,"1,200",Old gods
2,Wend,Host,Archers,20,2.5,-1,1200,Old gods
3,Wend,Guard,Levy,10,1,0,300,Old gods
4,Fen,Raiders,Archers,5,2.5,n/a,80,None
"""


def cells(model, name, /, **filters):
    key = Column.objects.get(name=name, archived=False).key
    return [row.own.get(key, "") for row in model.objects.filter(**filters).order_by("pk")]


def test_each_belongs_where_it_is_constant_and_one_undo_removes_them(owner, campaign):
    before = everything(campaign)
    bring_in(owner, campaign, SHEET)
    assert columns_of(campaign) == [
        ("Rating", "type", True, ""),
        ("Loyalty", "unit", True, ""),
        ("Supplies", "army", True, ""),
        ("Faith", "domain", False, ""),
    ]
    assert cells(UnitType, "Rating", name="Archers") == ["2.5"]
    assert cells(Unit, "Rating") == [""] * 4
    assert cells(Unit, "Loyalty") == ["2", "−1", "0", ""]
    assert cells(Army, "Supplies") == ["1,200", "300", "80"]
    assert cells(Domain, "Faith") == ["Old gods", "None"]
    assert "This changes nothing." in text_of(preview(owner, campaign, SHEET))
    after = everything(campaign)
    for expected in (before, after):
        ledger.reverse(campaign.postings.latest("pk"))
        assert everything(campaign) == expected


def test_the_one_preview_can_change_or_drop_a_column(owner, campaign):
    page = preview(owner, campaign, SHEET)
    parts, holds = boxes(page, "part-"), boxes(page, "holds-")
    refused = send(owner, page, confirm="", **{parts[1]: "army"})
    assert "The rows of Host disagree about its Loyalty" in text_of(refused)
    confirm(owner, page, **{holds[0]: "head", parts[1]: "type", parts[2]: "", holds[3]: "words"})
    assert columns_of(campaign)[:2] == [
        ("Rating", "type", True, "head"),
        ("Loyalty", "type", True, ""),
    ]
    assert not Column.objects.filter(name="Supplies")
    assert cells(UnitType, "Loyalty", name="Levy") == ["2"]
    assert cells(Unit, "Loyalty") == ["", "", "0", ""]


def test_a_heading_fills_its_column_without_changing_other_units(owner, campaign):
    bring_in(owner, campaign, SHEET)
    factories.column(campaign, "Morale")
    page = preview(
        owner, campaign, "Army,Type,Count,RATING,morale,Loyalty\nGuard,Levy,10,3,-2,high"
    )
    assert "Loyalty: “high” is not a number" in text_of(page)
    confirm(owner, page)
    assert cells(UnitType, "Rating", name="Levy") == ["1"]
    assert [cells(Unit, name)[2] for name in ("Rating", "Morale", "Loyalty")] == ["3", "−2", "0"]


def test_an_edited_download_sets_and_empties_cells_and_a_moved_row_takes_none(owner, campaign):
    bring_in(owner, campaign, SHEET)
    text = downloaded(owner, campaign).read().decode()
    text = text.replace("Wend,Guard", "Fen,Raiders").replace(",2.5,,-1,1200", ",4,7,,900")
    bring_in(owner, campaign, text)
    assert cells(Army, "Supplies") == ["900", "300", "80"]
    assert cells(Domain, "Faith") == ["Old gods", "None"]
    assert cells(UnitType, "Rating", name="Archers") == ["4"]
    assert (cells(Unit, "Rating")[1], cells(Unit, "Loyalty")[1]) == ("7", "")
    assert "This changes nothing." in text_of(preview(owner, campaign, text))


def test_columns_past_the_limit_or_too_long_are_left_out_and_it_says_so(owner, campaign):
    names = ",".join(f"C{n}" for n in range(MAX_COLUMNS + 1))
    page = preview(owner, campaign, f"Type,Count,Tale,{names}\nLevy,4,{'x' * 101}{',1' * 31}")
    for said in ("A campaign can have 30 of its own", "over 100 characters"):
        assert said in text_of(page)
    greedy = send(owner, page, confirm="", **{boxes(page, "part-")[-1]: "unit"})
    assert "Leave out 1 more" in text_of(greedy)
    confirm(owner, page)
    assert Column.objects.count() == MAX_COLUMNS


def test_other_rules_meet_no_built_in_figure_and_own_those_headings(owner, campaign):
    Campaign.objects.update(systems=["other"])
    built_in = re.compile("combat value|worth|morale|attrition", re.I)
    page = preview(owner, campaign, "5 wyrms")
    assert not built_in.search(text_of(page))
    confirm(owner, page)
    assert not built_in.search(downloaded(owner, campaign).read().decode())
    bring_in(owner, campaign, "Army,Type,Count,Morale,Value,Worth\nA,Levy,4,-1,70,x")
    assert [cells(Unit, name)[1] for name in ("Morale", "Value", "Worth")] == ["−1", "70", "x"]
    assert UnitType.objects.get(name="Levy").value != 70
