"""Pytest skips a test that has no cases, so an emptied file would pass unnoticed."""

import json
from itertools import chain

import pytest

from tests.test_cases import FILES


@pytest.mark.parametrize("stem", list(chain(*FILES.values())))
def test_a_case_file_has_cases(request, stem):
    path = request.config.getoption("--cases") / f"{stem}.json"
    assert json.loads(path.read_text(encoding="utf-8"))
