"""Designing a bet, planning a session and checking a log."""

import re
import shutil
from fractions import Fraction
from pathlib import Path

import openpyxl

from exact_odds import analyze, audit, session, solve
from tests.browser.chromium import over_http
from tests.browser.reading import command_in, percent, settled, tile
from tests.helpers import DATA

TEXT = '<img src=x onerror="throw 1"> & "so"'


def downloaded(page, button):
    with settled(page).expect_download() as caught:
        page.get_by_role("button", name=button).click()
    caught.value.save_as(name := caught.value.suggested_filename)
    return Path(name)


def test_a_bet_from_nothing(visit, expect, run):
    page = visit("view=design")
    page.get_by_label("Start from").select_option(label="Nothing")
    when = page.get_by_label("When", exact=True)
    when.press_sequentially("banker.totl == 6")
    page.get_by_label("Pays", exact=True).fill("lots")
    expect(when).to_have_accessible_description(re.compile("Did you mean 'banker.total'"))
    expect(page.get_by_label("Pays", exact=True)).to_have_accessible_description(
        re.compile("not a payout")
    )
    when.fill("tie and cards == 6")
    page.get_by_label("Pays", exact=True).fill("25")
    page.get_by_role("button", name="Add a line").click()
    page.keyboard.type(TEXT)
    when.last.fill("tie")
    page.get_by_label("Pays", exact=True).last.fill("push")
    lines = [{"when": "tie and cards == 6", "pays": 25}, {"when": "tie", "pays": "push"}]
    (odds,) = analyze(bets={"line": lines}).bets.values()
    expect(tile(page, "House edge")).to_have_text(percent(odds.house_edge))
    expect(tile(page, "Hit frequency")).to_have_text(percent(odds.hit_frequency))
    expect(tile(page, "Volatility")).to_have_text(f"{odds.standard_deviation:.4f}")
    page.reload()
    expect(page.get_by_role("rowheader", name=TEXT)).to_be_visible()
    assert downloaded(page, "Download the bet file").name == "my-bet.toml"
    assert str(odds.house_edge) in run.out(command_in(page, "design-result"))
    assert str(odds.house_edge) in downloaded(page, "Download the report").read_text("utf-8")
    assert (
        openpyxl.load_workbook(downloaded(page, "Download the workbook")).sheetnames[-1]
        == "3 My bet"
    )
    assert str(odds.house_edge) in downloaded(page, "Download a proof script").read_text("utf-8")
    page.get_by_role("button", name="Move up: Line 2").click()
    expect(page.get_by_role("group", name="Line 2")).to_contain_text("No coup can reach this line")


def test_multipliers_in_the_form(visit, expect):
    page = visit("view=design&from=player")
    page.get_by_text("Commission, jackpot and more").first.click()
    page.get_by_text("A fee, multipliers").click()
    page.get_by_label("Multiplied by").first.fill("player")
    page.get_by_label("Fee").fill("20%")
    page.get_by_label("Cards struck").fill("1=1 2=1 3=1")
    page.get_by_label("Multiplier = weight").fill("2=50 3=25 8=5")
    expect(tile(page, "House edge")).to_have_text("13.7399%")


def test_finding_a_paytable(visit, expect, run):
    page = visit("view=design&from=lucky-6")
    page.get_by_label("Target house edge").fill("5%")
    found = solve(bets="lucky-6", unknown="paytable", edge="5%").paytables
    expect(page.locator("#search-result tbody tr")).to_have_count(len(found))
    downloaded(page, "Download the bet file")
    cited = run.json(command_in(page, "search-result"))["paytables"]
    assert [Fraction(each["house_edge"]["exact"]) for each in cited] == [
        p.house_edge for p in found
    ]
    page.get_by_role("button", name="Use paytable 2", exact=True).click()
    expect(tile(page, "House edge")).to_have_text(percent(found[1].house_edge))
    expect(page.get_by_label("Pays", exact=True).first).to_have_value(
        f"{found[1].pays['Two cards']} to 1"
    )


