"""The static site's stored answers, and its pages for reading."""

import json
import random
import re
from contextlib import closing
from functools import cache
from html import unescape
from urllib.parse import unquote, urlencode, urljoin, urlsplit

import pytest

from exact_odds import __version__, analyze, bet_names
from exact_odds.catalog import every_bet, game_names, load_game
from exact_odds.fronts.api import answer
from tests.browser.chromium import IS_SITE
from tests.browser.reading import edges_of, edges_shown, settled
from tests.site.hosting import SITE, hosting

pytestmark = pytest.mark.skipif(not IS_SITE, reason="needs PAGE=site")

STORED = [{}, *({"decks": decks} for decks in "12468")]
STORED += [{"game": game} for game in game_names()[1:]]
STORED += [{"decks": str(load_game(game).decks), "game": game} for game in game_names()[1:]]
CELLS = "rows => rows.map(row => [...row.children].map(cell => cell.textContent))"


def screen(route, **request):
    return json.loads(answer(f"page/{route}", json.dumps(request).encode()).body)


def facts_in(element):
    texts = element.locator(".facts > *").all_text_contents()
    return [list(pair) for pair in zip(texts[::2], texts[1::2], strict=True)]


@pytest.fixture
def plain(browser, server):
    """A page that may start no worker, and so no Python."""
    with closing(browser.new_context(viewport={"width": 360, "height": 740})) as context:
        context.add_init_script(
            "delete globalThis.WebAssembly; delete Navigator.prototype.serviceWorker"
        )
        context.set_default_timeout(15_000)
        yield context.new_page()


@pytest.mark.parametrize("rules", STORED, ids=urlencode)
def test_every_stored_answer_is_the_librarys(plain, server, rules):
    keys = bet_names(game=rules.get("game", "punto-banco"))
    some = random.Random(urlencode(rules)).sample(keys, 3)
    for bets in (keys, some):
        plain.goto(
            f"{server.address}embed.html?{len(bets)}#{urlencode(rules)}&bets={'+'.join(bets)}"
        )
        result, expected = plain.locator("#edges-result"), screen("embed", **rules, bets=bets)
        result.locator("table").wait_for()
        table, *notes = expected["blocks"]
        assert result.locator("tbody tr").evaluate_all(CELLS) == table["rows"]
        assert sorted(result.locator("p").all_text_contents()) == sorted(n["text"] for n in notes)
        assert facts_in(result) == expected["assumptions"]["rows"]

        plain.goto(f"{server.address}?{len(bets)}#{urlencode(rules)}&pins={'+'.join(bets)}")
        plain.locator("#bets tr").first.wait_for()
        expected = screen("live", **rules, also=bets)
        assert edges_shown(plain) == {row["key"]: row["edge"] for row in expected["bets"]}
        assert facts_in(plain.locator("#live-citation")) == expected["assumptions"]["rows"]
        assert plain.locator("#live-citation code").text_content() == expected["command"]


@pytest.mark.parametrize(
    "other",
    ["decks=3", "decks=66", "tie_pays=9", "commission=4", "remove=5", "tableau=7-up", "jackpot=9"],
)
def test_no_stored_answer_is_shown_for_other_input(plain, server, expect, other):
    for page, status in (("", "#live-status"), ("embed.html", "#edges-status")):
        plain.goto(f"{server.address}{page}#{other}")
        expect(plain.locator(status)).to_contain_text("no WebAssembly")
        assert "%" not in "".join(plain.locator("#main-edges, #edges-result").all_inner_texts())


def test_an_embed_changes_decks_and_bets_without_python(browser, expect):
    with (
        hosting() as host,
        closing(browser.new_page(viewport={"width": 360, "height": 400})) as page,
    ):
        page.goto(f"{host.address}embed.html#bets=player-dragon-bonus")
        for decks in "1246":
            page.get_by_label("Decks").fill(decks)
            edges = edges_of(analyze(decks=decks, bets="player-dragon-bonus"))
            expect(page.locator("#edges-result")).to_contain_text(edges["player-dragon-bonus"])
        assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
        page.goto(f"{host.address}embed.html#bets=dragon-7")
        expect(page.locator("#edges-result")).to_contain_text("7.6113%")
    assert not [path for _, path in host.asked if re.search("worker|pyodide|zip", path)]


