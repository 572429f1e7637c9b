"""Places in from a sheet, and out as one."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from campaign import ledger
from campaign.models import Campaign, Column, Domain, Place
from campaign.places import map as the_map
from tests.sheets import confirm, send
from tests.table import form_data, text_of

SHEET = """The shires
Town\tHeld by\tIncome (gp)\tDefence\tSecret\tNotes\tPin\tPeople\tMarket
Oxford\tMercia\t1,200\tx1.5\t\tWalled\t25, 40.5\t4000\tFridays
Lair\tThe Cult\t\t2\tyes\t=dragon\t\t-3\t
Ford\t\t30 gp\t\tknown to Mercia\t\t\t\t
"""


def preview(client, campaign, text="", **typed):
    return client.post(reverse("import_places", args=[campaign.pk]), {"text": text, **typed})


def download(client, campaign):
    content = client.get(reverse("places_csv", args=[campaign.pk])).content
    return SimpleUploadedFile("places.csv", content)


def places(campaign):
    live = {"campaign": campaign, "archived": False}
    columns = dict(Column.objects.filter(**live).values_list("key", "name"))
    domains = dict(Domain.objects.filter(**live).values_list("key", "name"))
    return {
        p.name: (
            p.domain and (p.domain.name, p.domain.hidden),
            *(p.income, p.defence, p.note, p.x, p.y),
            p.hidden if isinstance(p.hidden, bool) else [domains[key] for key in p.hidden],
            {columns[key]: cell for key, cell in p.own.items()},
        )
        for p in Place.objects.filter(**live)
    }


@pytest.fixture
def shires(owner, campaign):
    confirm(owner, preview(owner, campaign, SHEET))
    return places(campaign)


def test_a_sheet_comes_in_as_one_posting_that_can_be_taken_back(owner, campaign):
    page = preview(owner, campaign, SHEET)
    assert "The Cult (hidden)" in text_of(page)
    assert places(campaign) == {}
    confirm(owner, page)
    own = {"People": "4,000", "Market": "Fridays"}
    assert places(campaign) == {
        "Oxford": (("Mercia", False), 1200, 1.5, "Walled", 0.25, 0.405, False, own),
        "Lair": (("The Cult", True), None, 2, "=dragon", None, None, True, {"People": "−3"}),
        "Ford": (None, 30, 1, "", None, None, ["Mercia"], {}),
    }
    ledger.reverse(campaign.postings.get())
    assert not any(m.objects.filter(archived=False).exists() for m in (Place, Domain, Column))


def test_a_download_reads_back_here_and_in_another_campaign(owner, referee, campaign, shires):
    Place.objects.filter(name="Ford").update(note="Two\n\nlines; ¶")
    page = preview(owner, campaign, file=download(owner, campaign))
    assert "3 places would stay the same" in text_of(page)
    assert "Import the places" not in text_of(page)
    other = Campaign.objects.create(name="Other")
    other.memberships.create(referee=referee, owner=True)
    confirm(owner, preview(owner, other, file=download(owner, campaign)))
    assert places(other) == places(campaign)


def test_only_filled_cells_change_and_taking_back_restores_them(owner, referee, campaign, shires):
    text = "Name;Owner;Income;People;Pin X;Pin Y\noxford;nobody;;4100;;\nLair;mercia;5;;1,5;2"
    page = preview(owner, campaign, text)
    assert "passes from Mercia to nobody · People 4,000 → 4,100" in text_of(page)
    confirm(owner, page)
    assert places(campaign)["Oxford"][:6] == (None, *shires["Oxford"][1:6])
    assert places(campaign)["Lair"][:7] == (("Mercia", False), 5, 2, "=dragon", 0.015, 0.02, True)
    assert "Lair: pinned" in text_of(owner.get(reverse("history", args=[campaign.pk])))
    assert places(restore(write(campaign), referee)) == places(campaign)
    ledger.reverse(campaign.postings.latest("pk"))
    assert places(campaign) == shires


@pytest.mark.parametrize(
    ("text", "tick"),
    [("Name,Hidden\nLair,no", "reveal"), ("Name,X,Y\nOxford,25,9", "move_pins")],
)
def test_a_secret_and_a_pin_stay_unless_the_referee_says(owner, campaign, shires, text, tick):
    page = preview(owner, campaign, text)
    assert "would change nothing" in text_of(send(owner, page, confirm=""))
    confirm(owner, page, **{tick: "on"})
    assert places(campaign) != shires
    ledger.reverse(campaign.postings.latest("pk"))
    assert places(campaign) == shires


def test_a_pin_that_was_moved_since_stays_when_its_import_is_taken_back(owner, campaign, shires):
    confirm(owner, preview(owner, campaign, "Name,X,Y\nOxford,25,9"), move_pins="on")
    the_map.pin(Place.objects.get(name="Oxford"), 0.5, 0.09)
    ledger.reverse(campaign.postings.latest("pk"))
    assert places(campaign)["Oxford"][4:6] == (0.5, 0.09)


def test_a_secret_outlives_taking_back_its_import(owner, campaign, shires):
    ledger.reverse(campaign.postings.get())
    confirm(owner, preview(owner, campaign, "Name,Owner\nLair,The Cult"))
    lair = Place.objects.get(archived=False)
    assert (lair.hidden, lair.domain.hidden, lair.domain.archived) == (True, True, False)


def test_a_column_can_be_dropped(owner, campaign):
    page = preview(owner, campaign, SHEET)
    confirm(owner, page, keep=form_data(page).getlist("keep")[:1])
    assert [(c.name, c.part, c.numeric) for c in Column.objects.all()] == [
        ("People", "place", True)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Oxford,Mercia", "One of them must be Name"),
        ("Name,Income\nOxford,3 sp", "Type it in gp"),
        ("Name,Income (sp)\nOxford,3", "Type it in gp"),
        ("Name;Income\nOxford;1.200", "two ways"),
        ("Name,Income\nOxford,1,200", "one cell for each heading"),
        ("Name,Defence\nOxford,walls", "the defence “walls”"),
        ("Name,X,Y\nOxford,140,3", "0 to 100"),
        ("Name,X,Y\nOxford,14,", "two percentages"),
        ("Name,Hidden\nOxford,maybe", "Write yes or no"),
        ("Name\nOxford\nOXFORD", "Lines 2 and 3"),
        ("Name,Size,size\nOxford,1,2", "one heading"),
    ],
)
def test_a_doubtful_sheet_is_refused_and_kept(owner, campaign, text, message):
    page = send(owner, preview(owner, campaign, text), confirm="")
    assert message in text_of(page)
    assert form_data(page)["text"].strip() == text
    assert not Place.objects.exists()


def test_a_change_since_the_preview_is_shown_first(owner, campaign, shires):
    page = preview(owner, campaign, "Name,Income\nOxford,5")
    Place.objects.filter(name="Oxford").update(income=7)
    assert "income 7 → 5" in text_of(send(owner, page, confirm=""))


def test_a_preview_takes_no_more_queries_for_more_places(owner, campaign, shires):
    def queries(many):
        rows = "".join(f"\nTown {n},Realm {n},{n}" for n in range(many))
        with CaptureQueriesContext(connection) as made:
            preview(owner, campaign, f"Name,Owner,People{rows}")
        return len(made)

    assert queries(2) == queries(40)
