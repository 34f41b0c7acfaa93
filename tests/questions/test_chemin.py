"""Chemin de fer. The values pinned here come from independent solvers, not from the papers."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

from exact_odds import Shoe, analyze, chemin
from tests import naive


@pytest.mark.parametrize(
    ("decks", "sees", "value"),
    [
        ("inf", "totals", "-679568/53094899"),
        (6, "banker-cards", "-974653793197999/75340147272374985"),
        (6, "both-cards", "-73356216203119/5712649844821920"),
    ],
)
def test_values(decks, sees, value):
    found = chemin(Shoe.from_decks(decks), sees=sees)
    assert found.value == found.proof.lower == found.proof.upper == Fraction(value)


def test_the_classic_mixtures(run):
    text = " ".join(run.out("chemin --decks inf").split())
    assert "On 5, Player draws with chance 9/11" in text
    assert "On 6 against a stand, Banker draws with chance 859/2288" in text


def test_modern_rules_with_totals_are_punto_banco():
    found = chemin(Shoe.from_decks(6), rules="modern")
    assert found.value == -analyze(Shoe.from_decks(6)).bets["player"].house_edge
    assert all(each.draws == each.punto_banco for each in found.player + found.banker)


def best_replies(values, found):
    """Player's expectation under each side's best reply to the other, by dealing every order."""
    player = {(d.total, d.cards): d.draws for d in found.player}
    banker = {(d.total, d.cards, d.against): d.draws for d in found.banker}
    fixed, by_player, by_banker = 0, Counter(), Counter()
    draws = list(permutations(values, 6))
    for p1, b1, p2, b2, fifth, sixth in draws:
        p, b = (p1 + p2) % 10, (b1 + b2) % 10
        if max(p, b) >= 8:
            fixed += (p > b) - (p < b)
            continue
        own = p, tuple(sorted((p1, p2))) if found.sees == "both-cards" else None
        cards = None if found.sees == "totals" else tuple(sorted((b1, b2)))
        for drew, final, against, card in (
            (0, p, None, fifth),
            (1, (p + fifth) % 10, fifth, sixth),
        ):
            for takes, total in ((0, b), (1, (b + card) % 10)):
                win, seen = (final > total) - (final < total), (b, cards, against)
                by_player[own, drew] += win * (banker[seen] if takes else 1 - banker[seen])
                by_banker[seen, takes] += win * (player[own] if drew else 1 - player[own])

    def banker_may(total, _, against):
        if found.rules == "parlor" or (total, against) in ((3, 9), (5, 4)):
            return 0, 1
        return [
            total < 6
            if against is None
            else against in naive.STANDARD["banker_draws_against"][total]
        ]

    lower = sum(min(by_banker[seen, act] for act in banker_may(*seen)) for seen in banker)
    upper = sum(max(by_player[own, act] for act in {own[0] < 5, own[0] <= 5}) for own in player)
    return Fraction(fixed + lower, len(draws)), Fraction(fixed + upper, len(draws))


SHOES = [[0] * 6, [5] * 6, [0, 0, 0, 5, 5, 5], [1, 2, 3, 4, 5, 6], [9] * 7]
SHOES += [Random(seed).choices(range(10), k=7) for seed in range(7)]


@pytest.mark.parametrize("place", range(len(SHOES)))
@pytest.mark.parametrize("sees", ["totals", "banker-cards", "both-cards"])
@pytest.mark.sampled
def test_small_shoes_against_a_brute_force(place, sees):
    found = chemin(Counter(SHOES[place]), sees=sees, rules="modern" if place % 4 == 3 else "parlor")
    assert best_replies(SHOES[place], found) == (found.value, found.value)


def test_refusals(run):
    assert "Did you mean 'both-cards'" in run.error("chemin --sees both-card")
    assert "takes no option '--tableau'" in run.error("chemin --tableau standard")