def pages():
    return sorted(page.relative_to(SITE).as_posix() for page in SITE.rglob("*.html"))


@cache
def text_of(path):
    return (SITE / path).read_text("utf-8")


def test_every_link_leads_somewhere():
    broken = []
    for page in pages():
        for link in re.findall(
            r'<(?:a|img|link|script) [^>]*?(?:href|src)="([^"]*)"', text_of(page)
        ):
            if (target := urlsplit(urljoin(page, unescape(link)))).scheme:
                continue
            is_state = target.path == "index.html"  # the calculator's, and no place on the page
            if not (SITE / target.path).is_file() or not (
                is_state
                or not target.fragment
                or f'id="{unquote(target.fragment)}"' in text_of(target.path)
            ):
                broken.append((page, link))
    assert broken == []


def test_every_bet_has_a_page_that_names_the_release():
    for game in game_names():
        folder = "bets" if game == "punto-banco" else f"bets/{game}"
        assert {f"{folder}/{key}.html" for key in every_bet(load_game(game))} <= {*pages()}
    ours = [page for page in pages() if page != "index.html"]  # whose script names it
    assert [page for page in ours if __version__ not in text_of(page)] == []


def test_no_page_scrolls_sideways(plain, server):
    too_wide = []
    for page in pages():
        plain.goto(server.address + page)
        if plain.evaluate("document.documentElement.scrollWidth > innerWidth"):
            too_wide.append(page)
    assert too_wide == []


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_nothing(browser, server, axe, scheme, width):
    chosen = ["bets/index", "bets/lucky-6", "bets/dragon-tiger/tie", "search", "embed"]
    chosen += ["results/decks", "results/formulas", "manual/index", "manual/counting"]
    looks = {"color_scheme": scheme, "viewport": {"width": width, "height": 800}}
    with closing(browser.new_page(**looks)) as page:
        for name in chosen:
            page.goto(f"{server.address}{name}.html")
            settled(page).evaluate(axe)
            found = page.evaluate("axe.run()")["violations"]
            assert [(name, each["id"], each["nodes"][0]["html"]) for each in found] == []


def test_a_bets_page_reads_without_scripts(browser, server, visit, expect):
    with closing(browser.new_context(java_script_enabled=False)) as context:
        page = context.new_page()
        page.goto(f"{server.address}bets/lucky-6.html")
        text = page.get_by_role("main").inner_text()
        link = page.get_by_role("link", name="Open it in the calculator").get_attribute("href")
    # 16.68% is Michael Shackleford's figure.
    assert all(words in text for words in ("Lucky Six", "16.68", "23 to 1", "Wizard of Odds"))
    assert str(analyze(bets="lucky-6").bets["lucky-6"].house_edge) in text
    expect(visit(link.partition("#")[2]).locator("#paytable")).to_contain_text("16.68")


def test_finding_searching_and_citing(browser, server, expect):
    with closing(browser.new_page()) as page:
        page.goto(f"{server.address}bets/")
        page.get_by_label("Find a bet").fill("small six")
        expect(page.locator("tbody tr:visible")).to_contain_text(["Small Tiger"])
        page.goto(f"{server.address}search.html")
        page.get_by_role("searchbox").fill("martingale")
        page.get_by_role("link", name="Betting systems on Player").click()
        page.get_by_text("Cite this table").first.click()
        for citation in page.locator(".cite[open] pre").all():
            expect(citation).to_contain_text(f"{server.address}results/systems.html#table-1")
            expect(citation).to_contain_text(__version__)
        expect(page.get_by_role("button", name="Copy BibTeX").first).to_be_visible()
