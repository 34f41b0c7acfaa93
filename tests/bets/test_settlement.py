"""What the bettor is handed, worked out by hand."""

import pytest

from exact_odds import deal, settle


@pytest.mark.parametrize(("rounding", "paid"), [("down", 20), ("nearest", 25), ("up", 25)])
@pytest.mark.parametrize(
    ("line", "terms"),
    [
        ({"pays": 1, "jackpot": "10%"}, {"jackpot": 130}),
        ({"pays": 2, "envy": 1}, {"seats": 4}),
    ],
    ids=["10 and a jackpot of 13", "20 and envy of 3"],
)
def test_fixed_amounts_are_rounded_to_chips_with_the_win(line, terms, rounding, paid):
    bet = {"line": [{"when": "tie", **line}]}
    assert settle(deal("9 9 K K"), bet=bet, stake=10, chip=5, rounding=rounding, **terms) == paid
