"""Logs in the layouts that public programs use."""

import gzip
import json
import lzma
import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from exact_odds import OddsError, audit, load_shoe
from tests import deals, logs, naive
from tests.helpers import DATA, ROOT

REAL = DATA / "real-logs"
ROWS = deals.without(deals.dealt(1), "shoe")
HANDS = ("player", "banker")
NUMBERED = "winner=1 banker_total=2 player_total=3 banker_1=4 banker_2=5 banker_3=6 player_1=7"
NUMBERED = " ".join(f"--column {each}" for each in f"{NUMBERED} player_2=8 player_3=9".split())
PATTERN = r"^(?P<winner>[PBT]),\d,\d,(?P<banker>\w,\w,\w),(?P<player>\w,\w,\w)$"


def faults(result):
    return [(fault.line, fault.kind) for fault in result.faults]


def advice_in(error):
    """The options that a refusal opens with."""
    found = re.search(r": add (--.*?): ", error)
    return shlex.split(found[1]) if found else []


def wins(data):
    rates = data["outcomes"].values()
    return tuple(round(rate["observed"]["decimal"] * rate["observations"]) for rate in rates)


@pytest.mark.parametrize(
    ("line", "coups", "replayed", "found", "counts"),
    [
        ("roles-a.csv", 40, 40, {}, (12, 25, 3)),
        ("balance-a.json", 49, 49, dict.fromkeys((8, 10, 11, 15, 41), "lost-on-tie"), None),
        ("sequence-a.txt", 60, 0, {}, (23, 26, 11)),
        ("nocards-a.csv", 40, 0, {8: "wrong-winner"}, None),
        ("nocards-mixed-a.csv", 45, 15, {}, (15, 19, 11)),
        ("words-a.csv", 40, 40, {22: "wrong-winner"}, None),
        ("nested-a.json", 48, 48, {}, (19, 25, 4)),
        ("nested-b.json", 30, 30, {12: "wrong-payout"}, None),
        ("sqlite-a.db", 40, 40, {}, (22, 12, 6)),
        ("parquet-a.parquet", 40, 40, {}, (20, 19, 1)),
        ("nocardmark-a.csv", 40, 40, {}, (18, 17, 5)),
        (
            "onecolumn-a.csv --column cards=pk --card-order 'P1 B1 P2 B2 P3 B3'",
            40,
            40,
            {},
            (18, 17, 5),
        ),
        (f"text-a.txt {NUMBERED}", 50, 50, {}, (22, 25, 3)),
        (f"text-a.txt --pattern '{PATTERN}'", 50, 50, {}, (22, 25, 3)),
        ("cause-a.csv", 60, 60, dict.fromkeys((5, 7, 19, 23, 25), "rule-from-player-total"), None),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_the_samples(run, pack, line, coups, replayed, found, counts):
    name, _, options = line.partition(" ")
    Path("log").write_bytes(pack((REAL / name).read_bytes()))
    status, out, err = run(f"audit log {options} --format json")
    data = json.loads(out)
    assert (status, err, data["coups"], data["replayed"]) == (bool(found), "", coups, replayed)
    assert [(fault["line"], fault["kind"]) for fault in data["faults"]] == list(found.items())
    assert len(data["causes"]) == bool(found)
    assert counts in (None, wins(data))
    assert found or not data["fairness"]["suspect"]


@pytest.mark.parametrize("name", ["onecolumn-a.csv", "text-a.txt"])
def test_a_refusal_shows_options_that_work(run, name):
    error = run.error("audit", REAL / name)
    assert "delimited text" in error
    options = advice_in(error)
    assert run("audit", REAL / name, *options).out.count("No faults in") == 1


def test_a_refusal_lists_every_column(run):
    names = [f"column{letter}" for letter in "abcdefghijklmnopqrst"]
    error = run.error("audit -", stdin=f"{','.join(names)}\n{'q,' * 19}q".encode())
    assert all(repr(name) in error for name in names)


def test_cards_under_unknown_headings_are_not_passed_by(run):
    logs.write_csv(
        "log.csv", ({"l": r["player"], "r": r["banker"], "winner": r["winner"]} for r in ROWS)
    )
    assert "--column player=l --column banker=r" in run.error("audit log.csv")
    assert run.json("audit log.csv --column player=")["replayed"] == 0


@pytest.mark.parametrize(
    "words",
    [
        ("闲", "庄", "和"),
        ("閒家贏", "莊家贏 (閒對)", "和局"),
        ("플레이어", "뱅커 승", "타이"),
        ("プレイヤー", "バンカーの勝ち", "引き分け"),
        ("Jugador", "Gana la banca", "Empate"),
        ("Le joueur gagne", "Banquier", "Égalité"),
        ("Giocatore", "Vince il banco", "Pareggio"),
        ("Jogador", "BANCA", "empate"),
        ("Player wins 8 to 5 over Banker", "Banker wins, with Player Pair", "It's a tie!"),
        ("PLAYER_WIN", "Winner: Banker (natural 9)", "Push"),
    ],
)
def test_winners_in_words(words):
    said = dict(zip(("Player", "Banker", "Tie"), words, strict=True))
    rows = [row | {"winner": said[row["winner"]]} for row in ROWS]
    rows[3]["winner"] = next(word for word in words if word != rows[3]["winner"])
    assert faults(audit(rows)) == [(4, "wrong-winner")]


def test_a_side_that_loses_is_no_winner():
    rows = [ROWS[0] | {"winner": "Player loses"}, *ROWS[1:]]
    assert faults(audit(rows)) == [(1, "unreadable-row")]


def respelled(spell, pad=()):
    return [
        row | {hand: ",".join([*map(spell, row[hand].split()), *pad][:3]) for hand in HANDS}
        for row in ROWS
    ]


def number(card):
    return str(naive.RANKS.index(card[:-1]) + 1)


@pytest.mark.parametrize(
    "rows",
    [
        respelled(number),
        respelled(number, "0"),
        respelled(lambda card: card[-1].upper() + number(card).zfill(2)),
        respelled(lambda card: card, "X"),
        respelled(lambda card: str(naive.VALUE[card] or "x")),
    ],
)
def test_spellings_of_cards(rows):
    result = audit(rows)
    assert (faults(result), result.replayed, result.fairness.suspect) == ([], len(ROWS), False)


@pytest.mark.parametrize(
    "spell",
    [lambda card: "11" if card[0] == "A" else card[:-1], lambda card: str(int(number(card)) - 1)],
)
def test_an_eleven_that_may_be_no_jack_is_refused(spell):
    with pytest.raises(OddsError, match="may not be a jack"):
        audit(respelled(spell))


def test_cards_in_shoe_order_with_no_gaps():
    def in_order(row):
        player, banker = (row[hand].split() for hand in HANDS)
        return " ".join([player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]])

    rows = [{"cards": in_order(row), "winner": row["winner"]} for row in ROWS]
    assert faults(audit(rows, card_order="P1 B1 P2 B2 P3 B3")) == []


def with_balances(timing, rows=ROWS):
    balance, found = 100_000, []
    for row in rows:
        after = balance + float(row["profit"])
        shown = {"before": balance, "staked": balance - row["stake"], "after": after}[timing]
        found.append(row | {"balance": shown})
        balance = after
    return found


@pytest.mark.parametrize("timing", ["before", "staked", "after"])
@pytest.mark.parametrize("gaps", [(), ("profit",), ("player", "banker", "profit")])
def test_a_balance_is_checked(timing, gaps):
    assert faults(audit(deals.without(with_balances(timing) * 2, *gaps))) == []
    short = [row | {"profit": float(row["profit"]) - 3 * (row["coup"] == 9)} for row in ROWS]
    rows = [
        a | {"balance": b["balance"]}
        for a, b in zip(ROWS, with_balances(timing, short), strict=True)
    ]
    assert faults(audit(deals.without(rows, *gaps))) == [(9, "wrong-balance")]


def test_each_seat_has_its_own_balance():
    table = deals.dealt(1, wagers=deals.seven_seats)
    seats = [[r | {"seat": n} for r in with_balances("after", table[n::7])] for n in range(7)]
    rows = [row for coup in zip(*seats, strict=True) for row in coup]
    result = audit(rows)
    assert (faults(result), "the balance" in result.checked) == ([], True)
    with pytest.raises(OddsError, match="name the seat"):
        audit(deals.without(rows, "seat"))
    assert faults(audit(deals.without(rows, "seat"), skip="balance")) == []


@pytest.mark.parametrize(
    ("change", "role", "reason"),
    [
        (lambda r: {"profit": float(r["profit"]) * 7.8}, "profit", "wrong-payout"),
        (
            lambda r: {"winner": r["winner"][0].translate({66: "P", 80: "B"})},
            "winner",
            "wrong-winner",
        ),
        (lambda r: {"player_total": r["coup"] % 50}, "player_total", "wrong-total"),
    ],
)
def test_a_reading_that_faults_most_rows_is_refused(change, role, reason):
    rows = [row | change(row) for row in ROWS]
    with pytest.raises(OddsError, match=f"as {role}, .* at fault .{reason}"):
        audit(rows)
    with pytest.warns(match="Check that reading"):
        assert audit(rows, columns={role: role}).causes[0].kind == reason


def test_exchanged_hands_are_named():
    rows = [{"player": r["banker"], "banker": r["player"], "winner": r["winner"]} for r in ROWS]
    with pytest.raises(OddsError, match="Player and Banker exchanged"):
        audit(rows)


def test_settlement_without_cards():
    rows = [row for row, _ in logs.generate(200, "ties lose")]
    lost = [at for at, r in enumerate(rows, 1) if r["winner"] == "Tie" != r["bet"]]
    result = audit(deals.without(rows, *HANDS, "player_total", "banker_total"))
    assert faults(result) == [(at, "lost-on-tie") for at in lost] != []


@pytest.mark.parametrize(
    "text",
    [
        "BPPBT\nPBBBBP\nT\n",
        "Results\n\nShoe 1: B P P B T\nShoe 2: p b b b b p t\nB: 6, P: 4",
        "shoe,results\n1,BPPBTPB\n2,BBBPT\n",
        "BPPBTP (B=2 P=3 T=1)\nBBBBPT (B=4 P=1 T=1)",
        "庄闲闲庄和闲庄庄庄庄闲和",
        "\n".join("BPPBTPBBBBPT"),
    ],
)
def test_a_shoe_to_a_line(run, text):
    data = run.json("audit -", stdin=text.encode())
    assert (wins(data), data["faults"]) == ((4, 6, 2), [])


def test_rows_chooses_among_tables_sheets_and_paths(run):
    parts = {"day": ROWS[:10], "night": ROWS[10:15]}
    Path("log.json").write_text(json.dumps({"data": parts}))
    book = openpyxl.Workbook()
    with closing(sqlite3.connect("log.db")) as database:
        for name, rows in parts.items():
            cells = [(row["player"], row["banker"]) for row in rows]
            database.execute(f"create table {name} (player, banker)")
            database.executemany(f"insert into {name} values (?, ?)", cells)
            sheet = book.create_sheet(name)
            for row in [HANDS, *cells]:
                sheet.append(row)
        database.commit()
    book.save("log.xlsx")
    before = Path("log.db").read_bytes()
    assert "--rows day" in run.error("audit log.db")
    assert "--rows data.day" in run.error("audit log.json")
    assert "the sheet 'night'" in run.error("audit log.xlsx")
    for line in ("log.db --rows night", "log.xlsx --rows NIGHT", "log.json --rows data.night"):
        assert run.json(f"audit {line}")["coups"] == 5
    assert "'day' or 'night'" in run.error("audit log.db --rows dusk")
    assert "drop --rows" in run.error("audit --rows day", REAL / "roles-a.csv")
    assert Path("log.db").read_bytes() == before


def test_a_shoe_to_a_json_line(run):
    rows = deals.dealt(3, "with replacement")
    shoes = ([row for row in rows if row["shoe"] == number] for number in (1, 2, 3))
    lines = (json.dumps({"shoe": 7, "hands": deals.without(own, "shoe")}) for own in shoes)
    data = run.json("audit -", stdin="\n".join(lines).encode())
    (copies,) = (test for test in data["fairness"]["tests"] if test["name"] == "copies")
    assert (data["coups"], copies["message"][:12]) == (len(rows), "3 of 3 shoes")


@pytest.mark.parametrize("name", ["sqlite-a.db", "parquet-a.parquet", "roles-a.csv"])
@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_damaged_containers(run, name, pack):
    content = (REAL / name).read_bytes()
    assert "cannot unpack" in run.error("audit -", stdin=pack(content)[:-40])
    if not name.endswith("csv"):
        assert "cannot read it as" in run.error("audit -", stdin=content[:200])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--pattern '('", "not a regular expression"),
        ("--pattern 'P'", "no named group"),
        ("--pattern '(?P<playa>.)'", "Did you mean 'player'"),
        ("--pattern '(?P<winner>QQ)'", "matches no line"),
        ("--card-order 'P1 P2'", "each card once"),
        ("--column cards=1", "go together"),
    ],
)
def test_bad_options(run, options, reason):
    assert reason in run.error(f"audit {options}", REAL / "text-a.txt")


