"""Every spelling of numbers, cards and shoes, and the refusals."""

from decimal import Decimal
from fractions import Fraction
from io import BytesIO, TextIOWrapper
from unittest.mock import patch

import pytest
from hypothesis import example, given, strategies as st

from exact_odds import OddsError, Shoe, analyze, load_shoe
from exact_odds.reading.cards import read_cards, read_removed
from exact_odds.reading.numbers import read_commission, read_payout, read_rate
from tests import naive
from tests.helpers import write_tableau

PAYOUTS = {
    "8": [
        8,
        "8",
        "8:1",
        "8 : 1",
        "8 to 1",
        "8-to-1",
        " 8  TO 1 ",
        "8to1",
        "9 for 1",
        "9-FOR-1",
        "8e0",
    ],
    "17/2": [
        "17/2",
        "17 / 2",
        "8.5",
        "8,5",
        8.5,
        Decimal("8.5"),
        Fraction(17, 2),
        "17:2",
        "19 for 2",
    ],
    "19/20": ["19 to 20", "0.95", 0.95, ".95", "0,950"],
    "1/2": ["1:2"],
    "0": ["0", "1 for 1"],
    "9/8": [1.125, Decimal("1.125"), "1.1250"],
    "1000000": ["1,000,000", "1 000 000", "1e6"],
}


@pytest.mark.parametrize(("pays", "written"), [(p, w) for p in PAYOUTS for w in PAYOUTS[p]])
def test_payouts(pays, written):
    assert read_payout(written) == Fraction(pays)


@pytest.mark.parametrize(
    "written",
    [
        "-1",
        "1,000",
        "1.000",
        "1,000 to 1",
        "8 to -1",
        "8:-1",
        "0 for 1",
        "8:0",
        "1/0",
        "",
        "nan",
        "8%",
        True,
        float("inf"),
        10**5000,
        "1" * 51,
        "1e-50",
    ],
    ids=lambda written: type(written).__name__,
)
def test_bad_payouts(written):
    with pytest.raises(OddsError):
        read_payout(written)


@pytest.mark.parametrize(
    ("written", "rate"),
    [
        ("5%", "1/20"),
        ("2,75 %", "11/400"),
        ("1/20", "1/20"),
        ("1/2", "1/2"),
        ("0", "0"),
        ("0.05", "1/20"),
        (0.05, "1/20"),
        ("5", "1/20"),
        (1, "1/100"),
        ("0.19", "19/100"),
        ("2.125%", "17/800"),
        ("100%", "1"),
        (Fraction(1, 4), "1/4"),
    ],
)
def test_commissions(written, rate):
    assert read_commission(written) == Fraction(rate)


@pytest.mark.parametrize("written", ["0.2", "0.5", 0.99])
def test_a_bare_rate_that_reads_two_ways_asks_for_the_sign(written):
    with pytest.raises(OddsError, match="% sign"):
        read_commission(written)


def test_only_the_commission_takes_a_bare_decimal():
    assert read_rate("-2%") == Fraction(-1, 50)
    with pytest.raises(OddsError, match="% sign"):
        read_rate("0.05")


@pytest.mark.parametrize(
    ("written", "cards"),
    [
        ("K 5,5;9h-A", "K 5 5 9h A"),
        ("1 t 10 0 x", "A 10 10 X X"),
        ("9h H9 S_K 10♠ ♥️Q", "9h 9h Ks 10s Qh"),
        ("K Clubs, KING OF clubs 5", "Kc Kc 5"),
        ("hearts 9 spades ace", "9h As"),
        ("AhKd10c", "Ah Kd 10c"),
        (["Ah", 5], "Ah 5"),
    ],
)
def test_cards(written, cards):
    assert " ".join(map(str, read_cards(written))) == cards


@pytest.mark.parametrize("written", ["11", "Z", "hearts", "9h clubs", "of", "5.5", "hearts 9c"])
def test_bad_cards(written):
    with pytest.raises(OddsError):
        read_cards(written)


def test_shoes_by_value_rank_and_card_agree():
    by_value = "0=96 " + " ".join(f"{value}=24" for value in range(1, 10))
    shoes = [
        by_value,
        by_value.replace("0=96", "T = 96").replace(" 1=", ", a="),
        dict.fromkeys(naive.RANKS, 24),
        ";".join(f"{card}=6" for card in naive.DECK),
    ]
    assert {analyze(shoe).outcomes["tie"].ways for shoe in shoes} == {83552962932288}
    assert [tuple(load_shoe(shoe).detail) for shoe in shoes] == [(0, 0), (0, 0), (1, 0), (1, 1)]


@pytest.mark.parametrize(
    ("removed", "knows", "size"),
    [
        ("9h", (1, 1), 51),
        ("K", (1, 0), 51),
        ("0", (0, 0), 51),
        ("Xh", (0, 1), 51),
        ("T=4", (1, 1), 48),
        (["5=2 K", "9h 5"], (1, 0), 47),
        ({"0": 16}, (1, 1), 36),
    ],
)
def test_removing_in_less_detail_loses_that_detail(removed, knows, size):
    shoe = analyze(Shoe.from_decks(1), remove=removed).assumptions.shoe
    assert (tuple(shoe.detail), shoe.size) == (knows, size)


