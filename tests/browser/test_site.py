"""What only the static site does."""

import re
import shutil
from contextlib import closing

import pytest

from exact_odds import analyze
from tests.browser.chromium import IS_SITE
from tests.browser.reading import common, edges_of, edges_shown, settled, tile
from tests.helpers import ROOT
from tests.site.hosting import SITE, hosting
from tests.test_docs import blocks

pytestmark = pytest.mark.skipif(not IS_SITE, reason="needs PAGE=site")


def test_cards_typed_while_it_loads_are_kept(visit, expect):
    page = visit()
    expect(page.locator(".loading")).to_be_visible()
    page.keyboard.type("kh2c")
    assert edges_shown(page) == edges_of(common(player="Kh", banker="2c"))
    expect(page.locator(".loading")).to_be_hidden()


def test_it_works_offline_and_keeps_to_one_release(visit, expect, tmp_path):
    copy = shutil.copytree(SITE, tmp_path / "odds")
    with hosting(copy) as host:
        page = settled(visit("", host.address, service_workers="allow"))
        page.evaluate("navigator.serviceWorker.ready")
        (copy / "index.html").write_text("The next release, half uploaded")
        page.reload()
        expect(page.locator("nav")).to_be_visible()
    page.context.set_offline(True)
    page.goto(f"{host.address}#view=audit")
    page.reload()
    page.get_by_role("button", name="Try a sample log").click()
    expect(page.locator(".verdict")).to_contain_text("4 faults in 400 coups")
    expect(page.locator("#drop")).to_contain_text("never leaves this browser")
    assert {method for method, _ in host.asked} == {"GET"}


@pytest.mark.parametrize("lost", ["pyodide.asm.wasm", "numpy.zip"])
def test_a_failed_download_has_a_way_on(visit, expect, tmp_path, lost):
    (file,) = shutil.copytree(SITE, tmp_path / "odds").rglob(lost)
    hidden = file.rename(tmp_path / lost)
    with hosting(tmp_path / "odds") as host:
        page = visit("cards=K", host.address)
        expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
        hidden.rename(file)
        page.get_by_role("button", name="Try again").click()
        assert edges_shown(page) == edges_of(common(player="K"))


def test_a_browser_without_webassembly_is_told(visit, expect):
    page = visit()
    page.add_init_script("delete globalThis.WebAssembly")
    page.reload()
    expect(page.locator("#live-status")).to_contain_text("no WebAssembly")


def test_an_endless_job_can_be_stopped(visit, expect, tmp_path):
    (log := tmp_path / "a.txt").write_text("a" * 60 + "!")
    page = settled(visit("view=session&pattern=(?P<winner>(a%2B)%2B)$"))
    page.locator("#log-file").set_input_files(log)
    for panel in ("preview", "audit"):
        page.locator(f"#{panel}-status").get_by_role("button", name="Stop").click()
    page.get_by_role("link", name="Plan a session").click()
    page.get_by_label("Coups, at most").fill("1")
    expect(tile(page, "Ends ahead")).to_have_text("45.8597%")


def test_the_manuals_snippets_from_another_origin(browser, server, expect, tmp_path):
    snippets = "".join(blocks(ROOT / "docs" / "site.md", "html"))
    (tmp_path / "index.html").write_text(
        snippets.replace("https://example.org/odds/", server.address)
    )
    with hosting(tmp_path) as blog, closing(browser.new_page()) as page:
        page.goto(blog.address)
        frame = page.frame_locator("iframe")
        expect(frame.get_by_role("row", name="dragon-7")).to_contain_text(
            edges_of(analyze(decks=6, bets="dragon-7"))["dragon-7"]
        )
        expect(page.locator("#edge")).to_have_text("460294100/43594702723")
        frame.get_by_label("Decks").fill("8")
        expect(frame.get_by_role("row", name="dragon-7")).to_contain_text("7.6113%")
        failing = f"""import("{server.address}odds.js")
            .then(({{ask}}) => ask("edges", {{decks: "many"}})).catch(error => error.field)"""
        assert page.evaluate(failing) == "decks"


def test_a_released_embed_link(browser, server, expect):
    link = "decks=6&remove=5%3D12&tableau=french-literal&tie_pays=9&commission=4%25&jackpot=50000"
    with closing(browser.new_page()) as page:
        page.goto(f"{server.address}embed.html#{link}&bets=banker+tie+dragon-dragon")
        for edge in ("2.1710%", "5.6286%", "26.5558%"):  # read off release 0.2.0
            expect(page.locator("#edges-result")).to_contain_text(edge)


@pytest.mark.parametrize(
    "title", ["The main bets by number", "Does the last result", "Dragon Tiger, Top"]
)
def test_a_cited_figure_links_to_the_calculator(browser, server, visit, expect, title):
    with closing(browser.new_context(java_script_enabled=False)) as plain:
        page = plain.new_page()
        page.goto(f"{server.address}results/")
        page.get_by_role("link", name=title).click()
        figure = page.locator("td a", has_text="%").first
        link, shown = figure.get_attribute("href"), figure.inner_text()
    expect(visit(link.partition("#")[2]).locator("#more-result")).to_contain_text(shown[:5])


def test_it_carries_its_licences_and_names_no_path():
    licences = (SITE / "licences.txt").read_text("utf-8")
    pinned = re.findall(r"^([\w-]+)==", (ROOT / "site" / "requirements.txt").read_text(), re.M)
    assert all(f"== {name.replace('-', '_')}-" in licences for name in pinned)
    assert "Mozilla Public" in licences and str(ROOT) not in licences
