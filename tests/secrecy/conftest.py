import pytest

from battles.exports import png


@pytest.fixture
def pictures_as_text(monkeypatch):
    """A PNG is drawn from its SVG alone, in which a secret can be seen."""
    monkeypatch.setattr(png, "draw", lambda svg: svg.encode())
