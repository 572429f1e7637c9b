import pytest

pytest.register_assert_rewrite("tests.firefox.tab")