def test_planning_a_session(visit, expect, run):
    page = visit("view=session")
    page.get_by_label("Amount").fill("25")
    page.get_by_role("button", name="Add a wager").click()
    page.get_by_label("Amount").last.fill("5")
    for label, text in (("Coups, at most", "40"), ("Bankroll", "500"), ("Leave when", "200")):
        page.locator("#session").get_by_label(label).fill(text)
    page.get_by_label("Betting system").select_option("paroli")
    plan = {"coups": 40, "bankroll": 500, "goal": 200, "system": "paroli"}
    result = session(wagers={"banker": 25, "tie": 5}, **plan)
    ruin, ahead = (percent(each.value) for each in (result.session.ruin, result.session.ahead))
    for shown in (page, visit(page.url.partition("#")[2])):
        expect(tile(shown, "Ruin")).to_have_text(ruin)
        expect(shown.locator("#session-result")).to_contain_text(f"cannot be covered {ruin}")
        expect(shown.locator("#session-result")).to_contain_text(f"ends ahead {ahead}")
    chances = (bar.probability.value for bar in result.session.histogram)
    bars = [percent(chance) for chance in chances if chance]
    expect(page.locator(".bars td.number")).to_have_text(bars)
    assert run.json(command_in(page, "session-result")) == result.to_dict()
    page.locator("#session").get_by_label("Bankroll").fill("-5")
    expect(page.locator("#session").get_by_label("Bankroll")).to_have_accessible_description(
        re.compile("above 0")
    )
    expect(page.locator("#session-result")).to_be_hidden()


@over_http
def test_slow_work_can_be_stopped(visit, expect):
    page = settled(visit("view=session"))
    page.route("**/api/page/session", lambda _: None, times=1)
    page.get_by_label("Coups, at most").fill("1")
    page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Start again").click()
    expect(tile(page, "Ends ahead")).to_have_text("45.8597%")


def test_a_dropped_log(visit, expect, run):
    log = Path(shutil.copy(DATA / "logs" / "settlement.csv", "my log.csv"))
    page = visit("view=audit")
    make = """([text, name]) => {
      const dragged = new DataTransfer();
      dragged.items.add(new File([text], name));
      return dragged;
    }"""
    dropped = page.evaluate_handle(make, [log.read_text(), log.name])
    page.locator("#drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator(".verdict")).to_contain_text("4 faults in 24 coups")
    for cause in audit(log).causes:
        expect(page.locator("#audit-result")).to_contain_text(cause.description)
    assert run.json(command_in(page, "audit-result"))["fault_count"] == 4
    page.reload()
    expect(page.locator("#audit-result")).to_contain_text("Choose my log.csv again")


def test_a_log_that_needs_options(visit, expect, run):
    page = visit("view=audit")
    page.locator("#log-file").set_input_files(
        shutil.copy(DATA / "real-logs" / "onecolumn-a.csv", ".")
    )
    page.get_by_role("button", name="Read it that way").click()
    expect(page.locator(".verdict")).to_contain_text("No faults in 40 coups")
    assert run.json(command_in(page, "audit-result"))["coups"] == 40


def test_a_log_is_reshaped_on_the_page(visit, expect, run):
    page = visit("view=audit")
    page.locator("#log-file").set_input_files(shutil.copy(DATA / "misread/modelscores.json", "."))
    expect(page.locator("#audit-status")).to_contain_text("reshape it")
    page.get_by_label("Select, to reshape").fill("events[].{coup: round, winner: actual}")
    expect(page.locator(".verdict")).to_contain_text("No faults in 30 coups")
    expect(page.locator("#preview-result")).to_contain_text("winner")
    assert run.json(command_in(page, "audit-result"))["coups"] == 30


def test_a_log_is_put_in_order_by_dates_in_words(visit, expect):
    Path("dated.csv").write_text("date,winner\n3 May 2026,B\n2 May 2026,P\n")
    page = visit("view=session&wagers=banker%3D1&system=martingale")
    page.locator("#replay-file").set_input_files("dated.csv")
    expect(page.locator("#session-result")).to_contain_text("0.90")  # lose 1, then win 1.90
