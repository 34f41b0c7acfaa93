import json
from fractions import Fraction
from pathlib import Path

import pytest

from exact_odds import audit
from tests import logs, naive
from tests.helpers import DATA, matches, write_bet


def rows_of(coups, fault=None):
    return [row for row, _ in logs.generate(coups, fault)]


@pytest.mark.parametrize(
    ("name", "kinds", "edges"),
    [
        ("clean.csv", {}, None),
        (
            "six-never-draws.csv",
            dict.fromkeys((15, 16), "banker-stood-on-6"),
            ("1.0744%", "1.2178%"),
        ),
        ("four-draws-on-ten.csv", dict.fromkeys((10, 28), "ten-as-10"), ("1.1973%", "1.0939%")),
        (
            "draws-after-natural.jsonl",
            dict.fromkeys((4, 6, 7, 10, 18, 19), "draw-after-natural"),
            None,
        ),
        ("settlement.csv", {7: "paid-for-1"} | dict.fromkeys((12, 15, 20), "lost-on-tie"), None),
    ],
)
def test_sample_logs(run, name, kinds, edges):
    result, data = run("audit", DATA / "logs" / name), run.json("audit", DATA / "logs" / name)
    assert (result.status, result.err) == (int(bool(kinds)), "")
    assert max(map(len, result.out.splitlines())) <= 80
    assert "too short to tell" in result.out
    assert [(fault["line"], fault["kind"]) for fault in data["faults"]] == list(kinds.items())
    for bet, edge in zip(("banker", "player"), edges or (), strict=False):
        assert matches(Fraction(data["follows"]["bets"][bet]["house_edge"]["exact"]), edge)


def test_a_log_without_cards_says_what_was_not_checked(run):
    out = run.out("audit", DATA / "logs" / "outcomes-only.csv")
    assert "no cards: the drawing rules were not checked" in out


@pytest.mark.parametrize(("fault", "kind"), logs.FAULTS.items())
@pytest.mark.sampled
def test_a_planted_fault_gives_exactly_its_lines(fault, kind, tmp_path):
    rows, faulty = zip(*logs.generate(3_000, fault), strict=True)
    result = audit(logs.write_csv(tmp_path / "log.csv", rows))
    assert (
        {f.line for f in result.faults} == {at for at, bad in enumerate(faulty, 2) if bad} != set()
    )
    assert [cause.kind for cause in result.causes] == [kind]


@pytest.mark.parametrize("fault", logs.FAULTS)
def test_a_fault_that_happens_once_is_found(fault, tmp_path):
    rows = rows_of(500)
    place, bad = next((at, r) for at, (r, bad) in enumerate(logs.generate(500, fault)) if bad)
    rows[place] = bad
    assert {f.line for f in audit(logs.write_csv(tmp_path / "log.csv", rows)).faults} == {place + 2}


def test_correct_coups_give_no_faults(tmp_path):
    result = audit(logs.write_csv(tmp_path / "log.csv", rows_of(100_000)))
    assert (result.coups, len(result.faults), result.follows) == (100_000, 0, None)
    assert {rate.verdict for rate in result.outcomes.values()} == {"within"}
    assert all(abs(r.observed - r.exact) < r.tolerance for r in result.rtp.values())
    assert result.outcomes["tie"].tolerance == pytest.approx(
        3 * (0.095156 * 0.904844 / 1e5) ** 0.5, rel=1e-4
    )


def test_the_followed_tableau_is_priced_and_saved(run):
    logs.write_csv("log.csv", rows_of(5_000, "never draws on 6"))
    chances = sum(
        naive.total(row["banker"].split()[:2]) == 6
        and row["player"].split()[2:][:1] in ([f"7{s}"] for s in "cdhs")
        for row in rows_of(5_000)
    )
    text = run("audit log.csv --save-tableau theirs.toml").out
    assert f"Banker stood on 6 against a 7 in {chances} of {chances} chances" in text
    assert "about 48,000,000 coups" in text
    assert run.out("--tableau theirs.toml --value banker.house_edge") == "1.0744%"
    assert run("audit log.csv --tableau theirs.toml").status == 0


def test_a_fault_that_no_tableau_can_express_offers_none(tmp_path):
    assert (
        audit(logs.write_csv(tmp_path / "l.csv", rows_of(900, "reads Player's total"))).follows
        is None
    )


def by_card(row, first):
    cards = {hand: [*row[hand].split(), "-"][:3] for hand in ("player", "banker")}
    return {f"{h[0].upper()}Card{at}": c for h in cards for at, c in enumerate(cards[h], first)}


