"""Live odds, and the address that holds them."""

from fractions import Fraction

import pytest

from exact_odds import Shoe, analyze
from tests.browser.chromium import over_http
from tests.browser.reading import (
    COMMON,
    command_in,
    common,
    edges_of,
    edges_shown,
    percent,
    settled,
    tile,
)
from tests.serving import serving

pytestmark = pytest.mark.filterwarnings("ignore:left out")


def test_it_opens_on_the_main_bets_and_then_the_common_ones_best_first(visit):
    page = visit()
    page.get_by_label("Decks").fill("6")
    page.get_by_label("Tie pays").fill("9")
    shown = edges_shown(page)
    assert shown == edges_of(common(Shoe.from_decks(6), tie_pays=9))
    assert shown["banker"] == "1.0558%"
    assert list(shown)[:3] == ["player", "banker", "tie"]
    others = list(shown.values())[3:]
    assert others == sorted(others, key=lambda edge: float(edge[:-1]))


def test_another_bet_is_found_pinned_and_given_its_paytable(visit, expect, run):
    page = visit()
    page.get_by_label("Or a family").select_option("Egalite")
    expect(page.locator("#found tbody tr")).to_have_count(10)
    page.get_by_label("Find another bet").fill("lucky bonus")
    page.get_by_label("Pin Super 6", exact=True).check()
    page.get_by_label("Find another bet").fill("")
    page.get_by_role("button", name="Super 6", exact=True).click()
    page.get_by_role("button", name="B: 15").click()
    expect(page.locator("#paytable-result")).to_contain_text("15 to 1")
    page.get_by_label("Or your table's payouts").fill("14")
    page.keyboard.press("Enter")
    expect(page.locator("#paytable-result")).to_contain_text("14 to 1")
    page.get_by_role("button", name="Close").click()
    page.reload()
    edge = analyze(bets="super-6", pays=14).bets["super-6"].house_edge
    assert next(iter(edges_shown(page).items())) == ("super-6", percent(edge))
    cited = run.json(command_in(page, "live-result"))["bets"]
    assert cited["super-6"]["house_edge"]["exact"] == str(edge) and "ox-6" not in cited


def test_a_chosen_paytable_and_the_largest_win_reach_the_other_tools(visit, expect, run):
    page = visit("pays.lucky-6=12+18&max_win=150&stake=10&wagers=lucky-6%3D10&coups=1")
    capped = analyze(bets="lucky-6", pays="12 15").bets["lucky-6"].house_edge
    assert edges_shown(page)["lucky-6"] == percent(capped)
    page.get_by_role("link", name="Plan a session").click()
    expect(page.locator("#session-result .command")).to_contain_text("--pays")
    planned = run.json(command_in(page, "session-result"))
    assert planned["coup"]["expectation"]["exact"] == str(-10 * capped)
    page.get_by_role("button", name="Use the usual payouts").click()
    expect(page.locator("#session-result .command")).not_to_contain_text("--pays")


def test_it_follows_a_coup(visit, expect, run):
    page = visit()
    page.keyboard.type("kh2c5d4s")
    expect(page.locator("#commentary")).to_have_text(
        "Player draws on 5. Next: Player's third card."
    )
    middle = common(player="Kh 5d", banker="2c 4s")
    assert edges_shown(page) == edges_of(middle)
    expect(tile(page, "Banker wins")).to_have_text("66.4694%")
    marked = page.locator("#bets tbody tr", has_text="favors the bettor")
    assert marked.count() == sum(odds.house_edge < 0 for odds in middle.bets.values()) > 0
    cited = run.json(command_in(page, "live-result"))["bets"]
    assert {k: percent(Fraction(b["house_edge"]["exact"])) for k, b in cited.items()} == edges_of(
        middle
    )
    for key in ("6", "of hearts"):
        page.get_by_role("button", name=key, exact=True).click()
    expect(page.locator("#commentary")).to_contain_text("Banker draws on 6.")
    page.keyboard.type("3c")
    expect(page.locator("#commentary")).to_contain_text("Banker wins coup 1, 9 over 1.")
    assert edges_shown(page) == edges_of(common(remove="Kh 2c 5d 4s 6h 3c"))
    page.get_by_role("button", name="Undo").click()
    page.keyboard.press("Backspace")
    assert edges_shown(page) == edges_of(middle)


def test_ranks_alone_leave_the_suit_bets_out(visit, expect):
    page = visit()
    page.keyboard.type("t 9 t 1")
    assert "cards=10+9+10+A" in page.url
    page.keyboard.press("Backspace")
    page.keyboard.type("k")
    assert edges_shown(page) == edges_of(common(remove="10 9 10 K"))
    expect(page.locator("#unpriced")).to_contain_text("Perfect Pair (needs suits)")


