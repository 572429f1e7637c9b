"""One Firefox window. Things are found by CSS selector, and waited for."""

from contextlib import contextmanager, suppress

from selenium.common import StaleElementReferenceException, TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait


class Tab:
    def __init__(self, driver, site):
        driver.switch_to.new_window("window")
        self._driver, self._site, self._handle = driver, site, driver.current_window_handle

    @property
    def driver(self):
        if self._driver.current_window_handle != self._handle:
            self._driver.switch_to.window(self._handle)
        return self._driver

    def go(self, path):
        self.driver.get(self._site + path)

    def until(self, holds, what):
        wait = WebDriverWait(self.driver, 15, 0.05, [StaleElementReferenceException])
        return wait.until(holds, f"Waited in vain for {what}")

    def find(self, selector):
        return self.until(lambda driver: driver.find_element(By.CSS_SELECTOR, selector), selector)

    def values(self, selector):
        boxes = self.driver.find_elements(By.CSS_SELECTOR, selector)
        return [box.get_property("value") for box in boxes]

    def shows(self, selector, words):
        with suppress(TimeoutException):  # the assertion says what is there instead
            self.until(lambda _: words in self.find(selector).text, words)
            return
        assert words in self.find(selector).text

    def keys(self, *typed):
        """To whatever has the focus."""
        ActionChains(self.driver).send_keys(*typed).perform()

    def has_focus(self, selector):
        return self.driver.execute_script(
            "return document.activeElement.matches(arguments[0])", selector
        )

    def tab_to(self, selector):
        """By keyboard alone, unfolding whatever it is folded in."""
        self.find(selector)
        for _ in range(150):
            if self.has_focus(selector):
                return
            if self.has_focus(f"details:not([open]):has({selector}) > summary"):
                self.keys(Keys.ENTER)
            self.keys(Keys.TAB)
        raise AssertionError(f"Tab never reaches {selector}")

    @contextmanager
    def replacing(self, selector):
        """Waits until this part of the page, or with "html" all of it, is drawn afresh."""
        old = self.find(selector)
        yield
        self.until(staleness_of(old), f"a new {selector}")
        loaded = "return document.readyState === 'complete'"
        self.until(lambda driver: driver.execute_script(loaded), "the page to load")

    def enter(self, *typed, replacing=".question"):
        with self.replacing(replacing):
            self.keys(*typed, Keys.ENTER)
