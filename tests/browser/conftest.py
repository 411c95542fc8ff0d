import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield launch(playwright, chromium_path)


@pytest.fixture
def new_context(browser):
    """Makes browser profiles that share nothing. Takes Playwright's context options."""
    contexts = []

    def make(**options):
        contexts.append(browser.new_context(**options))
        return contexts[-1]

    yield make
    for context in contexts:
        context.close()
