"""These tests skip without Playwright, Chromium and axe-core, unless REQUIRE_BROWSER is set.

With PAGE=site they run on the built site, and with BROWSER=firefox in Firefox.
"""

import os
from importlib.util import find_spec
from urllib.parse import urlsplit

import pytest

from tests.browser.chromium import IS_SITE, chromium_path, launch
from tests.helpers import ROOT
from tests.serving import serving
from tests.site.hosting import hosting

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE = int(os.environ.get("PATIENCE_MS", 90_000 if IS_SITE else 30_000))


def need(there, what):
    if not there:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="package")
def browser():
    need(find_spec("playwright") and chromium_path(), "Playwright and Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def server(browser):
    with hosting() if IS_SITE else serving() as running:
        yield running


@pytest.fixture(scope="package")
def axe():
    need(AXE.exists(), "axe-core: run npm install")
    return AXE.read_text("utf-8")


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    return expect


@pytest.fixture
def visit(browser, server, tmp_path, monkeypatch):
    """Opens a page, which must raise no error, break no policy and ask no other host."""
    monkeypatch.chdir(tmp_path)
    contexts, troubles = [], []
    usual = {"service_workers": "block"} if IS_SITE else {}

    def opened(state="", address=server.address, **looks):
        contexts.append(browser.new_context(**usual | looks))
        contexts[-1].set_default_timeout(PATIENCE)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on(
            "console", lambda said: "Security Policy" in said.text and troubles.append(said.text)
        )
        page.on(
            "request",
            lambda asked: urlsplit(address).netloc in asked.url or troubles.append(asked.url),
        )
        page.goto(f"{address}#{state}")
        page.locator(".tools [aria-current]").wait_for()
        return page

    yield opened
    for context in contexts:
        context.close()
    assert troubles == []
