"""What a newcomer sees first: the main edges, and the ready questions under More."""

from exact_odds import analyze
from tests.browser.reading import edges_of, settled
from tests.helpers import ROOT

PHONE = {"viewport": {"width": 360, "height": 640}}


def test_a_phone_opens_on_the_main_edges(visit, expect):
    page = visit(**PHONE)
    edges = page.locator("#main-edges dd")
    expect(edges).to_have_text(["1.2351%", "1.0579%", "14.3596%"])
    expect(edges.last).to_be_in_viewport(ratio=1)
    page.locator("#decks-6").click()
    page.get_by_role("button", name="Change payouts").click()
    page.keyboard.type("9")
    expect(edges).to_have_text([*edges_of(analyze(decks=6, tie_pays=9)).values()])
    page.keyboard.type("x")
    expect(edges.first).not_to_contain_text("%")


def test_ready_questions_fill_in_the_form_and_keep_the_shoe(visit, expect):
    page = visit("view=more&cards=K+5")
    page.get_by_role("button", name="How many ties in a shoe?").click()
    expect(page.locator("#more-result")).to_contain_text("7.6125 times on average")
    page.get_by_text("Ready questions").click()
    page.get_by_role("button", name="Does Banker follow Banker?").click()
    expect(page.locator("#more-result .command").last).to_contain_text("--after banker.wins")
    expect(page.locator("#answer-title")).to_have_text("Does Banker follow Banker?")
    assert "cards=K+5" in page.url and "q.coups" not in page.url


def test_forms_take_menus_names_and_quotes(visit, expect):
    page = visit("view=more&ask=solve&q.edge=0")
    page.get_by_label("Solve for").select_option("tie-pays")
    expect(page.locator("#more-result")).to_contain_text("9.509")  # 1 / 9.5156%, less the stake
    page = visit('view=more&ask=paytable&q.bets=Banker, EZ&q.given="cards > 3"&q.digits=2')
    expect(page.locator("#more-result")).to_contain_text("1.02%")
    summary = page.locator("#question-form > .more > summary")
    expect(summary).to_have_attribute("data-filled", "2 set")


def test_a_file_dropped_on_design_is_a_bet(visit, expect):
    page = settled(visit("view=design"))
    dropping = """text => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "bet.toml"));
      dispatchEvent(new DragEvent("drop", {dataTransfer}));
    }"""
    page.evaluate(dropping, (ROOT / "docs/examples/suited-win.toml").read_text())
    expect(page.locator("#bet-form").get_by_label("Name").first).to_have_value("Suited Win")


def test_seven_up_opens_on_its_own_bets(visit, expect):
    bets = ["7-up-player", "7-up-banker", "7-up-tie"]
    edges = visit("tableau=7-up").locator("#main-edges dd")
    expect(edges).to_have_text([*edges_of(analyze(tableau="7-up", bets=bets)).values()])


def test_a_payout_may_have_a_thousands_mark(visit, expect):
    edge = edges_of(analyze(tie_pays=1000))["tie"]
    expect(visit("tie_pays=1,000").locator("#main-edges dd").last).to_have_text(edge)


def test_a_rare_win_is_not_shown_in_green(visit, expect):
    page = visit("view=audit")
    page.locator("#log-file").set_input_files(ROOT / "tests/data/verdicts/patron.csv")
    expect(page.locator(".verdict:not(.good)")).to_contain_text("won unusually much")
