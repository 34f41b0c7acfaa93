"""A card printed on the table, against the naive dealer."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations
from random import Random

import numpy as np
import pytest

import exact_odds as odds
from exact_odds.batch import house_edges, line_ways, outcome_ways
from exact_odds.game.cards import BY_CARD
from exact_odds.options.shared import OddsOptions
from exact_odds.pricing.assumptions import assume
from exact_odds.questions.report.dossier import examples_of
from exact_odds.questions.simulate.dealing import Dealt, shuffled
from tests import naive, naive_games as brute

SEVEN_UP = naive.STANDARD | {"player_first_card": "7"}
CARDS = ["7h", "7h", "7s", "Kd", "Kd", "5c", "5c"]
SHOE = Counter(CARDS)
OUTCOMES = ["player.wins", "banker.wins"]
CONDITIONS = [
    "of_a_kind(3) == 1",
    "same_suit(banker) and player.drew",
    "count(c.color == 'red' for c in (player, banker)) > 2",
    "player.pair",
    "banker.wins",
]
BET = {"line": [{"when": when, "pays": 5 - at} for at, when in enumerate(CONDITIONS)]}
OPTIONS = {"tableau": "7-up", "bets": {"b": BET}}


@cache
def coups():
    return brute.every_draw(CARDS, SEVEN_UP)


@pytest.mark.parametrize("seed", range(6))
def test_random_tableaux_and_conditions(seed):
    random = Random(seed)
    rules = naive.random_rules(random) | {"player_first_card": random.choice(naive.RANKS)}
    cards = random.choices(naive.random_shoe(random, 5), k=7)
    dealt, shoe = brute.every_draw(cards, rules), Counter(cards)
    outcomes = odds.analyze(shoe, tableau=rules).outcomes.values()
    assert [each.ways for each in outcomes] == naive.line_ways(OUTCOMES, dealt)
    scores = Counter()
    for coup, ways in dealt:
        scores[coup["player"].total, coup["banker"].total] += ways
    found = odds.scores(shoe, tableau=rules).scores
    assert all(found[p][b].ways == scores[p, b] for p in range(10) for b in range(10))
    for when in (naive.random_condition(random, 1) for _ in range(4)):
        ways = odds.chance(shoe, condition=when, tableau=rules).ways
        assert ways == naive.line_ways([when], dealt)[0], when


@pytest.mark.parametrize(
    "when",
    [
        "card1.rank == banker.first.rank and card2.suit == player.second.suit",
        "card4.rank == player.third.rank",
        "card4.rank == banker.third.rank",
        "card5.value == 7 and card6.color == 'red' and banker.wins",
        "winner.first.color == 'red'",
        "loser.first.number == 7",
        "same_rank(player.first, card3)",
    ],
)
def test_shoe_order_leaves_the_printed_card_out(when):
    expected, _ = naive.line_ways([when], coups())
    assert odds.chance(SHOE, condition=when, tableau="7-up").ways == expected > 0


@pytest.mark.parametrize(
    "when",
    [
        "player.first.suit == 'clubs'",
        "player.first.suit != 'clubs'",
        "player.first.color in ('red', 'black')",
        "player.first.color != banker.first.color",
        "same_suit(player)",
        "same_color(player.first, banker.first)",
    ],
)
def test_a_fact_about_its_suit_is_false(when):
    assert odds.chance(condition=when, tableau="7-up").probability == 0
    assert odds.chance(condition=f"not {when}", tableau="7-up").probability == 1


@pytest.mark.parametrize(
    ("player", "banker"), [("7", ""), ("", "Kd"), ("7 7", "5c"), ("7 7h Kd", "5 K"), ("7 5 7", "")]
)
def test_mid_coup(player, banker):
    def starts(hand, cards):
        names = [card.whole or "7" for card in hand.dealt]
        return len(cards) <= len(names) and all(map(str.startswith, names, cards))

    kept = [
        (coup, ways)
        for coup, ways in coups()
        if starts(coup["player"], player.split()) and starts(coup["banker"], banker.split())
    ]
    found = odds.analyze(SHOE, player=player or None, banker=banker or None, **OPTIONS)
    assert [line.ways for line in found.bets["b"].lines] == naive.line_ways(CONDITIONS, kept)
    assert [each.ways for each in found.outcomes.values()] == naive.line_ways(OUTCOMES, kept)


def test_the_printed_card_need_not_be_in_the_shoe(run):
    line = "chance player.wins --tableau 7-up --shoe K=6 --value probability --player"
    assert run.out(line, "7 K") == "100.0000%"
    assert "the printed 7" in run.error(line, "K")
    assert "which has no suit" in run.error(line, "7h")


@pytest.mark.parametrize(
    "bet", [BET, {"line": [{"when": "player.pair", "pays": 3}]}, {"line": BET["line"][-1:]}]
)
def test_removal_and_counts(bet):
    options, whole = {"tableau": "7-up", "bets": {"b": bet}}, brute.mean(bet, coups())
    effects = odds.removal(SHOE, **options).bets["b"].effects
    left = brute.every_draw(CARDS[:-1], SEVEN_UP)
    assert effects.get("5c", effects.get("5")) == brute.mean(bet, left) - whole
    counts = odds.count(SHOE, tags="7=1 5=-1", dealt=1, **options).bets["b"].counts
    expected = brute.by_count(bet, CARDS, {7: 1, 5: -1}, SEVEN_UP)
    assert {each.running: each.expectation for each in counts} == expected


def test_batches():
    rows = [[SHOE[card] for card in naive.DECK]] * 2
    assert outcome_ways(rows, tableau="7-up").tolist() == [naive.line_ways(OUTCOMES, coups())] * 2
    found = line_ways(rows, bet=BET, tableau="7-up")
    assert found.tolist() == [naive.line_ways(CONDITIONS, coups())] * 2
    assert house_edges(rows, exact=True, **OPTIONS)["b"][1] == -brute.mean(BET, coups())


def test_a_formula():
    # The printed 7 takes none from the shoe, so all 4n sevens are left to match it.
    bet = {"line": [{"when": "player.pair and banker.first.value == 7", "pays": 99}]}
    edge = odds.formula(bets={"b": bet}, tableau="7-up", symbols="decks").bets["b"].house_edge
    for n in (1, 2, 8, 1000):
        expected = 1 - 100 * Fraction(1, 13) * Fraction(4 * n - 1, 52 * n - 1)
        assert edge.subs(dict.fromkeys(edge.free_symbols, n)) == expected


def test_dealing_and_settling():
    for draw in Random(1).sample(sorted(set(permutations(CARDS, 6))), 60):
        coup, (player, banker) = odds.deal(draw, tableau="7-up"), brute.dealt(draw, SEVEN_UP)
        assert [*map(str, coup.player + coup.banker)] == ["7", *player[1:], *banker]
        assert coup.used == len(player + banker) - 1
        for bet in (BET, {"line": [{"when": "card4.color == 'red'", "pays": 2}]}):
            hit = brute.hit(bet, brute.facts(draw, SEVEN_UP))
            assert odds.settle(coup, bet=bet) == brute.net(bet, hit, {})


def test_simulated_shoes_keep_the_printed_card_out():
    order = shuffled(odds.Shoe.from_decks(1), 8, np.random.default_rng(2))
    found = [[] for _ in order]
    dealt = Dealt(order, odds.load_tableau("7-up"), 11)
    unseen = dealt.counts(np.arange(len(dealt.shoe)), BY_CARD)
    for shoe, counts in zip(dealt.shoe, unseen, strict=True):
        found[shoe].append({naive.DECK[place] for place in np.flatnonzero(counts)})
    for row, own in zip(order, found, strict=True):
        cards = [naive.DECK[place] for place in row]
        left, at, expected = set(cards[1:]), 1 + (naive.VALUE[cards[0]] or 10), []
        while True:
            expected.append(left)
            if at >= 52 - 11:
                break
            player, banker = brute.dealt(cards[at : at + 6], SEVEN_UP)
            left, at = left - {*player[1:], *banker}, at + len(player + banker) - 1
        assert own == expected


def test_a_reports_examples_can_be_dealt():
    options = OddsOptions(shoe=SHOE, **OPTIONS)
    examples = examples_of("b", assume(options))
    possible = {
        (
            brute.hit(BET, coup)[0],
            *(c.whole or "7" for c in coup["player"].dealt + coup["banker"].dealt),
        )
        for coup, _ in coups()
    }
    shown = {(at, *map(str, each.player + each.banker)) for at, each in enumerate(examples) if each}
    assert shown <= possible
    assert {each[0] for each in shown} == {each[0] for each in possible}
