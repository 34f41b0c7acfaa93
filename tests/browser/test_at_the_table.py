"""The page at a live table, with other games, and its further tools."""

import csv
import re
import shutil

import pytest

from exact_odds import analyze, audit, chance, luck, session, simulate, streak
from tests.browser.reading import command_in, edges_of, edges_shown, percent, settled, tile
from tests.browser.test_defaults import address, dealt, unfold
from tests.browser.test_tools import downloaded
from tests.helpers import DATA, ROOT

pytestmark = pytest.mark.filterwarnings("ignore:left out")
PATRON = DATA / "verdicts" / "patron.csv"
either_width = pytest.mark.parametrize(
    "size", [{"width": width, "height": 800} for width in (1280, 360)]
)


def test_the_boards_lead_to_the_exact_figure(visit, expect):
    page = visit("cards=9+K+K+7+K+9+K+K+9+9+K+K")
    expect(page.get_by_role("group", name="Bead plate").get_by_role("img")).to_have_accessible_name(
        "Player, Banker, Tie"
    )
    page.locator("#prediction").click()
    after = chance(condition="tie", after="tie").probability
    expect(page.locator("#more-result")).to_contain_text(str(after))


@either_width
def test_another_game(visit, expect, size):
    page = settled(visit(viewport=size))
    unfold(page)
    page.get_by_role("combobox", name="Game").select_option("dragon-tiger")
    page.keyboard.type("\nkh2c5d")
    expect(page.locator("#commentary")).to_contain_text("Next: Tiger's card")
    given = "dragon.first.rank == '5' and dragon.first.suit == 'diamonds'"
    assert edges_shown(page) == edges_of(
        analyze(game="dragon-tiger", remove="Kh 2c", given=given, bets="all")
    )
    page.get_by_role("link", name="Plan a session").click()
    found = session(game="dragon-tiger", wagers="tiger=10", coups=100, bankroll=200).session
    expect(tile(page, "Ruin")).to_have_text(percent(found.ruin.value))


def test_pinned_and_decided_bets(visit, expect):
    page = settled(visit())
    page.get_by_label("Pin Tie", exact=True).check()
    page.get_by_label("Pin Player Pair", exact=True).check()
    expect(page.locator("#bets > table tbody tr")).to_have_count(2)
    page.keyboard.type("k25")
    expect(page.locator("#bets > table tbody tr")).to_have_text([re.compile("Tie")])
    expect(page.locator("#bets details", has_text="already decided")).to_contain_text("Player Pair")


def test_one_guard_on_the_cards_as_they_stand(visit, expect):
    page = settled(visit("decks=1&cards=Kh+2c+5c+5d+5h+5s"))
    page.keyboard.press("Backspace")
    page.keyboard.type("5s")
    assert dealt(page) == "Kh 2c 5c 5d 5h 5s"
    page.keyboard.type("kh")
    expect(page.locator("#keypad-note")).to_contain_text("No king of hearts is left")
    assert dealt(page).endswith("5s K") and edges_shown(page)
    page.keyboard.down("7")
    page.keyboard.down("7")
    assert dealt(page).endswith("K 7")


def test_the_end_of_a_shoe(visit, expect):
    page = visit("shoe=9%3D4+K%3D7&cards=9+K+K+K+9+K+K+K")
    expect(page.locator("#commentary")).to_contain_text("The shoe is finished")
    expect(page.locator("#trend .chart")).to_be_visible()
    expect(page.locator(".notice.bad:visible")).to_have_count(0)


def test_small_things_at_the_table(visit, expect):
    page = settled(
        visit("view=bogus&tableau=7-up&chart=perfect-pair+contrast-bonus+tie+big&remove=5")
    )
    assert address(page, "view") == "bogus"
    expect(page.locator("#live-status")).to_be_empty()
    expect(page.get_by_label("Chart Small", exact=True)).to_be_enabled()
    unfold(page)
    page.locator("#count-5").fill("3")
    settled(page).get_by_label("Decks").fill("6")
    assert "5=4" in address(page, "shoe")
    page.get_by_role("button", name="Drop the edited counts").click()
    expect(page.locator("#rules-summary")).to_contain_text("6 decks")


def test_the_last_of_many_quick_changes_reaches_the_address(visit):
    page = settled(visit("decks=inf"))
    page.keyboard.type("23456789" * 40)
    page.wait_for_url(lambda url: url.count("%2B") + url.count("+") == 319)


def test_large_text_breaks_no_number(visit):
    page = settled(visit(viewport={"width": 360, "height": 800}))
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    lines = """each => {
      const text = new Range();
      text.selectNodeContents(each);
      return text.getClientRects().length;
    }"""
    assert tile(page, "Banker wins").evaluate(lines) == 1


