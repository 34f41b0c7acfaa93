"""--pays, --max-win and --struck. Expected values are published, or worked out by hand."""

import csv
import io
from fractions import Fraction
from pathlib import Path

import pytest

from exact_odds import (
    OddsError,
    analyze,
    audit,
    deal,
    load_bet,
    luck,
    session,
    settle,
    solve,
    vectors,
)
from exact_odds.document.definitions import bet_fields
from tests.helpers import matches

SIXES = (186173936904192, 83058367551488)  # Wizard of Odds: Banker wins on 6, by its cards
DRAWS = 4998398275503360
TWO_CARD_6 = "Kh 2c 5d 4s Qh"  # Player draws to 5, and Banker stands on 6
MULTIPLIED = """
fee = "20%"
[multipliers]
cards = { 1 = 1, 3 = 1 }
times = { 2 = 3, 8 = 1 }
[[line]]
when = "player.wins"
pays = 1
multiplied_by = "player"
[[line]]
when = "tie"
pays = "push"
"""


def lucky_6_edge(two, three):
    return 1 - Fraction((two + 1) * SIXES[0] + (three + 1) * SIXES[1], DRAWS)


@pytest.mark.parametrize(
    "pays",
    [
        *("C", "c", "12 18", "12, 18", "12 to 1; 19 for 1", "12:1 18:1", "lucky-6: 12 18"),
        *("Tiger: C", [12, 18], ["12 to 1", "18 to 1"], {"lucky-6": [12, 18]}, {"lucky-6": "C"}),
    ],
    ids=str,
)
def test_each_way_to_give_payouts(pays):
    assert analyze(bets="lucky-6", pays=pays).bets["lucky-6"].house_edge == lucky_6_edge(12, 18)


@pytest.mark.parametrize("pays", ["30 to 1", "30:1", "31 for 1", "dragon-7: 30:1", 30])
def test_one_payout_in_words_is_one(pays):
    assert analyze(bets="dragon-7", pays=pays).bets["dragon-7"].lines[0].pays == 30


def test_a_set_has_no_order_and_is_refused():
    with pytest.raises(OddsError, match="as a list"):
        analyze(bets="lucky-6", pays={12, 18})


def test_all_prices_each_paytable(run):
    bets = analyze(bets=["lucky-6", "tie"], pays="all").bets
    assert list(bets) == ["lucky-6", "lucky-6-b", "lucky-6-c", "tie"]
    assert matches(bets["lucky-6-b"].house_edge, "11.6985%")
    assert "has no effect" in run("--pays all").err


def test_it_reaches_wagers_and_is_stated(run):
    options = {"wagers": {"lucky-6": 5, "banker": 1}, "pays": ["lucky-6: B", "banker: 0 0"]}
    lost_by_banker = Fraction(2230518282592256, DRAWS)
    assert session(**options).coup.expectation == -5 * lucky_6_edge(12, 23) - lost_by_banker
    assert "12, 18 for lucky-6" in run.out("session --wager lucky-6=5 --pays '12 18'")
    assert settle(deal(TWO_CARD_6), bet="lucky-6", pays="15 20", stake=2) == 30


def test_it_reaches_a_bet_that_only_the_log_names(run):
    Path("log.csv").write_text("player,banker,bet,stake,profit\nK 5 Q,2 4,Lucky 6,10,150\n")
    assert run("audit log.csv").status == 1
    assert run("audit log.csv --pays 'lucky-6: 15 20'").status == 0
    assert run("audit log.csv --pays 'lucky-6: 20 20' --max-win 150").status == 0
    assert run("audit log.csv --pays 'lucky-6: 20 20' --max-win 151").status == 1


