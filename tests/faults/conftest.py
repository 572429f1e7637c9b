import pytest

from tests.servers import session_of


@pytest.fixture
def session(transactional_db, referee):
    """The owner's login, with data that other processes can see."""
    return session_of(referee)
