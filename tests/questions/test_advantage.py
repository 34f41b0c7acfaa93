"""Known cards, and the facts that name them."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations
from math import log
from random import Random

import pytest
from scipy.optimize import minimize_scalar

from exact_odds import advantage, analyze, audit, chance, count, deal, load_bet, report, settle
from exact_odds.bets.condition import parse_condition
from exact_odds.bets.wording import condition_in_words as in_words
from tests import naive
from tests.helpers import PUBLISHED, matches
from tests.pricing.test_together import INSURANCE, naive_net

CONDITIONS = [
    "card5.value > card6.value",
    "same_suit(card6, player.third) or same_rank(card3, card4, banker)",
    "count(c.face for c in (card1, card5, card6)) == 1",
    "winner.total - loser.total > 2",
    "not winner.pair and not loser.drew",
    "winner.third.value != 5",
    "same_color(loser) or tie",
    "count(c.number > 4 for c in (winner,)) < 2",
    "abs(player.first.number - banker.first.number) * margin >= 6",
    "max(player.total, banker.third.value, 3) - min(card2.number, cards) > 1",
    "max(c.number for c in (player,)) - min(c.number for c in (player,)) <= 4",
    "min(c.value for c in (winner, loser.first)) == 0",
]
KNOWLEDGE = [
    *(
        f"card{n}.{fact}"
        for n in (1, 2, 4, 5, 6)
        for fact in ("value", "rank", "color", "value >= 6")
    ),
    "banker.third.suit",
    "winner.total",
    "loser.first.rank",
    "card1.value + card3.value",
]


def small_game(seed):
    random = Random(seed)
    cards, rules = naive.random_shoe(random), naive.random_rules(random)
    return random, Counter(cards), rules, naive.every_draw(cards, rules)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.sampled
def test_the_facts_against_the_naive_dealer(seed):
    _, shoe, rules, draws = small_game(seed)
    for text in CONDITIONS:
        expected = naive.line_ways([text], draws)[0]
        assert chance(shoe, condition=text, tableau=rules).ways == expected, text
        assert "." not in in_words(parse_condition(text))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.sampled
def test_random_knowledge_against_the_naive_dealer(seed):
    random, shoe, rules, draws = small_game(seed)
    knowing = random.sample(KNOWLEDGE, seed % 4)
    bets = {key: load_bet(key) for key in ("player", "banker", "tie", "perfect-pair")}
    bets["insurance"] = load_bet(INSURANCE)

    def known(text, facts):
        try:
            return eval(text, facts)
        except naive.UndrawnError:
            return None

    sums = defaultdict(Counter)
    for facts, ways in draws:
        own = sums[tuple(known(text, facts) for text in knowing)]
        own.update({None: ways} | {key: ways * naive_net(bet, facts) for key, bet in bets.items()})
    found = advantage(shoe, knowing=knowing, bets=bets, tableau=rules)
    assert {case.known for case in found.cases} == sums.keys()
    for case in found.cases:
        own = sums[case.known]
        assert case.probability == Fraction(own[None], 5_040)
        assert case.expectations == {key: Fraction(own[key]) / own[None] for key in bets}
    gains = (max(0, *(own[key] for key in bets)) for own in sums.values())
    assert found.expectation == Fraction(sum(gains)) / 5_040


def test_a_best_bet_is_placed_only_where_it_is_offered():
    # One deck has 26 red cards, and 3 of the other 51 pair the first. The bet loses on black.
    red = "player.first.color == 'red'"
    bet = {"offered": "player.pair", "line": [{"when": red, "pays": 2}]}
    found = advantage(decks=1, bets=bet, knowing=red)
    assert found.bet_frequency == Fraction(26, 52) * Fraction(3, 51)
    assert found.expectation == 2 * found.bet_frequency


def test_published_figures():
    one_card, sorting = PUBLISHED["known"]
    for name in ("card1", "card5"):
        assert matches(advantage(knowing=f"{name}.value").expectation, one_card[name])
    for name, cards in (("first_card", 1), ("first_four_cards", 4)):
        knowing = [f"card{n + 1}.value >= 6" for n in range(cards)]
        assert matches(advantage(knowing=knowing).expectation, sorting[name])
    assert chance(condition="card5.value == 9").probability == Fraction(1, 13)


def test_the_kelly_stake_has_the_highest_growth():
    (_, case) = advantage(knowing="card1.value == 9", bets="player-dragon-bonus").cases
    lines = analyze(player="9", bets="player-dragon-bonus").bets["player-dragon-bonus"].lines
    best = minimize_scalar(
        lambda f: -sum(float(ln.probability) * log(1 + f * ln.pays) for ln in lines),
        bounds=(0, 0.99),
        options={"xatol": 1e-9},
    )
    assert case.kelly == pytest.approx(best.x, abs=1e-6)
    assert {case.kelly for case in advantage(knowing="tie", bets="tie").cases} == {0, 1}


def test_text_is_summarized_and_csv_is_whole(run):
    line = "advantage --knowing card1.rank --knowing card1.suit --bet player"
    assert "Of 52 cases" in run.out(line)
    assert run.out(f"{line} --format csv").count("\n") == 52
    assert "best to sit out" in run.out("advantage")


def test_a_bet_on_an_unused_card_in_every_command(tmp_path):
    bet = {"name": "six", "line": [{"when": "card6.value == 9 and player.wins", "pays": 20}]}
    assert settle(deal("9 K K 5 2 9"), bet=bet) == 20
    found = count("0=4 5=3 9=3", bets=bet, tags="9=1", dealt=1).bets["six"].counts
    assert found[1].expectation == -analyze("0=4 5=3 9=2", bets=bet).bets["six"].house_edge
    report("0=2 5=2 9=2", bets=bet, output=tmp_path / "r.html")
    rows = [("9 K", "K 5", -1), ("K 2 5", "K 2 9", 20), ("K 2 5", "K 2 8", 20)]
    log = [{"player": p, "banker": b, "bet": "six", "stake": 1, "profit": n} for p, b, n in rows]
    kinds = [(fault.line, fault.kind) for fault in audit(log, bets=bet).faults]
    assert kinds == [(1, "unchecked-bet"), (3, "wrong-payout")]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (" ".join(f"--knowing card{n}.rank" for n in range(1, 7)), "limit"),
        (" ".join(f"--knowing card{n}.value" for n in range(1, 6)), "100,000 cases"),
        ("--knowing player", "Name a fact"),
        ("--knowing card7.value", "Did you mean"),
        ("--knowing card1.suit --remove K", "needs suits"),
        ("--knowing 'count(c.face for c in (card1, player))'", "each card once"),
        ("--knowing 'margin * 999999999 * 999999999'", "10^18"),
        ("--knowing 'max(margin)'", "max(card.number for card in player)"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(f"advantage {line}")


def test_a_grid_in_slices_counts_the_same(monkeypatch):
    monkeypatch.setattr("exact_odds.engine.grid._MOST_CELLS_AT_ONCE", 20)
    cards = ["5c", "5d", "9h", "9h", "Ks", "2c", "4d"]
    condition = "card5.value > card2.value and player.first.color == 'red'"
    # The first, second and fifth cards are any three of the shoe.
    held = [(naive.VALUE[card], card[1] in "dh") for card in cards]
    hits = sum(
        red and fifth > second for (_, red), (second, _), (fifth, _) in permutations(held, 3)
    )
    assert chance(Counter(cards), condition=condition).probability == Fraction(hits, 7 * 6 * 5)


def test_a_kelly_stake_shows_only_digits_that_are_right(run):
    odds = analyze(player="9", bets="player").bets["player"]
    stake = -odds.house_edge_resolved  # at even money
    line = "advantage --bet player --knowing player.first.value --digits 25"
    assert f" {float(100 * stake):.10f}%\n" in run.out(line)