def test_todays_games(run):
    Path("fee.toml").write_text('fee = "20%"\n[[line]]\nwhen = "player.wins"\npays = 1')
    rows = "7 2,K 7,fee,10,8 / 7 2,K 9,fee,10,-12 / 7 2,K 7,fee,10,10 / 6 3,K 7,fee,10,8"
    Path("log.csv").write_text(f"player,banker,bet,stake,profit / {rows}".replace(" / ", "\n"))
    found = audit("log.csv", bets="fee.toml", tableau="7-up")
    assert faults(found) == [(4, "wrong-payout"), (5, "wrong-printed-card")]
    sixes = {"player": "K K K", "banker": "K K K", "bet": "Dragon Dragon", "stake": 1}
    assert faults(audit([sixes | {"profit": 49_999}], jackpot=50_000)) == []
    assert faults(audit([sixes | {"profit": 49_999}])) == [(1, "unchecked-bet")]
    multiplied = ROOT / "docs/examples/prosperity-tree/player.toml"
    assert "which cards were struck" in run.error("audit log.csv --bet", f"fee={multiplied}")


@pytest.mark.parametrize(
    ("text", "shoe"),
    [
        ("Kh\n9c\nKh\n\n2d\n10s\nAs\n", "Kh=2 9c=1 2d=1 10s=1 As=1"),
        ("Table 4\ncard\nking of clubs\n" + "five of hearts\n" * 5, "Kc=1 5h=5"),
        ("0\n0\n5\n9\n9\n9\n1", "0=2 5=1 9=3 1=1"),
        ("card\n" + "4\n" * 10, "4=10"),
        ("place,card\n" + "".join(f"{at},Kh\n" for at in range(1, 21)), "Kh=20"),
    ],
)
def test_a_shoe_as_a_list_of_cards(tmp_path, text, shoe):
    (tmp_path / "cards.txt").write_text(text)
    assert load_shoe(tmp_path / "cards.txt") == load_shoe(shoe)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("4\n" * 10, "without labels"),
        ("K\n" * 9 + "Z\nK", "line 10"),
        ("Cards dealt\n" + "K\n" * 9, "may not be the cards left"),
    ],
)
def test_a_list_of_cards_that_is_refused(run, text, reason):
    assert reason in run.error("--shoe -", stdin=text.encode())
