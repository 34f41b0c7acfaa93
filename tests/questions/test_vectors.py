"""`deal` and `vectors`, against the naive dealer."""

import ast
import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from exact_odds import ConditionError, audit, bet_names, deal, joint, load_bet, settle, vectors
from exact_odds.catalog import game_names
from exact_odds.document.definitions import bet_fields
from tests import naive
from tests.helpers import write_bet


def test_a_coup_with_its_nets(run):
    data = run.json("deal 'Kh 2c 5d 4s 6h Ac' --bet dragon-7 --bet banker --stake 25")
    assert (data["player"], data["banker_total"], data["winner"]) == (
        ["Kh", "5d", "6h"],
        7,
        "banker",
    )
    assert {key: net["exact"] for key, net in data["nets"].items()} == {
        "dragon-7": "1000",
        "banker": "95/4",
    }
    assert "more than these 3 cards" in run.error("deal 'K 2 5'")
    assert "needs a bet" in run.error("deal '9 K K 7' --tie-pays 9")


def test_a_dealt_coup_is_a_row_of_a_log():
    assert audit([deal("Kh 2c 5d 4s 6h Ac", bets="tie").to_dict()]).passed


@pytest.mark.parametrize("decks", [1, 8, "inf"])
def test_vectors_reach_every_rule(run, decks):
    found = run.json(f"vectors --decks {decks}")["vectors"]
    openings, cells = set(), set()
    for vector in found:
        player, banker = map(list, naive.deal([*vector["cards"], "Ah", "Ah"]))
        assert (player, banker, len(player + banker)) == (
            vector["player"],
            vector["banker"],
            len(vector["cards"]),
        )
        gap = naive.total(banker) - naive.total(player)
        assert Fraction(vector["nets"]["banker"]["exact"]) == (
            Fraction(19, 20) if gap > 0 else -(gap < 0)
        )
        assert decks != 1 or len(set(vector["cards"])) == len(vector["cards"])
        openings.add(totals := (naive.total(player[:2]), naive.total(banker[:2])))
        if max(totals) < 8:
            cells.add((totals[1], naive.total(player[2:]) if player[2:] else None))
    assert openings == set(product(range(10), repeat=2))
    assert cells == set(product(range(8), [*range(10), None]))


def test_vectors_reach_every_line():
    found = vectors(bets=["lucky-6", "perfect-pair"]).vectors
    assert {each.nets["lucky-6"] for each in found} == {-1, 12, 20}
    assert {each.nets["perfect-pair"] for each in found} == {-1, 25}


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--bet tie-9 --bet lucky-6 --bet perfect-pair --bet player-dragon-bonus",
        "--tableau 7-up --bet super-7s --bet 7-up-player",
        "--stake 7 --chip 0.25 --tie-pays 9",
        "--decks 1 --bet late.toml",
        "--bet dragon-dragon --jackpot 5000",
        "--remove 'K 5' --shoe '0=16 1=4 2=4 5=4 9=4'",
    ],
)
@pytest.mark.filterwarnings("ignore:.*no effect")
@pytest.mark.sampled
def test_their_csv_is_a_log_with_no_fault(run, options):
    write_bet("late.toml", ("tie", 5), offered="player.initial == 5")
    Path("log.csv").write_text(run.out(f"vectors {options} --format csv"))
    data = run.json(f"audit log.csv {options}")
    assert (data["faults"], "settlement" in data["checked"]) == ([], True)
    assert "--shoe" in options or data["coverage"]["unseen"] == []


def test_perfect_pair_wins_on_each_side_alone_and_loses_on_color():
    def kind(hand):
        first, second = map(str, hand[:2])
        colors = {card[-1] in "dh" for card in (first, second)}
        same_rank = first[:-1] == second[:-1]
        return "perfect" if first == second else "colored" if same_rank and len(colors) == 1 else ""

    found = {(kind(v.player), kind(v.banker)) for v in vectors(bets="perfect-pair").vectors}
    assert found >= {("perfect", ""), ("", "perfect"), ("colored", ""), ("", "colored")}


SLIPS = {
    "==": [">=", "<=", "!="],
    "!=": [">", "<"],
    ">=": [">", "=="],
    ">": [">="],
    "<": ["<="],
    "and": ["or"],
    "or": ["and"],
    "not": [""],
    "same_suit": ["same_color"],
    "rank": ["value"],
    "initial": ["total"],
    "total": ["initial"],
    "player": ["banker"],
    "banker": ["player"],
}


def mutants(condition):
    """With one word or number changed, or with one part of an `and` or an `or` left out."""
    for word in re.finditer(r"[<>=!]=?|\w+", condition):
        nearby = [int(word[0]) - 1, int(word[0]) + 1] if word[0].isdigit() else []
        for slip in SLIPS.get(word[0], nearby):
            yield f"{condition[: word.start()]}{slip}{condition[word.end() :]}"
    tree = ast.parse(condition)
    for joined in (node for node in ast.walk(tree) if isinstance(node, ast.BoolOp)):
        for at, part in enumerate(list(joined.values)):
            joined.values[at] = ast.Constant(isinstance(joined.op, ast.And))
            yield ast.unparse(tree)
            joined.values[at] = part


def mutant_bets(bet, game):
    fields = bet_fields(bet)
    for at, line in enumerate(bet.lines):
        for when in mutants(line.when.text):
            lines = [*fields["line"]]
            lines[at] = lines[at] | {"when": when}
            try:
                yield when, load_bet(fields | {"line": lines}, game=game)
            except ConditionError:
                continue


# The bets on one total differ only in that total, so the two ends and one between stand for them.
CATALOG = [
    pytest.param(game, name, marks=[pytest.mark.slow] * (name not in ("perfect-pair", "lucky-6")))
    for game in game_names()
    for name in bet_names(all=True, game=game)
    if not re.fullmatch(r"(tie|.*total)-[1-35-8]|matching-dragon-[2-9jq]", name)
    and game != "three-card-genting"
]


@pytest.mark.filterwarnings("ignore:.*no effect")
@pytest.mark.parametrize(("game", "name"), CATALOG)
def test_vectors_catch_every_slip_that_a_coup_can_show(game, name):
    bet = load_bet(name, game=game)
    table = {"game": game, "tableau": bet.tableau, "jackpot": 10_000}
    found = vectors(bets=name, **table).vectors[::-1]  # the telling ones come last
    for when, mutant in mutant_bets(bet, game):
        if all(settle(coup, bet=mutant, jackpot=10_000) == coup.nets[name] for coup in found):
            nets = joint(bets={"right": bet, "mutant": mutant}, **table)
            assert all(right == wrong for right, wrong in nets), when