def test_a_counted_bet_and_a_wager_each_take_their_own(run):
    line = "simulate --bet dragon-7 --wager tie=1 --shoes 20 --seed 1 --pays 'dragon-7: 50'"
    usual, dearer = (
        run.json(line, *more)["bets"]["dragon-7"]["net_per_shoe"]["estimate"]
        for more in ([], ["--pays", "tie: 9"])
    )
    assert dearer - usual == pytest.approx(81 * 0.095, rel=0.05)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--bet lucky-6 --pays 12", "takes 2 payouts, not 1. Give one for each line"),
        ("--bet lucky-6 --pays '12 18 20'", "'Two cards' and 'Three cards'"),
        ("--bet lucky-6 --pays '12 to 1 18 to 1'", "semicolons"),
        ("--bet lucky-6 --pays D", "Choose B or C"),
        ("--bet lucky-6 --bet super-6 --pays B", "could be for lucky-6 or super-6"),
        ("--bet lucky-6 --pays 'panda-8: 20'", "not a chosen bet. Use lucky-6"),
        ("--bet lucky-6 --pays B --pays 'lucky-6: C'", "twice"),
        ("session --wager lucky-6=5 --pays all", "choose B or C"),
        ("simulate --wager lucky-6=5 --pays 'lucky-6: all'", "choose B or C"),
        ("session --max-win 0.5 --system martingale --coups 9", "stakes that never change"),
        ("solve --bet dragon-7 --for pays --edge 0 --max-win 30", "over --max-win"),
        (f"deal '{TWO_CARD_6}' --bet tie --struck 'Kh=2 kh=3'", "Kh is struck twice"),
        (f"deal '{TWO_CARD_6}' --bet tie --struck K=2", "with its suit"),
    ],
)
def test_bad_input_names_the_choices(run, line, cause):
    assert cause in run.error(line)


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ("B = [1, 2]", "takes 1 payout, not 2"),
        ("2 = [1]", "starts with a letter"),
        ("all = [1]", "name is taken"),
        ("B = [1]\nb = [2]", "name is taken"),
        ("B = 9", "as a list"),
        ("B = { pay = [9] }", "Did you mean 'pays'"),
        ('rule = "late"', "Move it above"),
    ],
)
def test_bad_paytables_in_a_file(run, tables, cause):
    Path("x.toml").write_text(f'[[line]]\nwhen = "tie"\npays = 8\n[paytables]\n{tables}')
    assert cause in run.error("--bet x.toml")


def test_a_bet_with_paytables_is_written_out_whole():
    lines = [{"when": "tie", "pays": 8}, {"when": "player.wins", "loses": "1/2"}]
    tables = {"Old felt": {"pays": ["10 for 1", "lose 25%"], "source": "A rack card"}}
    bet = load_bet({"line": lines, "family": "Ties", "paytables": tables})
    assert load_bet(bet_fields(bet)) == bet
    odds = analyze(bets={"x": bet}, pays="all").bets["x-old-felt"]
    assert [line.pays for line in odds.lines] == [9, Fraction(-1, 4), -1]


def test_the_largest_win_is_applied_last(run):
    capped = analyze(bets="lucky-6", stake=100, max_win=1500).bets["lucky-6"]
    assert capped.house_edge == lucky_6_edge(12, 15)
    assert session(wagers="lucky-6=100", max_win=1500).coup.expectation == -100 * capped.house_edge
    coup = deal(TWO_CARD_6)
    assert settle(coup, bet="banker", stake=10, chip=2, rounding="up", max_win=9) == 9
    assert "no win on a --stake of 1" in run("--bet lucky-6 --max-win 1500").err


def test_a_report_has_its_head_its_paytables_and_its_rare_awards(run):
    head = "--title '<b>Filing' --prepared-by Lab --revision 2 --date 'May 2031'"
    run.out(f"report --decks 1 --bet lucky-6 --pays C {head} --output r.html")
    page = Path("r.html").read_text("utf-8")
    assert "<h1>&lt;b&gt;Filing</h1>" in page and "May 2031" in page and "100 million" not in page
    others = page.partition("Other paytables")[2].partition("<h3>")[0]
    assert all(f"{pays} to 1" in others for pays in (18, 20, 23))
    run.out("report --decks 2 --remove A --bet matching-dragon-a --output r.html")
    assert "Six is rarer than 1 in 100 million" in Path("r.html").read_text("utf-8")


@pytest.fixture
def multiplied(run):
    Path("m.toml").write_text(MULTIPLIED)
    return "m.toml"


@pytest.mark.parametrize(
    ("struck", "win"), [("none", 1), ("Kh=2", 2), ("Kh=2 9c=8 2d=8", 16), ({"Ks": 8}, 1)], ids=str
)
def test_a_coup_is_settled_by_the_cards_struck(multiplied, struck, win):
    net = 10 * win - 2
    assert settle(deal("Kh 2d 9c 4s"), bet=multiplied, struck=struck, stake=10) == net
    assert deal("Kh 2d 9c 4s", bets=multiplied, struck=struck, stake=10).nets["m"] == net


def test_a_card_dealt_twice_counts_twice_and_struck_cards_must_be_given(run, multiplied):
    assert settle(deal("4h 2d 4h 4s"), bet=multiplied, struck="4h=8", stake=10) == 638
    assert "--struck none" in run.error("deal 'Kh 2d 9c 4s' --bet m.toml")
    assert "never by 3" in run("deal 'Kh 2d 9c 4s' --bet m.toml --struck Kh=3").err


