"""The system's own Firefox, which downloads nothing and talks only to the tests' server."""

import os

import pytest
from django.conf import settings
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

from tests import needs
from tests.firefox.tab import Tab
from tests.servers import Server, session_of

# geckodriver turns off updates and telemetry. This is the rest of the background traffic.
OFFLINE = {
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@pytest.fixture(scope="package")
def firefox():
    options = FirefoxOptions()
    options.binary_location = needs.program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    options.preferences.update(OFFLINE)
    # Without this, a released Firefox ignores services.settings.server.
    env = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    # Given a driver's path, Selenium does not go looking for one.
    service = FirefoxService(needs.program("geckodriver"), env=env)
    with Firefox(options, service) as driver:
        driver.set_window_size(1280, 1000)
        yield driver


@pytest.fixture(scope="package")
def server(firefox, django_db_setup):
    with Server() as running:
        yield running


@pytest.fixture
def new_tab(transactional_db, firefox, server):
    """Fails the test if a script throws."""
    complaints, home = [], firefox.current_window_handle
    listener = firefox.script.add_javascript_error_handler(complaints.append)
    yield lambda: Tab(firefox, server.url)
    firefox.script.remove_javascript_error_handler(listener)
    for handle in set(firefox.window_handles) - {home}:
        firefox.switch_to.window(handle)
        firefox.delete_all_cookies()
        firefox.close()
    firefox.switch_to.window(home)
    assert not complaints


@pytest.fixture
def desk(new_tab, firefox, referee):
    """The referee's tab, logged in."""
    tab = new_tab()
    tab.go("/healthz")
    firefox.add_cookie({"name": settings.SESSION_COOKIE_NAME, "value": session_of(referee)})
    return tab
