"""Effects of removal and exact count tables."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import comb, prod
from random import Random

import numpy as np
import pytest

from exact_odds import Shoe, analyze, count, load_bet, removal
from tests import naive
from tests.helpers import PUBLISHED, matches, write_bet

TAGS = PUBLISHED["counting"][0]["tags"]


@pytest.mark.parametrize("entry", PUBLISHED["removal"])
def test_published_effects(entry):
    effects = removal(Shoe.from_decks(entry["decks"]), bets=entry["bet"]).bets[entry["bet"]].effects
    assert list(effects) == list("0123456789")
    assert all(matches(effects[k] * 1000, v) for k, v in entry["effects_per_thousand"].items())


@pytest.mark.parametrize(
    ("bet", "label", "labels"),
    [("tie", "0", 10), ("player-pair", "K", 13), ("perfect-pair", "5h", 52)],
)
def test_an_effect_is_a_difference_of_expectations(bet, label, labels):
    shoe, gone = Shoe.from_decks(1 + (labels == 52)), "2=4 2=4 Kc 5h" if labels == 52 else "2=4 Kc"
    effects = removal(shoe, remove=gone, bets=bet).bets[bet].effects
    before, after = (analyze(shoe, remove=r, bets=bet).bets[bet].rtp for r in (gone, [gone, label]))
    assert len(effects) == labels and effects[label] == after - before != 0
    assert effects["2h" if labels == 52 else "2"] is None


def test_suggested_tags_are_the_best_balanced_ones():
    result = removal(bets="dragon-7", tags=TAGS).bets["dragon-7"]
    deck = [0] * 3 + list(range(10))
    effects = np.array([float(effect) for effect in result.effects.values()])[deck]
    every = np.array(list(product((-1, 0, 1), repeat=10)))[:, deck]
    balanced = every[(every.sum(axis=1) == 0) & every.any(axis=1)]
    best = max(np.corrcoef(tags, effects)[0, 1] for tags in balanced)
    assert result.suggested_tags[0].betting_correlation == pytest.approx(best)
    published = np.array([0, 0, 0, 0, -1, -1, -1, -1, 2, 2])
    assert list(result.suggested_tags[1].tags.values()) == published.tolist()
    expected = np.corrcoef(published[deck], effects)[0, 1]
    assert result.given_tags.betting_correlation == pytest.approx(expected)


def test_equal_effects_suggest_no_tags(run):
    assert "no tags can follow" in run.out("removal --bet player-pair --tags K=1")


@pytest.mark.parametrize("dealt", [5, 12, 13, 16, 18])
@pytest.mark.parametrize("held", [(9, 8, 7), (17, 2, 5)])
def test_counts_at_any_depth_equal_a_sum_over_the_cards_seen(held, dealt):
    tags, ways, edges = {"K": -2, "4": 1, "7": 3}, Counter(), Counter()
    for seen in product(*(range(each + 1) for each in held)):
        if sum(seen) == dealt:
            running = sum(tag * n for tag, n in zip(tags.values(), seen, strict=True))
            left = {rank: had - n for rank, had, n in zip(tags, held, seen, strict=True)}
            deals = prod(map(comb, held, seen))
            ways[running] += deals
            edges[running] += deals * analyze(left, bets="banker").bets["banker"].house_edge
    shoe = dict(zip(tags, held, strict=True))
    found = count(shoe, bets="banker", tags=tags, dealt=dealt).bets["banker"].counts
    assert [(c.running, c.probability, c.expectation) for c in found] == [
        (r, Fraction(ways[r], comb(24, dealt)), -edges[r] / ways[r]) for r in sorted(ways)
    ]


@pytest.mark.parametrize(
    ("seed", "name"),
    list(
        enumerate(
            ["banker", "tie", "either-pair", "contrast-bonus", "perfect-pair", "offered", "small"]
        )
    ),
)
@pytest.mark.sampled
def test_counts_equal_a_direct_sum(seed, name, tmp_path):
    random = Random(seed)
    cards, dealt = naive.random_shoe(random, 9), 2 + seed % 2
    tags = {card: random.randint(-2, 3) for card in cards}
    source, offered = name, "True"
    if name == "offered":
        offered = f"player.first.rank == {cards[0][:-1]!r}"
        source = write_bet(tmp_path / "offered.toml", ("player.wins", 3), offered=offered)
    conditions = [f"not ({offered})", *(line.when.text for line in load_bet(source).lines)]
    pays = [line.pays for line in analyze(bets=source).bets[name].lines]

    @cache
    def line_of(coup):
        return naive.line_ways(conditions, [(naive.facts(coup), 1)]).index(1)

    @cache
    def lines_of(six):
        """The line of each order of six cards. Many of the shoes that are left share them."""
        return Counter(map(line_of, map(naive.deal, permutations(six))))

    deals, won, placed = Counter(), Counter(), Counter()
    for seen in combinations(range(9), dealt):
        running = sum(tags[cards[at]] for at in seen)
        rest = sorted(card for at, card in enumerate(cards) if at not in seen)
        lines = sum(map(lines_of, combinations(rest, 6)), Counter())
        ways = [lines[place] for place in range(1, len(conditions) + 1)]
        deals[running] += 1
        won[running] += sum(each * payout for each, payout in zip(ways, pays, strict=True))
        placed[running] += sum(ways)
    found = count(Counter(cards), bets=source, tags=tags, dealt=dealt).bets[name].counts
    assert [(c.running, c.true, c.probability, c.expectation) for c in found] == [
        (
            r,
            52 * (r - Fraction(sum(map(tags.get, cards)), 9) * dealt) / (9 - dealt),
            Fraction(deals[r], deals.total()),
            won[r] / placed[r] if placed[r] else None,
        )
        for r in sorted(deals)
    ]


@pytest.mark.parametrize(
    ("tags", "dealt"),
    [(TAGS, 0), (TAGS, 410), ("A=1 2=1 3=2 4=2 6=-2 7=-1 8=-2 T=1", 200), ("K=4 Q=-6", 99)],
)
def test_expectations_average_to_the_fresh_shoe(tags, dealt):
    counts = count(bets="banker", tags=tags, dealt=dealt).bets["banker"].counts
    assert sum(c.probability for c in counts) == 1
    assert sum(c.probability * c.expectation for c in counts) == analyze().bets["banker"].rtp - 1


def test_dragon_7_three_quarters_in(run):
    bet = run.json("count --bet dragon-7 --dealt 312 --tags", TAGS)["bets"]["dragon-7"]
    (row,) = (row for row in bet["counts"] if row["running"] == 8)
    assert matches(Fraction(row["probability"]["exact"]), "0.030783")
    assert matches(Fraction(row["expectation"]["exact"]), "0.010672")
    assert row["true"]["exact"] == bet["favorable_from"]["exact"] == "4"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("count --tags 5=1 --dealt 411", "410 or less"),
        ("count --tags 5=1", "--dealt"),
        ("count --tags 5=1 --dealt 9 --decks inf", "infinite"),
        ("count --tags '1 1 0 -1' --dealt 9", "labels"),
        ("count --tags 5=0.5 --dealt 9", "whole number"),
        ("count --tags '0=1 K=2' --dealt 9", "both tag"),
        ("count --tags K=1 --dealt 9 --remove 0", "need ranks"),
        ("count --tags '1=999 2=-1000 3=7 4=88 5=1' --dealt 300", "over the limit"),
        ("removal --decks inf", "finite"),
    ],
)
def test_refusals(run, line, reason):
    assert reason in run.error(line)