def returned(row):
    return f"{float(row['profit']) + row['stake']:.2f}"


LAYOUTS = {
    "a column per card": lambda row: by_card(row, 1),
    "cards numbered from 0": lambda row: by_card(row, 0),
    "the third card apart": lambda row: {
        f"{hand} {part}": " ".join(row[hand].split()[cut])
        for hand in ("player", "banker")
        for part, cut in (("hand", slice(2)), ("third card", slice(2, 3)))
    },
    "a bettor's name": lambda r: {
        "Player": "P-17",
        "Player Cards": r["player"],
        "Banco": r["banker"],
    },
    "amount returned": lambda r: {
        "P": r["player"],
        "B": r["banker"],
        "Bet On": r["bet"],
        "Bet": r["stake"],
        "Return ($)": "$" + returned(r),
    },
    "a payout": lambda r: {
        "P": r["player"],
        "B": r["banker"],
        "Bet": r["bet"][0],
        "Wager": r["stake"],
        "Payout": returned(r).replace(".", ",") + " €",
        "Result": "settled",
    },
    "a column per bet": lambda r: (
        {"P": r["player"], "B": r["banker"], "net": r["profit"]}
        | {f"{bet}_bet": r["stake"] * (bet == r["bet"]) for bet in ("Player", "Banker", "Tie")}
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, tmp_path):
    about_money = len(LAYOUTS[layout](rows_of(1)[0]).keys() & {"P", "B"}) == 2
    rows, faulty = zip(
        *logs.generate(600, "ties lose" if about_money else "tens are 10"), strict=True
    )
    result = audit(logs.write_csv(tmp_path / "log.csv", map(LAYOUTS[layout], rows), delimiter=";"))
    assert [f.line for f in result.faults] == [at for at, bad in enumerate(faulty, 2) if bad] != []


def test_nested_json_is_numbered_by_item(run):
    rows, faulty = zip(*logs.generate(100, "unreduced totals"), strict=True)

    def hand(row, side):
        cards = [{"rank": c[:-1], "suit": naive.SUITS[c[-1]]} for c in row[side].split()]
        return {"cards": cards, "score": row[f"{side}_total"]}

    coups = [{"player": hand(row, "player"), "banker": hand(row, "banker")} for row in rows]
    Path("log.json").write_text(json.dumps({"table": 7, "rounds": coups}, indent=2))
    found = {fault["line"] for fault in run.json("audit log.json")["faults"]}
    assert found == {at for at, bad in enumerate(faulty, 1) if bad}


def test_other_headings_take_the_column_option(run):
    Path("log.csv").write_text("Tisch 4\nNr;Spieler;Geber;Sieger\n1;K 9;2 3;B\n")
    assert "--column player=HEADING" in run.error("audit log.csv")
    data = run.json(
        "audit log.csv --column player=spieler --column banker=3 --column winner=Sieger"
    )
    assert data["reading"]["columns"] == {
        "player": "Spieler",
        "banker": "Geber",
        "winner": "Sieger",
    }
    assert [(fault["line"], fault["kind"]) for fault in data["faults"]] == [(3, "wrong-winner")]
    assert "no column 'Nope'" in run.error("audit log.csv --column player=Nope")


def test_unreadable_rows_are_reported_and_the_audit_goes_on(run):
    good = "K 9,2 3,P,"
    rows = [
        "player,banker,winner,note",
        good + '"a stray quote',
        "#REF!,2 3,P,",
        "",
        "K 9,2",
        good + "a,b",
    ]
    rows += ["K 9,2 3,Q,", "K 9 2 3,2 3,P,", good, "player,banker,winner,note", "Total,,,"]
    Path("log.csv").write_text("\n".join(rows))
    data = run.json("audit log.csv")
    assert [(f["line"], f["kind"]) for f in data["faults"]] == [
        (n, "unreadable-row") for n in (3, 5, 6, 7, 8)
    ]
    assert data["coups"] == 3  # line 7 has only a bad winner
    assert data["reading"]["passed_over"] == {
        "empty rows": [4],
        "repeated headers": [10],
        "total rows": [11],
    }


def test_a_broken_json_line(run):
    good = '{"player": "K 9", "banker": [2, 3]}\n'
    Path("log.jsonl").write_text('{"player": oops\n' + good + "7\n" + good)
    data = run.json("audit log.jsonl")
    assert ([fault["line"] for fault in data["faults"]], data["coups"]) == ([1, 3], 2)


def test_side_bets_and_rounding(run):
    write_bet("mine.toml", ("player.natural", 2))
    Path("log.csv").write_text(
        "coup,player,banker,bet,stake,profit\n"
        "1,K K 2,3 4,Banker,3,2.75\n"
        "1,K K 2,3 4,Player Pair,1,11\n"
        "1,K K 2,3 4,Dragon 7,1,40\n"
        "2,K 9,2 3,mine,1,2\n"
        "3,K 9,2 3,perfect pair,1,-1\n"
    )

    def kinds(options):
        return {
            fault["line"]: fault["kind"] for fault in run.json(f"audit log.csv {options}")["faults"]
        }

    always = {4: "wrong-payout", 6: "unchecked-bet"}
    assert kinds("") == always | {2: "commission-rounded", 5: "unchecked-bet"}
    assert kinds("--chip 0.25 --bet mine.toml") == always
    assert kinds("--chip 0.25 --rounding up --bet mine.toml") == always | {2: "commission-rounded"}
    assert kinds(f"--chip 0.25 --commission 5.{'0' * 30}1% --bet mine.toml") == always
    assert run.json("audit log.csv")["coups"] == 3


def test_zero_for_no_card_is_refused(run):
    log = b"p1,p2,p3,b1,b2,b3\n" + b"4,5,0,2,3,0\n" * 5
    assert "both a ten-value card and no card" in run.error("audit -", stdin=log)


@pytest.mark.parametrize("name", ["csv", "markdown", "latex"])
def test_other_formats(run, name):
    assert (
        "banker-stood-on-6"
        in run("audit --format", name, DATA / "logs" / "six-never-draws.csv").out
    )
    assert run.out("audit --format", name, DATA / "logs" / "clean.csv")


@pytest.mark.parametrize(
    ("log", "kinds"),
    [
        ("player,banker,P/L,bet,stake / K 9,K 7,10,BetType.PLAYER,10", []),
        ('player,banker,bet,stake,profit / K 9,K 7,Player,"$1,000","$1,000"', []),
        ("player,banker,bet,stake,payout,commission / K 7,K 9,B,100,200,5 / K 9,K 7,P,10,20,0", []),
        ("player,banker,player_bet,player_pair_bet,profit / 4 4,K 7,10,5,65", []),
        ("player,banker,player_bet,tie_bet,player_payout,tie_payout / K 9,K 7,10,5,20,0", []),
        (
            "Player,,,Banker,, / Card 1,Card 2,Card 3,Card 1,Card 2,Card 3 / K,9,2,K,7,",
            ["draw-after-natural"],
        ),
        (
            "player,banker,winner / K 9 2,K 7,? / K 9,K 7,P",
            ["draw-after-natural", "unreadable-row"],
        ),
        ("player,banker / K 9,K 7 / K 9 (9),K 7 (7)", ["unreadable-row"]),
        ("player,banker,player_final,Decision / K 9,K 7,8,Banker", ["wrong-total", "wrong-winner"]),
    ],
)
def test_habits_of_real_logs(run, log, kinds):
    Path("log.csv").write_text(log.replace(" / ", "\n"))
    assert [fault["kind"] for fault in run.json("audit log.csv")["faults"]] == kinds
    assert run("audit log.csv").err == ""


def test_a_json_coup_with_a_list_of_bets(run):
    bets = [
        {"type": "Banker", "amount": 10, "profit": -10},
        {"type": "Tie", "amount": 5, "profit": 0},
    ]
    coups = [
        {"player": "K 9", "banker": "K 7 A", "bets": bets},
        {"player": "K 9", "banker": "K 7", "bets": []},
    ]
    Path("log.json").write_text(json.dumps({"shoes": [{"coups": coups}]}))
    data = run.json("audit log.json")
    assert [(f["line"], f["kind"]) for f in data["faults"]] == [
        (1, "draw-after-natural"),
        (1, "wrong-payout"),
    ]
    assert data["coups"] == 2


def test_payouts_that_read_two_ways_get_a_warning(run):
    log = b"player,banker,bet,stake,payout\nK 8,K 8,Tie,10,80\nK 7,K 9,Tie,10,0"
    assert "'for 1'" in run("audit -", stdin=log).err
    assert run("audit - --column returned=payout", stdin=log).status == 1


def test_unknown_headings_are_listed(run):
    assert "'Spieler'" in run.error("audit -", stdin=b"Spieler,Geber,Sieger\nK 9,K 7,Player")
