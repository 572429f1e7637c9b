"""A player's phone that keeps all that it is sent."""

import re
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.steps import press, send
from tests.servers import Visitor


class Phone:
    def __init__(self, context, server, link):
        self.server, self.root, self.received = server, link.get_absolute_url(), []
        self.name, self.page, self.errors = link.domain.name, context.new_page(), []
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        context.route(f"{server.url}{self.root}**", self._keep)
        self.page.goto(f"{server.url}{self.root}orders/")

    def _keep(self, route):
        """On its way in, since a browser forgets an answer when it leaves the page."""
        answer = route.fetch(max_redirects=0)
        self.received.append(f"{answer.headers} {answer.body().decode(errors='replace')}")
        route.fulfill(response=answer)

    def poll(self):
        with self.page.expect_response(re.compile("seen=")):
            self.page.evaluate("htmx.trigger(document.body, 'wake')")

    def everything(self):
        """All that it has been sent, once it has followed every link and polled every page."""
        self.poll()
        visitor, found = Visitor(self.server), [self.root, f"{self.root}sightings/"]
        with closing(visitor.link):
            for address in found:
                if (answer := visitor.get(address)).status == 404:
                    continue
                assert answer.status in (200, 302), address
                self.received.append(answer.text)
                if 'id="live"' in answer.text:
                    polled = visitor.get(f"{address}?seen=nothing", {"HX-Request": "true"})
                    self.received.append(polled.text)
                linked = re.findall(rf'href="({re.escape(self.root)}[^"?#]*)', answer.text)
                found += sorted(set(linked) - set(found))
        assert not self.errors
        return "\n".join(self.received)

    def order(self, army, route, words):
        self.page.get_by_label("For", exact=True).select_option(army)
        for place in route:
            self.page.locator(f".pin[data-name='{place}']").click()
        self._send(words)

    def letter(self, to, words):
        self.page.get_by_label("Write", exact=True).select_option(to)
        self._send(words)

    def _send(self, words):
        self.page.get_by_label("Your words").fill(words)
        send(self.page, "Send")
        self.entry(words).to_contain_text("With the referee")

    def ready(self):
        press(self.page, "Ready")
        expect(self.page.locator(".readiness")).to_contain_text("you are ready")

    def entry(self, words):
        return expect(self.page.locator(".messages li", has_text=words))