def test_detail_that_the_shoe_lacks_is_dropped():
    assert analyze("0=9 5=4", remove="Kh 5s").assumptions.shoe == load_shoe("0=8 5=3")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--decks 0", "whole number from 1"),
        ("--decks 2.5", "whole number from 1"),
        ("--decks 1000001", "1,000,000 decks"),
        ("--shoe 'A=2 2=3'", "at least 6"),
        ("--shoe 'A=-2 2=30'", "negative"),
        ("--shoe 'A=9 1=9'", "twice"),
        ("--shoe 'A=9 2'", "no number"),
        ("--shoe '96 24 24 24 24 24 24 24 24 24'", "0=96 1=24"),
        ("--shoe missing.csv", "missing.csv"),
        ("--remove 5=33", "cannot remove 33 fives: the shoe holds 32."),
        ("--remove 5=30 --remove 5h=3", "cannot remove 30 fives: the shoe holds 29."),
        ("--remove K --remove Kh=9", "9 kings of hearts"),
        ("--remove 5=-1", "negative"),
        ("--decks inf --remove 5", "infinite"),
        ("--decks 6 --shoe A=9", "Keep one"),
        ("--decks 6 --decks 8", "Keep one"),
        ("--tie-pays 1e999999999", "50 digits"),
        ("--commission 101%", "over 100%"),
        ("--decks 1 --remove 'Qh=1 K=1 Xh=4'", "holds 3"),
        ("--chip 10", "needs --stake"),
        ("--rounding up", "needs --stake and --chip"),
        ("--stake 0 --chip 1", "above 0"),
        ("--tableau standrd", "Did you mean 'standard'?"),
        ("--bet dragon7", "Did you mean 'dragon-7'?"),
        ("--bet player-pair --shoe '0=9 5=9'", "needs ranks"),
        ("--bet perfect-pair --remove K", "needs suits"),
        ("--given player.pair --remove 0", "needs ranks"),
        ("--given 'player.natural and player.drew'", "cannot occur"),
        ("--player 'K 6 2'", "Player stands on 6"),
        ("--player 'K 2 2' --banker '4 5'", "natural 9"),
        ("--player 'K 2 8' --banker 'A 2 5'", "Banker stands on 3 against a third card worth 8"),
        ("--player 'K 7' --banker 'K 6 5'", "Banker stands on 6 when Player stands"),
        ("--player '2 2 2 2'", "one to three"),
        ("--decks 1 --player '9h' --banker '9h'", "cannot deal 2 nines of hearts"),
        ("--output edges.xlsx", "only report"),
        ("--value dragon-7.rtp", "Add --bet dragon-7"),
        ("--format xml", "--format"),
        ("--digits -1", "negative"),
        ("--value banker.edge", "house_edge"),
        ("--value outcomes", "not one figure"),
        ("--tie-pays 9 scores", "takes no option '--tie-pays'"),
        ("score", "Did you mean 'scores'?"),
        ("--decks", "requires an argument"),
        ("--output nowhere/out.txt", "folder"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(line)


ROWS = naive.STANDARD["banker_draws_against"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"player_draws_on": [0, 10]}, "0 to 9"),
        ({"player_draws_on": [True]}, "0 to 9"),
        ({"player_draws_on": "0-5"}, "not a list"),
        ({"banker_draws_on": [8]}, "a natural"),
        ({"player_draw_on": []}, "Did you mean 'player_draws_on'?"),
        ({"two_card_tie_ends_coup": "yes"}, "true or false"),
        ({"format": 2}, "format 1"),
        ({"naturals": [9]}, "no row for Banker 8"),
        ({"banker_draws_against": ROWS | {12: []}}, "row '12'"),
        ({"banker_draws_against": ROWS | {6: [6, 6]}}, "twice"),
    ],
)
def test_malformed_tableaux(run, change, reason):
    message = run.error("--tableau", write_tableau("bad.toml", naive.STANDARD | change))
    assert "bad.toml" in message and reason in message


def test_files_over_the_limit(run):
    assert "1 MB" in run.error("--tableau -", stdin=b"#" * 1_000_001)
    assert "not valid TOML" in run.error("--tableau -", stdin=b"naturals = [8,")


@given(st.text("0123456789.,/:%e-= toforKhX♠\n", max_size=25) | st.text(max_size=10))
@example("-")
def test_readers_raise_only_our_errors(text):
    for reader in (read_payout, read_commission, read_cards, read_removed, load_shoe):
        try:
            with patch("sys.stdin", TextIOWrapper(BytesIO())):  # a shoe named "-" is read there
                assert reader(text) is not None
        except OddsError as error:
            assert "\n" not in str(error)