@pytest.mark.parametrize(
    "counted",
    [
        lambda coup: coup.player[:2],
        lambda coup: coup.player[1:],
        lambda coup: set(coup.player),
        lambda coup: coup.cards,
        lambda coup: [card for card in coup.player if card in coup.struck][:2],
    ],
    ids=["no third card", "no first card", "a repeat once", "both hands", "two at most"],
)
def test_vectors_catch_a_game_that_multiplies_by_the_wrong_cards(multiplied, counted):
    def net(coup, cards):
        win = 1
        for card in cards:
            win *= coup.struck.get(card, 1)
        return win - Fraction(1, 5)

    wins = [coup for coup in vectors(bets=multiplied).vectors if coup.winner == "player"]
    assert all(coup.nets["m"] == net(coup, coup.player) for coup in wins)
    assert any(coup.nets["m"] != net(coup, counted(coup)) for coup in wins)


def test_a_multiplier_games_log_is_audited(run, multiplied):
    log = run.out("vectors --bet m.toml --stake 10 --format csv")
    assert run("audit - --bet m.toml", stdin=log.encode()).status == 0
    rows = list(csv.DictReader(io.StringIO(log)))
    big = next(row for row in rows if float(row["profit"]) > 50)
    for change in ({"profit": "8"}, {"struck": big["struck"].replace("=8", "=2")}):
        changed = io.StringIO()
        writer = csv.DictWriter(changed, rows[0])
        writer.writeheader()
        writer.writerows(row | change if row is big else row for row in rows)
        assert run("audit - --bet m.toml", stdin=changed.getvalue().encode()).status == 1
    assert "struck=HEADING" in run.error(
        "audit - --bet m.toml --column struck=", stdin=log.encode()
    )


def test_luck_counts_the_multiplied_wins(run, multiplied):
    Path("log.csv").write_text("player,banker,bet,stake,struck\nKh 9c,2d 4s,m,10,Kh=8 9c=2\n")
    assert luck("log.csv", bets=multiplied).net == 158


def test_an_audit_judges_capped_wins_by_their_own_spread(run):
    rows = "K 5 Q,2 4,lucky-6,100,500\n" + "".join(f"K 9,2 {n},lucky-6,100,-100\n" for n in "345")
    Path("log.csv").write_text("player,banker,bet,stake,profit\n" + rows)
    hit = sum(SIXES) / DRAWS
    net = audit("log.csv", max_win=500).net
    assert net.expectation == pytest.approx(4 * (600 * hit - 100))
    assert net.standard_deviation == pytest.approx(2 * 600 * (hit * (1 - hit)) ** 0.5)


def test_commission_may_be_logged_on_the_win_before_its_cap(run):
    for commission, status in ((50, 0), (0, 0), (25, 1)):
        log = f"player,banker,bet,stake,profit,commission\nK 6,K 9,banker,1000,500,{commission}\n"
        assert run("audit - --max-win 500", stdin=log.encode()).status == status


def test_solve_allows_for_wins_that_are_capped():
    capped = {"stake": 100, "max_win": 1500}
    found = solve(
        bets="lucky-6", unknown="pays", line="Two cards", edge=lucky_6_edge(13, 15), **capped
    )
    assert found.solution == 13
    uncapped = solve(unknown="commission", edge="20%").solution
    with pytest.warns(UserWarning, match="max_win has no effect"):  # a win is then about 54
        assert solve(unknown="commission", edge="20%", stake=100, max_win=90).solution == uncapped


def test_a_cap_is_judged_at_the_payouts_that_solve_finds(run):
    line = "solve --bet lucky-6 --for pays --line 'Three cards' --edge 5% --max-win"
    assert run(f"{line} 27.5").err == ""
    assert "--max-win has no effect" in run(f"{line} 1000").err


def test_one_line_is_solved_with_the_others_at_a_paytable():
    found = solve(bets="lucky-6", pays="13 20", unknown="pays", line="Three cards", edge=0)
    assert found.solution == Fraction(DRAWS - 14 * SIXES[0], SIXES[1]) - 1


@pytest.mark.parametrize("name", ["Fortune 7", "Dragon 7", "dragon-seven"])
def test_an_event_may_be_a_bet_by_any_of_its_names(run, name):
    assert run(f"chance '{name}' --value probability").out == "2.2534%\n"  # Wizard of Odds


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("--bet sixes --pays B", "as in 'lucky-6: B'"),
        ("--bet lucky-6-b", "Choose lucky-6, with --pays B"),
        ("--bet lucky-6 --pays '12 lose 50%'", "Put semicolons"),
        ("--bet lucky-6 --pays 12,18", "reads as one number"),
        ("--bet lucky-6 --pays '12 -1'", '"lose 50%"'),
        ("chance dragon7", "Did you mean 'dragon-7'"),
        ("chance egalite", "Choose one"),
    ],
)
def test_advice_that_works(run, line, advice):
    assert advice in run.error(line)
