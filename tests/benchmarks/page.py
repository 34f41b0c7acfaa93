"""The page in Chromium, and the server under load."""

import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random
from statistics import median, quantiles

import psutil

from tests import naive
from tests.browser.chromium import launch
from tests.browser.reading import common, settled
from tests.serving import serving

# From the key's own time stamp to the frame after the table changes.
WATCH = """() => {
  window.lags = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => {
    const from = pressed;
    if (document.querySelector("#live-result[aria-busy]")) return;
    requestAnimationFrame(() => setTimeout(() => lags.push(performance.now() - from)));
  }).observe(document.getElementById("bets"), { childList: true });
}"""


def key_presses(server, dealt=400):
    from playwright.sync_api import sync_playwright

    cards = Random(1).sample(naive.DECK * 8, dealt)
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name, suits in (("ranks and suits", True), ("ranks alone", False)):
            page, lags = browser.new_page(service_workers="block"), []
            page.goto(server.address)
            page.locator("[data-bet=banker]").wait_for()
            page.keyboard.press("k")  # so that the site's Python has started
            page.locator("#hands [role=img]").wait_for(timeout=120_000)
            page.keyboard.press("Backspace")
            settled(page)
            page.evaluate(WATCH)
            for card in cards:
                for key in [card[:-1].replace("10", "t"), *card[-1] * suits]:
                    page.evaluate("lags.length = 0")
                    page.keyboard.press(key)
                    while not page.evaluate("lags.length"):
                        page.wait_for_timeout(10)
                lags.append(page.evaluate("lags[0]"))
                page.wait_for_timeout(150)
            slow = quantiles(lags, n=20)[-1]
            print(f"  a key press, {name}: median {median(lags):.0f} ms, 95% within {slow:.0f} ms")
            page.close()


def _megabytes(server):
    own = psutil.Process(server.process.pid)
    return [round(each.memory_info().rss / 2**20) for each in (own, *own.children())]


def _request(random):
    cards = " ".join(random.sample(naive.DECK * 6, random.randrange(200)))
    return random.choice(
        [
            ("page/live", {"cards": cards}),
            ("edges", {"remove": cards, "bets": "all"}),
            ("session", {"wagers": {"banker": random.randrange(1, 999)}, "coups": 30}),
            ("chance", {"condition": f"player.total * {random.randrange(9_999)} > banker.total"}),
            ("edges", {"decks": f"no {random.random()}"}),
        ]
    )


def _memory(server):
    random, connection = Random(2), server.connect()
    for number in range(1, 10_001):
        command, request = _request(random)
        connection.request("POST", f"/api/{command}", json.dumps(request))
        reply = connection.getresponse()
        assert reply.status in (200, 400) and reply.read()
        if number in (1_000, 2_500, 5_000, 10_000):
            print(
                f"  after {number:,} requests, MB in the server and workers: {_megabytes(server)}"
            )


def _clients(server):
    def edges(shoe):
        bets = server.post("edges", {"remove": shoe, "bets": "all"}).json["bets"]
        return [Fraction(bet["house_edge"]["exact"]) for bet in bets.values()]

    shoes = [Random(seed).sample(naive.DECK * 8, 100) for seed in range(400)]
    with ThreadPoolExecutor(20) as pool:
        found = list(pool.map(edges, shoes))
    right = ([b.house_edge for b in common(remove=s).bets.values()] for s in shoes)
    agree = sum(one == other for one, other in zip(found, right, strict=True))
    print(f"  20 clients at once: {agree} of {len(shoes)} answers are the library's")


def page(_):
    """a whole shoe typed into the page; 10,000 requests; 20 clients at once"""
    with serving() as server:
        key_presses(server)
        _memory(server)
        _clients(server)
