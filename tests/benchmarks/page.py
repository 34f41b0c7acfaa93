"""The page in Chromium, and the server under load."""

import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random

import psutil

from tests import naive
from tests.browser.reading import COMMON, common, settled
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


def key_presses(browser, server, dealt):
    """Type so many cards with their suits, and list the milliseconds until each is priced."""
    page, lags = browser.new_page(service_workers="block"), []
    page.goto(server.address)
    page.locator("[data-bet=banker]").wait_for(timeout=120_000)
    page.keyboard.press("k")  # so that the site's Python has started
    page.locator("#hands [role=img]").wait_for(timeout=120_000)
    page.keyboard.press("Backspace")
    settled(page)
    page.evaluate(WATCH)
    for card in Random(1).sample(naive.DECK * 8, dealt):
        for key in (card[:-1].replace("10", "t"), card[-1]):
            page.evaluate("lags.length = 0")
            page.keyboard.press(key)
            page.wait_for_timeout(200)  # to ask sooner would slow the page
            while not page.evaluate("lags.length"):
                page.wait_for_timeout(50)
        lags.append(page.evaluate("lags[0]"))
    page.close()
    return lags


def _megabytes(server):
    own = psutil.Process(server.process.pid)
    return [round(each.memory_info().rss / 2**20) for each in (own, *own.children())]


def _request(random):
    cards = " ".join(random.sample(naive.DECK * 6, random.randrange(200)))
    return random.choice(
        [
            ("page/live", {"cards": cards}),
            ("edges", {"remove": cards, "bets": COMMON}),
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
        bets = server.post("edges", {"remove": shoe, "bets": COMMON}).json["bets"]
        return [Fraction(bet["house_edge"]["exact"]) for bet in bets.values()]

    shoes = [Random(seed).sample(naive.DECK * 8, 100) for seed in range(400)]
    with ThreadPoolExecutor(20) as pool:
        found = list(pool.map(edges, shoes))
    right = ([b.house_edge for b in common(remove=s).bets.values()] for s in shoes)
    agree = sum(one == other for one, other in zip(found, right, strict=True))
    print(f"  20 clients at once: {agree} of {len(shoes)} answers are the library's")


def load(_):
    """10,000 requests; 20 clients at once"""
    with serving() as server:
        _memory(server)
        _clients(server)
