import pytest

from campaign import links
from tests import factories
from tests.campaign.time import war


@pytest.fixture
def host_of(campaign):
    """An army of 137 levy, for a new domain of that name."""
    war.settle(campaign, day=1, period="week", period_days=7, recovery_days=5)
    campaign.sessions.get_or_create(number=1, shared=True)
    links.make(campaign, None)

    def host_of(name, linked=True):
        army = factories.army_of(campaign, {"Levy": 137}, name=f"{name} host", domain__name=name)
        if linked:
            links.make(campaign, army.domain)
        return army

    return host_of


@pytest.fixture
def thar(host_of):
    return host_of("Thar")


@pytest.fixture
def agra(host_of):
    return host_of("Agra")


@pytest.fixture
def foe(host_of):
    return host_of("Foe", linked=False)