@pytest.mark.parametrize(("locale", "typed"), [("en-US", "$10,000"), ("de-DE", "10.000,00 €")])
def test_amounts_as_they_are_written_here(visit, expect, locale, typed):
    page = settled(visit("view=session&bankroll=", locale=locale))
    page.get_by_label("Amount").fill(typed)
    expect(tile(page, "Expected net")).to_have_text("-10,579.06")
    assert (address(page, "wagers"), page.get_by_label("Amount").input_value()) == (
        "banker=10000",
        typed,
    )
    expect(page.locator("#session-result")).to_contain_text("nine sessions in ten")


@either_width
def test_a_replay_with_a_side_and_a_deal(visit, expect, size):
    page = visit("view=session", viewport=size)
    page.get_by_text("Sides, deals").click()
    page.get_by_label("Side", exact=True).fill("follow")
    page.get_by_label("Rebate").fill("5%@10 10%@50")
    page.locator("#replay-file").set_input_files(log := ROOT / "docs" / "examples" / "log.csv")
    plan = {"wagers": "banker=10", "bankroll": 200, "side": "follow", "rebate": ["5%@10", "10%@50"]}
    expect(page.locator("#session-result")).to_contain_text(
        session(replay=log, **plan).to_dict()["summary"][0]
    )


@either_width
def test_counting_a_bet(visit, expect, run, size):
    page = visit(viewport=size)
    page.get_by_role("link", name="Count a bet").click()
    page.locator("#count").get_by_label("Bankroll").fill("500")
    found = simulate(bets="dragon-7", tags="4=-1 5=-1 6=-1 7=-1 8=2 9=2", bankroll=500, seed=1)
    expect(tile(page, "Chance of ruin")).to_have_text(f"{found.bets['dragon-7'].ruin.estimate:.4%}")
    assert run.json(command_in(page, "count-result"))["bets"] == found.to_dict()["bets"]
    expect(page.locator("#count .bars")).to_have_count(3)


def test_counting_a_whole_table(visit, expect, run):
    page = visit("view=count&shoes=2000&count_stake=100&main_bet=25")
    form, result = page.locator("#count"), page.locator("#count-result")
    form.get_by_label("Play more bets with it").select_option(label="Panda 8")
    form.get_by_text("A spread, and the table's procedures").click()
    form.get_by_label("Pace").fill("60")
    table = {"bets": ["dragon-7", "panda-8"], "level": 2, "stake": 100, "wagers": "banker=25"}
    found = simulate(**table, pace=60, shoes=2000, seed=1).together
    expect(tile(page, "Net per hour")).to_have_text(f"{found.net_per_hour.estimate:.4f}")
    expect(result.get_by_role("heading").first).to_contain_text("Yes")

    form.get_by_label("Burn").fill("1")
    form.get_by_label("Last coup").fill("60")
    found = simulate(**table, pace=60, shoes=2000, seed=1, burn=1, last_coup=60)
    expect(result.get_by_role("heading").first).to_contain_text("No")
    assert run.json(command_in(page, "count-result"))["together"] == found.to_dict()["together"]

    form.get_by_role("button", name="Remove Panda 8").click()
    expect(result).not_to_contain_text("panda-8")


def test_a_long_count_shows_progress_and_stops(visit, expect):
    page = visit("view=design&from=panda-8&shoes=9000000")
    page.get_by_role("link", name="Can it be counted?").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#count-status")).to_contain_text("Stopped")


def test_designing_from_a_file(visit, expect):
    page = settled(visit("view=design&from=multiplied"))
    expect(tile(page, "House edge")).to_have_text("13.7399%")
    page.locator("#bet-file").set_input_files(ROOT / "exact_odds/catalog/bets/super-7s.toml")
    page.get_by_role("button", name="Use the table's rules").click()
    expect(page.locator("#design-citation")).to_contain_text("standard")
    lines = page.locator(".line").count()
    page.get_by_role("button", name="Remove: Line 1").dblclick()
    expect(page.locator(".line")).to_have_count(lines - 1)


def test_a_meter_with_its_stake(visit, expect):
    page = visit("view=design&from=dragon-dragon&stake=5", viewport={"width": 360, "height": 800})
    page.get_by_label("Jackpot meter").fill("50,000")
    edge = analyze(bets="dragon-dragon", jackpot=50_000, stake=5).bets["dragon-dragon"].house_edge
    expect(page.locator("#design-strip")).to_contain_text(percent(edge))


@either_width
def test_a_column_gets_its_role_from_a_menu(visit, expect, size, tmp_path):
    (log := tmp_path / "a.csv").write_text(
        PATRON.read_text().replace("stake", "Einsatz x", 1).replace("player", "links", 1)
    )
    page = visit("view=audit", viewport=size)
    page.locator("#log-file").set_input_files(log)
    page.get_by_label("Role of links").select_option("player")
    settled(page).get_by_label("Role of Einsatz x").select_option("stake")
    expect(page.locator(".verdict")).to_contain_text("No faults in 600 coups")
    expect(page.locator("#luck-result")).to_contain_text(luck(PATRON).to_dict()["summary"][0])