def test_counts_can_be_edited(visit, expect):
    page = visit("decks=1&cards=9+K+K+7")
    page.get_by_text("The shoe", exact=False).first.click()
    page.locator("#count-5").fill("0")
    page.locator("#count-K").fill("7")
    left = dict.fromkeys(["A", "2", "3", "4", "6", "8", "10", "J", "Q"], 4) | {
        "7": 3,
        "9": 3,
        "K": 7,
    }
    assert edges_shown(page) == edges_of(common(left))
    expect(page.locator("#key-5")).to_have_class("gone")


def test_a_card_too_many_is_refused_and_undone(visit, expect):
    page = visit("decks=1&cards=Kh+2c+Kh")
    expect(page.locator("#keypad-note")).to_contain_text("is left in the shoe for card 3")
    page.get_by_role("button", name="Undo").click()
    assert edges_shown(page) == edges_of(common(Shoe.from_decks(1), player="Kh", banker="2c"))


def test_a_printed_card(visit, expect):
    page = visit("decks=6")
    page.get_by_label("Drawing rules").select_option("7-up")
    expect(page.locator("#commentary")).to_contain_text("Next: Banker's first card.")
    shown = edges_shown(page)
    assert (shown["7-up-player"], shown["super-7s"]) == ("2.6049%", "8.8616%")


def test_a_bet_opens_to_its_fractions(visit, expect, run):
    page = visit("cards=K+5")
    page.get_by_role("button", name="Lucky 6", exact=True).press("Enter")
    odds = analyze(player="K", banker="5", bets="lucky-6").bets["lucky-6"]
    for fraction in (odds.house_edge, *(line.probability for line in odds.lines)):
        expect(page.get_by_role("dialog")).to_contain_text(str(fraction))
    assert str(odds.house_edge) in run.out(command_in(page, "paytable"))
    page.reload()
    expect(page.get_by_role("dialog")).to_contain_text(str(odds.house_edge))
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Lucky 6", exact=True)).to_be_focused()


def test_the_chart_has_an_edge_for_each_coup(visit, expect):
    coups = ["9 K K 7", "8 2 Q 3"]
    page = visit(f"chart=&cards={' '.join(coups)}")
    page.get_by_label("Chart Dragon 7").check()
    page.get_by_text("As a table").click()
    removed = (" ".join(coups[:dealt]) for dealt in range(3))
    edges = [edges_of(analyze(remove=cards, bets="dragon-7"))["dragon-7"] for cards in removed]
    expect(page.locator("#trend td")).to_have_text(edges)
    assert page.locator("#trend .chart .series").get_attribute("d").count("L") == 2


def test_the_address_restores_everything(visit):
    page = visit()
    page.get_by_label("Commission").fill("4%")
    fresh = edges_shown(page)
    page.get_by_role("button", name="King").click()
    dealt = edges_shown(page)
    assert fresh != dealt
    assert edges_shown(visit(page.url.partition("#")[2])) == dealt
    page.get_by_role("link", name="Plan a session").click()
    page.go_back()
    page.reload()
    page.locator("#bets tbody tr").first.wait_for()
    assert edges_shown(page) == dealt
    page.go_back()
    assert edges_shown(page) == fresh
    page.go_back()
    assert (page.get_by_label("Commission").input_value(), len(edges_shown(page))) == (
        "",
        len(COMMON),
    )


@over_http
def test_a_stale_answer_never_replaces_a_newer_one(visit, expect):
    page, held = settled(visit()), []
    page.route("**/api/page/live", lambda route: route.continue_() if held else held.append(route))
    page.locator("#bets tbody tr").first.wait_for()
    page.keyboard.type("9")
    expect(page.locator("#live-status")).to_contain_text("Working")
    page.keyboard.type("2")
    right = edges_of(common(player="9", banker="2"))
    assert edges_shown(page) == right
    held[0].continue_()
    page.wait_for_timeout(300)
    assert edges_shown(page) == right


@over_http
def test_a_stopped_server_keeps_the_input(visit, expect):
    with serving() as first:
        page = settled(visit("cards=K", first.address))
    page.keyboard.type("5")
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    expect(page.locator("#bets")).to_be_hidden()
    with serving(port=first.port):
        page.get_by_role("button", name="Try again").click()
        assert edges_shown(page) == edges_of(common(player="K", banker="5"))
        expect(page.locator("#offline")).to_be_hidden()
