"""What only the static site does."""

import re
import shutil
import time
from contextlib import closing
from functools import partial

import pytest

from exact_odds import analyze
from tests.browser.chromium import IS_SITE
from tests.browser.conftest import need
from tests.browser.reading import common, edges_of, edges_shown, settled, tile
from tests.helpers import ROOT
from tests.site.hosting import SITE, hosting, nginx_path, under_nginx
from tests.test_docs import blocks

pytestmark = pytest.mark.skipif(not IS_SITE, reason="needs PAGE=site")


def test_cards_typed_while_it_loads_are_kept(visit, expect):
    page = visit()
    page.keyboard.type("kh2c")
    expect(page.locator(".loading")).to_be_visible()
    assert edges_shown(page) == edges_of(common(player="Kh", banker="2c"))
    expect(page.locator(".loading")).to_be_hidden()


def release_again(site):
    """Replace the site's release with one of another name."""
    (old,) = site.glob("r-*")
    old.rename(site / "r-next")
    for name in ("index.html", "embed.html", "offline.js", "release.txt"):
        (site / name).write_text((site / name).read_text().replace(old.name, "r-next"))


@pytest.mark.parametrize(
    "host_of", [under_nginx, partial(hosting, awkward=True)], ids=["nginx", "awkward"]
)
def test_a_first_visit_a_second_and_a_new_release(visit, expect, tmp_path, host_of):
    need(nginx_path() or host_of is not under_nginx, "nginx")
    copy = shutil.copytree(SITE, tmp_path / "odds")
    with host_of(copy) as host:
        page = visit("decks=3", f"{host.address}index.html", service_workers="allow")
        assert edges_shown(page) == edges_of(common(decks=3))
        expect(page.locator("#kept")).to_have_text("Ready to use offline.")
        page.goto(f"{host.address}bets/index.html")
        page.get_by_role("link", name="Calculator").click()
        expect(page.locator("#main-edges")).to_contain_text("1.0579%")

        embed = page.context.browser.new_page()
        embed.goto(f"{host.address}embed.html#decks=6")
        expect(embed.locator("#edges-result")).to_contain_text("1.0558%")
        time.sleep(1)  # a file's date is in whole seconds
        release_again(copy)
        embed.get_by_label("Decks").fill("3")
        expect(embed.locator("#edges-result")).to_contain_text(edges_of(analyze(decks=3))["tie"])
        embed.close()
        page.reload()
        expect(page.locator("[data-release]")).to_have_attribute("data-release", "r-next")
        expect(page.locator("#main-edges")).to_contain_text("1.0579%")


def test_ask_moves_to_a_new_release(browser, tmp_path):
    copy = shutil.copytree(SITE, tmp_path / "odds")
    asking = """(ask) => import("./odds.js").then((odds) => odds.ask(...ask))"""
    with hosting(copy) as host, closing(browser.new_page()) as page:
        page.goto(f"{host.address}licences.txt")
        page.evaluate(asking, ["edges", {}])
        time.sleep(1)
        release_again(copy)
        found = page.evaluate(asking, ["edges", {"bets": "perfect-pair"}])  # it needs more files
    assert found["bets"] == analyze(bets="perfect-pair").to_dict()["bets"]


def test_a_page_that_forbids_webassembly_is_told(browser, server, tmp_path):
    policy = f"script-src blob: {server.address}"
    (tmp_path / "index.html").write_text(
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    )
    with hosting(tmp_path) as blog, closing(browser.new_page()) as page:
        page.goto(blog.address)
        asking = f"""import("{server.address}odds.js")
            .then(({{ask}}) => ask("edges")).catch(error => error.message)"""
        assert "wasm-unsafe-eval" in page.evaluate(asking)


def test_it_says_when_it_works_offline(visit, expect):
    with hosting() as host:
        page = visit("view=audit", host.address, service_workers="allow")
        expect(page.locator("#kept")).to_have_text("Ready to use offline.")
    page.context.set_offline(True)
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
    page = visit("decks=3")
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
        page.get_by_role("main").get_by_role("link", name=title).click()
        figure = page.locator("td a", has_text="%").first
        link, shown = figure.get_attribute("href"), figure.inner_text()
    expect(visit(link.partition("#")[2]).locator("#more-result")).to_contain_text(shown)


def test_it_carries_its_licences_and_names_no_path():
    licences = (SITE / "licences.txt").read_text("utf-8")
    pinned = re.findall(r"^([\w-]+)==", (ROOT / "site" / "requirements.txt").read_text(), re.M)
    assert all(f"== {name.replace('-', '_')}-" in licences for name in pinned)
    assert all(f"{name}.txt ==" in licences for name in ("zstd", "libffi", "expat", "mpdecimal"))
    assert "Mozilla Public" in licences and str(ROOT) not in licences
