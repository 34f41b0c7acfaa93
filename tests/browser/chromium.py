"""The installed Chromium, kept off the network."""

import os
import shutil

import pytest

IS_SITE = os.environ.get("PAGE") == "site"
over_http = pytest.mark.skipif(IS_SITE, reason="the site has no server")

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def chromium_path():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


def launch(playwright):
    if os.environ.get("BROWSER") == "firefox":
        firefox = shutil.which("firefox-esr") or shutil.which("firefox")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
    return playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
