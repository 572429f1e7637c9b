"""The referee on the laptop and through a tunnel, in one browser."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.tunnel import NAME, tunnelled


def test_logging_in_and_saving_work_both_ways(
    browser_type, browser_type_launch_args, transactional_db, sample, referee
):
    referee.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6)  # as the server hashes
    referee.save()
    to_loopback = [f"--host-resolver-rules=MAP {NAME} 127.0.0.1", "--no-proxy-server"]
    with (
        tunnelled() as tunnel,
        browser_type.launch(**browser_type_launch_args, args=to_loopback) as browser,
    ):
        page = browser.new_page(ignore_https_errors=True)
        for site in (tunnel.app.url, tunnel.url):
            page.goto(f"{site}/c/{sample.pk}/share/")
            page.locator("[name=username]").fill(referee.username)
            page.locator("[name=password]").fill(PASSWORD)
            page.locator("[name=password]").press("Enter")
            page.get_by_role("button", name="Replace").first.click()
            expect(page.locator("body")).to_contain_text("is replaced")
            assert f"{tunnel.url}/p/{sample.links.earliest('pk').token}/" in page.content()
        logins = [each for each in page.context.cookies() if each["name"] == "marchwarden_session"]
        assert {each["domain"]: each["secure"] for each in logins} == {
            "127.0.0.1": False,
            NAME: True,
        }
