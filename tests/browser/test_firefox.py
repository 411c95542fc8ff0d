"""The editor's main loop in Firefox, which Playwright cannot drive without a build of its own."""

import time
from contextlib import suppress
from pathlib import Path

import pytest
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from gpal.service.projects import set_strategy
from tests.projects import exported, make_project

# Firefox's own requests. Any that is left finds no address, as the test's server needs no name.
NO_BACKGROUND_NETWORKING = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}
PAIRS = [
    ("Open the lid.", "Öffne Deckel."),
    ("Press ⟦1⟧Start⟦/1⟧.", "Drücke Start."),
    ("Add 250 ml.", "Gib 250 ml dazu."),
    ("Wash it.", "Wasche es."),
]
WATCH_ERRORS = """
window.errors = [];
addEventListener("error", ({ error }) => error && errors.push(`${error} ${error.stack}`));
addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason} ${reason.stack}`));
"""


@pytest.fixture
def firefox(firefox_paths, monkeypatch):
    for name in ("SE_OFFLINE", "SE_AVOID_STATS"):  # Selenium Manager's downloads and statistics
        monkeypatch.setenv(name, "true")
    program, driver = (Path(path).resolve() for path in firefox_paths)
    options = FirefoxOptions()
    options.binary_location = str(program)
    options.add_argument("-headless")
    for name, value in NO_BACKGROUND_NETWORKING.items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(str(driver))) as browser:
        browser.implicitly_wait(60)
        yield Window(browser)


class Window:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def shows(self, part, text):
        with suppress(TimeoutException):
            WebDriverWait(self.browser, 60, 0.05).until(lambda _: text in self.read(part))
        assert text in self.read(part), self.find(".gpal-editor").text

    def read(self, part):
        return self.find(f"[data-part={part}]").text

    def press(self, keys, *held):
        actions = ActionChains(self.browser)
        for key in held:
            actions.key_down(key)
        actions.send_keys(keys)
        for key in held:
            actions.key_up(key)
        actions.perform()

    def write(self, text):
        self.press("a", Keys.CONTROL)
        self.press(text)

    def submit(self):
        self.press(Keys.ENTER, Keys.CONTROL)

    @property
    def text(self):
        return self.find("#gpal-post-edit").get_property("value")


def test_a_job_is_post_edited_by_keyboard(server, firefox):
    project = make_project(server.db, PAIRS, source_lang="en", target_lang="de")
    set_strategy(server.db, project, "document-order")
    started = time.monotonic()
    firefox.browser.get(server.invite("Ana", project).link)
    firefox.shows("source", "Open the lid.")
    firefox.write("Öffne den ")
    firefox.press(Keys.ESCAPE)
    firefox.shows("curtain", "Paused")
    time.sleep(2)
    firefox.press("Deckel")
    firefox.browser.refresh()
    firefox.shows("source", "Open the lid.")
    firefox.browser.execute_script(WATCH_ERRORS)
    firefox.press(".")
    firefox.press(Keys.F4)
    assert firefox.text == "Öffne Deckel."
    firefox.press("z", Keys.CONTROL)
    assert firefox.text == "Öffne den Deckel."
    firefox.submit()

    firefox.shows("source", "Start")
    lid_seconds = time.monotonic() - started
    firefox.press("z", Keys.CONTROL)
    assert firefox.text == "Drücke Start."
    firefox.press(Keys.END + Keys.LEFT)
    firefox.press(Keys.LEFT * 5, Keys.SHIFT)
    firefox.press(Keys.F8)
    firefox.press(Keys.END + Keys.LEFT + Keys.BACKSPACE)
    assert firefox.text == "Drücke ⟦1⟧Start."
    firefox.press(Keys.F8)
    firefox.submit()

    firefox.shows("source", "Add 250 ml.")
    firefox.press(Keys.F7)
    firefox.press("lid")
    firefox.shows("sentence", "Öffne den Deckel.")
    firefox.press(Keys.ESCAPE)
    firefox.write("Gib 350 ml dazu.")
    firefox.submit()
    firefox.shows("notice", "250 has become 350")
    firefox.press(Keys.ENTER, Keys.CONTROL, Keys.SHIFT)
    firefox.press("2" + Keys.ENTER)

    firefox.shows("source", "Wash it.")
    assert firefox.text == "Wasche es."
    firefox.write("Spüle es.")
    firefox.submit()
    firefox.shows("curtain", "Only sentences that you skipped")
    firefox.press(Keys.F2, Keys.CONTROL)
    firefox.shows("badge", "Your skipped draft")
    firefox.write("Füge 250 ml hinzu.")
    firefox.find("[data-command=submit]").click()
    firefox.shows("curtain", "All done")
    firefox.shows("save", "Saved")

    rows = exported(server.db, project)
    texts = ["Öffne den Deckel.", "Drücke ⟦1⟧Start⟦/1⟧.", "Füge 250 ml hinzu.", "Spüle es."]
    assert [row["post_edit"] for row in rows] == texts
    assert 0 < float(rows[0]["seconds"]) < lid_seconds - 2
    assert firefox.browser.execute_script("return errors") == []
