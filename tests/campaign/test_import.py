import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaign.models import Army, Unit, UnitType
from tests import factories
from tests.sheets import boxes, unstamped
from tests.table import form_data, heads, submit, text_of


@pytest.fixture
def address(campaign):
    return reverse("import", args=[campaign.pk])


def confirm(client, address, preview, **typed):
    return client.post(address, form_data(preview).dict() | typed | {"confirm": ""})


def test_nothing_is_saved_before_the_confirmation_and_then_only_once(owner, address):
    text = "The host\n40 huscarls\n20 Bowmen\n5 thegns\nTotal 65"
    preview = submit(owner, address, {"text": text, "new_army": "Host"})
    for part in ("“Total 65”: a total", "20, as Archers", "The campaign has no such type"):
        assert part in text_of(preview)
    assert not Army.objects.exists()

    heavy = UnitType.objects.get(name="Heavy infantry")
    typed = {boxes(preview, "type-")[0]: heavy.pk, boxes(preview, "value-")[1]: "9"}
    for _ in range(2):
        confirm(owner, address, preview, **typed)
    assert heads(Army.objects.get()) == [40, 20, 5]
    assert [unit.type.value for unit in Unit.objects.order_by("pk")] == [8, 6, 9]


def test_text_changed_since_the_preview_is_previewed_again(owner, address):
    preview = submit(owner, address, {"text": "40 levy"})
    assert "Import 1 unit" in text_of(confirm(owner, address, preview, text="400 levy"))
    assert not Unit.objects.exists()


def test_one_unclear_line_stops_the_whole_import(owner, address):
    preview = submit(owner, address, {"text": "40 levy\n20-30 archers"})
    assert "Line 2" in text_of(confirm(owner, address, preview))
    assert not Unit.objects.exists()


def test_an_ambiguous_column_is_asked_about(owner, address):
    asked = submit(owner, address, {"text": "Type,Spring,Autumn\nLevy,40,31\nArchers,20,18"})
    assert "Which column holds the count?" in text_of(asked)
    preview = owner.post(address, form_data(asked).dict() | {"ask-count": 2})
    confirm(owner, address, preview)
    assert heads(Army.objects.get()) == [31, 18]


def test_another_kind_of_file_is_told_what_to_save_it_as(owner, address):
    response = submit(owner, address, {"file": SimpleUploadedFile("army.pdf", b"%PDF-1.7")})
    assert "CSV" in "".join(response.text.split('class="wrong"')[1:])


def test_a_download_imports_back_unchanged(owner, referee, sample):
    factories.unit_of(Army.objects.earliest("pk"), 7, "Levy", name='=HYPERLINK("x"), Ælfric')
    Army.objects.update(destination=None)  # an import starts no march
    first = owner.get(reverse("roster_csv", args=[sample.pk])).content
    assert b",=" not in first
    assert b'"=' not in first

    copy = factories.campaign_of(referee)
    address = reverse("import", args=[copy.pk])
    confirm(owner, address, submit(owner, address, {"file": SimpleUploadedFile("r.csv", first)}))
    second = owner.get(reverse("roster_csv", args=[copy.pk])).content
    assert unstamped(second.decode()) == unstamped(first.decode())


def test_a_windows_file_names_its_alphabet_and_can_be_read_in_another(owner, address):
    def file():
        return SimpleUploadedFile("a.csv", "Name,Type,Count\nHrøð,Levy,4\n".encode("cp1252"))

    preview = submit(owner, address, {"file": file()})
    for alphabet, name in (("Central European", "Hrřđ"), ("Western European", "Hrøð")):
        preview = owner.post(address, form_data(preview).dict() | {"reread": alphabet})
        assert f"read as {alphabet}" in text_of(preview)
        assert name in form_data(preview)["text"]
    assert "Central European (Hrřđ)" in text_of(preview)
    confirm(owner, address, preview)
    assert Unit.objects.get().name == "Hrøð"


def test_a_doubtful_line_is_a_question_and_not_also_an_error(owner, campaign):
    address = reverse("import", args=[campaign.pk])
    page = text_of(owner.post(address, {"text": "Ashby Foot   grit 9   4 stands"}))
    assert "has two numbers. How is it meant? One unit of 9 Ashby Foot" in page
    assert "Write a unit as" not in page
