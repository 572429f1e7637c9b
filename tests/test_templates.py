"""djlint leaves some long lines whole, and skips the templates of downloads and pictures."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
COLUMNS = 120


def test_no_template_line_is_too_long():
    templates = [
        path
        for folder in ("templates", "battles/systems")
        for path in sorted((ROOT / folder).rglob("*"))
        if path.suffix in (".html", ".svg", ".xml")
    ]
    too_long = [
        f"{path.relative_to(ROOT)}:{number}"
        for path in templates
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if len(line) > COLUMNS
    ]
    assert templates
    assert too_long == []
