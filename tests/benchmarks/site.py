"""The built site in Chromium, with an empty cache, at 10 Mbit/s and 60 ms."""

import gzip
import re
import threading
import time
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from tests.benchmarks.page import key_presses
from tests.browser.chromium import launch
from tests.site.hosting import SITE, hosting

BYTES_A_SECOND, ROUND_TRIP = 10e6 / 8, 0.06
SENT = []  # each piece's time and size
# By name: the address, and what is on screen once its first figures are.
VISITS = {
    "a plain results page": ("results/decks.html", "td a"),
    "the page": ("", "[data-bet=banker]"),
    "an embed": ("embed.html#decks=6&bets=banker+dragon-7", "#edges-result td"),
    "an answer that is not stored": ("#tie_pays=9", "[data-bet=banker]"),
}
WATCH = """new MutationObserver((_, watcher) => {
  if (!document.querySelector("%s")) return;
  watcher.disconnect();
  requestAnimationFrame(() => (window.shownAt = [performance.now(), Date.now()]));
}).observe(document, {childList: true, subtree: true});"""


@cache
def _compressed(file):
    return gzip.compress(file.read_bytes(), 6)


class SlowHost(SimpleHTTPRequestHandler):
    """The host is slowed, since Chromium's own throttling spares a worker's downloads."""

    protocol_version, disable_nagle_algorithm, line = "HTTP/1.1", True, threading.Lock()

    def do_GET(self):
        file = SITE / Path(re.sub("/$", "/index.html", self.path)).relative_to("/")
        time.sleep(ROUND_TRIP)
        if not file.is_file():
            return self.send_error(404)
        content = _compressed(file)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", len(content))
        self.end_headers()
        for start in range(0, len(content), 32_000):
            with self.line:
                time.sleep(len(piece := content[start : start + 32_000]) / BYTES_A_SECOND)
            self.wfile.write(piece)
            SENT.append((time.time(), len(piece)))

    def log_message(self, *_):
        pass


def _first_figures(browser, address, selector):
    """Return the seconds, and the kilobytes sent by then."""
    page = browser.new_page(service_workers="block")
    page.add_init_script(WATCH % selector)
    SENT.clear()
    page.goto(address)
    page.wait_for_function("() => window.shownAt", timeout=120_000)
    since_start, at = page.evaluate("shownAt")
    page.close()
    return since_start / 1000, sum(size for when, size in SENT if when * 1000 < at) / 1000


def site(_):
    """seconds and compressed kilobytes until the first figures; needs npm run site"""
    from playwright.sync_api import sync_playwright

    for file in next(SITE.glob("r-*")).glob("*.*"):
        _compressed(file)
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHost) as host, sync_playwright() as playwright:
        host.handle_error = lambda *_: None
        threading.Thread(target=host.serve_forever, daemon=True).start()
        browser, plain = launch(playwright), None
        for name, (path, selector) in VISITS.items():
            address = f"http://127.0.0.1:{host.server_port}/{path}"
            runs = [_first_figures(browser, address, selector) for _ in range(3)]
            seconds, size = map(median, zip(*runs, strict=True))
            plain = plain or seconds
            print(f"  {name:30}{seconds:6.2f} s{seconds / plain:7.1f}x{size:8.0f} kB")
        host.shutdown()
        with hosting() as fast:
            print(f"  a key press: {median(key_presses(browser, fast, 60)):.0f} ms")
