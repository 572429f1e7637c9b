import pytest
from django.conf import settings

from tests import needs
from tests.servers import Server, session_of

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | {
        "executable_path": needs.program(*BROWSERS),
        "ignore_default_args": ["--disable-back-forward-cache"],  # as people have it
    }


@pytest.fixture(scope="session")
def server(browser, django_db_setup):
    with Server() as running:
        yield running


@pytest.fixture
def page(transactional_db, page):
    """Fails the test if a script throws, or the page breaks its own security policy."""
    complaints = []
    page.on("pageerror", complaints.append)
    page.on(
        "console", lambda said: "Content Security" in said.text and complaints.append(said.text)
    )
    page.set_default_timeout(10_000)
    yield page
    page.goto("about:blank")
    assert not complaints


@pytest.fixture
def desk(page, server, referee):
    """The referee's page, logged in."""
    cookie = {"name": settings.SESSION_COOKIE_NAME, "value": session_of(referee), "url": server.url}
    page.context.add_cookies([cookie])
    return page
