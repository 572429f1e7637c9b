import doctest
import re
from datetime import date
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from django.urls import reverse

from tests import table
from tests.table import text_of

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"


def test_the_python_examples_run():
    failed, attempted = doctest.testfile(str(DOCS / "python.md"), False, encoding="utf-8")
    assert (failed, attempted > 20) == (0, True)


def test_the_example_report_is_a_real_export(owner, sample):
    exported = owner.get(table.titled(sample, "Raid").url("export_battle") + "?download")
    assert exported.text == (DOCS / "example-report.md").read_text(encoding="utf-8")


def test_the_example_recap_is_a_real_export(owner, sample):
    sample.sessions.update(date=date(2026, 10, 2))
    sample.pictures.update(shared=True)
    exported = owner.get(reverse("export_recap", args=[sample.pk, 2]) + "?zip=post")
    with ZipFile(BytesIO(exported.getvalue())) as packed:
        text = packed.read(f"session-2-c{sample.pk}/post.md").decode()
    example = (DOCS / "example-recap.md").read_text(encoding="utf-8")
    assert text == example.replace("example-map.webp", "map.png")


def test_the_rules_page_is_the_rules_document(client):
    page, text = client.get("/rules/"), (DOCS / "rules.md").read_text(encoding="utf-8")
    assert page.text.count('class="ruling"') == text.count("**Ruling") > 10
    assert text.splitlines()[-1] in text_of(page)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_between_the_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *DOCS.glob("*.md")]:
        links = re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8"))
        for name, anchor in links:
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors_of(target), (page.name, name, anchor)