def test_the_sample_and_every_fault(visit, expect):
    page = visit("view=audit")
    page.get_by_role("button", name="Try a sample log").click()
    page.get_by_text("Every fault").click()
    with downloaded(page, "Download them all").open() as file:
        lines = [int(row["line"]) for row in csv.DictReader(file)]
    assert lines == [fault.line for fault in audit(ROOT / "docs" / "examples" / "log.csv").faults]


def test_a_sheet_is_chosen_from_a_menu(visit, expect):
    book = DATA / "verdicts" / "two-days.xlsx"
    page = visit("view=audit")
    page.locator("#log-file").set_input_files(book)
    page.get_by_label("Read from").select_option(index=1)
    expect(page.locator(".verdict")).to_contain_text("faults in")


def test_files_that_are_no_log_to_drop(visit, expect, tmp_path):
    page = visit("view=audit")
    page.locator("#log-file").set_input_files(ROOT / "docs" / "page.png")
    expect(page.locator("#audit-status")).to_contain_text("picture")
    page.locator("#log-file").set_input_files(log := shutil.copy(PATRON, tmp_path / "b.csv"))
    expect(page.locator(".verdict")).to_contain_text("No faults")
    log.write_text("changed")
    unfold(page)
    page.get_by_label("Decks").fill("6")
    expect(page.locator("#audit-status")).to_contain_text("it has changed")
    log.unlink()
    log.mkdir()
    page.get_by_label("Decks").fill("7")
    expect(settled(page).locator("#audit-status")).to_contain_text("it is a folder")
    expect(page.locator("#offline")).to_be_hidden()


@either_width
def test_any_question_has_a_form(visit, expect, run, size):
    page = visit("view=more", viewport=size)
    page.get_by_label("Ask about").select_option("streak")
    for label, text in (
        ("Condition", "banker.wins; player.wins"),
        ("Length", "x"),
        ("Coups", "81"),
    ):
        page.locator("#more").get_by_label(label, exact=True).fill(text)
    expect(page.get_by_label("Length")).to_have_accessible_description(re.compile("whole number"))
    page.get_by_label("Length").fill("10")
    found = streak(condition=["banker.wins", "player.wins"], length=10, coups=81)
    expect(page.locator("#more-result")).to_contain_text(percent(found.probability.value))
    assert run.json(command_in(page, "more-result")) == found.to_dict()


def test_no_form_speaks_in_flags(visit):
    page = settled(visit("view=more"))
    names = page.locator("#ask option").evaluate_all("all => all.map(each => each.value)")
    assert len(names) > 15
    for name in set(names) - {"formula", "report"}:
        page.get_by_label("Ask about").select_option(name)
        unfold(settled(page))
        page.evaluate("document.querySelectorAll('.command').forEach(each => each.remove())")
        assert not re.search(r"--[a-z]|fault in baccarat", page.locator("#more").inner_text()), name


def test_cards_left_counts_tens_of_no_known_rank(visit, expect):
    page = settled(visit("cards=" + "+".join("9005" * 17).replace("0", "10")))
    expect(page.locator("#shoe-summary")).to_contain_text(f"{416 - 68} cards left")


def test_more_takes_amounts_shows_a_file_and_knows_the_game(visit, expect):
    page = settled(visit("view=more&ask=session&q.coups=5"))
    page.locator("#more").get_by_label("Bankroll").fill("$10,000")
    expect(page.locator("#more-result")).to_contain_text("--bankroll 10000")
    page = settled(visit("view=more&ask=bets&q.name=dragon-7"))
    expect(page.locator("#more-result pre")).to_contain_text("[[line]]")
    page = settled(visit("view=more&ask=chemin&game=dragon-tiger"))
    expect(page.locator("#more")).to_contain_text("not about Dragon Tiger")


def test_a_mark_for_thousands_from_elsewhere_is_not_taken_for_decimals(visit, expect):
    page = settled(visit("view=session", locale="de-DE"))
    page.locator("#session").get_by_label("Bankroll").fill("10,000")
    expect(page.locator("#session")).to_contain_text("reads two ways")


def test_a_deal_has_its_own_net(visit, expect):
    page = settled(visit("view=session&wagers=player%3D100&coups=1&bankroll=&rolling=1%25"))
    # Player loses 45.8597% of the time, and its edge is 1.2351%.
    expect(tile(page, "With the deal")).to_have_text("-0.78")


def test_a_replay_follows_the_reading_of_the_same_log(visit, expect):
    book = DATA / "verdicts" / "two-days.xlsx"
    page = settled(visit("view=audit"))
    page.locator("#log-file").set_input_files(book)
    page.get_by_label("Read from").select_option("Monday")
    expect(page.locator(".verdict")).to_be_visible()
    page.get_by_role("link", name="Plan a session").click()
    page.locator("#replay-file").set_input_files(book)
    expect(page.locator("#session-result")).to_contain_text("On this log the plan played")


def test_the_sample_outlasts_a_reload(visit, expect):
    page = settled(visit("view=audit"))
    page.get_by_role("button", name="Try a sample log").click()
    expect(page.locator(".verdict")).to_be_visible()
    page.reload()
    expect(page.locator(".verdict")).to_be_visible()
