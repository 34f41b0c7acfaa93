"""The built site in Chromium with an empty cache, beside a bare start of Pyodide."""

import gzip
from statistics import median
from time import perf_counter
from urllib.parse import urlsplit

from tests.benchmarks.page import key_presses
from tests.browser.chromium import launch
from tests.serving import serving
from tests.site.hosting import SITE, hosting

BARE = """folder => new Promise(done => {
  const code = `import {loadPyodide} from "${folder}pyodide.mjs";
    (await loadPyodide()).runPython("1"); postMessage(1)`;
  const script = URL.createObjectURL(new Blob([code], {type: "text/javascript"}));
  new Worker(script, {type: "module"}).onmessage = () => done();
})"""


def _megabytes(asked):
    files = {SITE.parent / urlsplit(path).path.strip("/") for _, path in asked}
    return sum(len(gzip.compress(each.read_bytes())) for each in files if each.is_file()) / 1e6


def _one_start(browser, host):
    page = browser.new_page()
    page.goto(f"{host.address}licences.txt")
    start = perf_counter()
    page.evaluate(BARE, f"{host.address}{next(SITE.glob('r-*')).name}/")
    times, page = (
        [perf_counter() - start],
        page.close() or browser.new_page(service_workers="block"),
    )
    host.asked.clear()
    start = perf_counter()
    page.goto(host.address)
    for bet in ("banker", "lucky-match"):
        page.wait_for_function(f"() => document.querySelector('[data-bet={bet}]')")
        times.append(perf_counter() - start)
    page.close()
    return times


def site(_):
    """seconds and compressed megabytes until the bets are on screen; needs npm run site"""
    from playwright.sync_api import sync_playwright

    with hosting() as host:
        with sync_playwright() as playwright:
            browser = launch(playwright)
            runs = [_one_start(browser, host) for _ in range(3)]
        sizes = _megabytes(e for e in host.asked if "numpy" not in e[1]), _megabytes(host.asked)
        print(f"  {'a bare start':30}{median(run[0] for run in runs):6.1f} s")
        for at, name in enumerate(("the main bets", "the whole catalog"), 1):
            seconds, ratio = (
                median(run[at] / by(run) for run in runs) for by in (bool, lambda run: run[0])
            )
            print(f"  {name:30}{seconds:6.1f} s{ratio:7.2f}x{sizes[at - 1]:7.1f} MB")
        key_presses(host, 60)
    with serving() as server:
        print("  and served:")
        key_presses(server, 60)
