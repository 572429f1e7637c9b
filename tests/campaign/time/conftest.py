import pytest

from tests.campaign.time.war import host, settle


@pytest.fixture
def dated(campaign):
    """It is Day 1, wounds take ten days, and paydays are Days 8, 15 and so on."""
    settle(campaign, day=1, recovery_days=10, period="week", period_days=7)
    return campaign


@pytest.fixture
def red(dated):
    return host(dated, "Red", "Ash")


@pytest.fixture
def blue(dated):
    return host(dated, "Blue", "Birch")
