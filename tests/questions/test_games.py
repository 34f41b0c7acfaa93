"""Games without draws, against published figures and a naive dealer; and seeded meters."""

import json
from collections import Counter
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from random import Random

import numpy as np
import pytest

import exact_odds as odds
from exact_odds.batch import line_ways, outcome_ways
from exact_odds.catalog import game_names
from exact_odds.game.cards import BY_CARD
from exact_odds.questions.simulate.dealing import Dealt, shuffled
from tests import naive
from tests.helpers import ROOT

LOG = ROOT / "tests" / "data" / "verdicts" / "dragontiger.json"
GAMES = game_names()[1:]


def number(card):
    return ["A", *map(str, range(2, 11)), "J", "Q", "K"].index(card[:-1]) + 1


def faces(hand):
    return sum(number(card) > 10 for card in hand)


RANKINGS = {
    "hand.first.number": lambda hand: number(hand[0]),
    "(hand.first.number + 11) % 13": lambda hand: 14 if hand[0][0] == "A" else number(hand[0]),
    "count(card.face for card in hand) == 3": lambda hand: faces(hand) == 3,
    "count(card.face for card in hand)": faces,
    "hand.total": naive.total,
    "-hand.total": lambda hand: -naive.total(hand),
    "max(card.number for card in hand)": lambda hand: max(map(number, hand)),
    "hand.first.color == 'red'": lambda hand: hand[0][-1] in "dh",
}


def winner(cards, game):
    first, second = ([RANKINGS[step](cards[turn::2]) for step in game.ranking] for turn in (0, 1))
    return "tie" if first == second else game.hands[first < second]


def random_game(seed):
    random = Random(seed)
    steps = [step for step in RANKINGS if "== 3" not in step]
    fields = {"hands": ["left", "right"], "cards": random.randint(1, 3), "tie_pays": 7}
    return fields | {
        "ranking": random.sample(steps, random.randint(1, 3)),
        "tie_loses": "1/4",
        "commission": "2%",
    }


@pytest.mark.parametrize("source", [*GAMES, *map(random_game, range(12))])
def test_against_a_naive_dealer(source):
    game, random = odds.load_game(source), Random(str(source))
    cards = [*random.choices(naive.DECK, k=3), "Kh", "Kh", "Qs", "Jc"]
    draws = list(permutations(cards, 2 * game.cards))
    expected = Counter(winner(each, game) for each in draws)
    found = odds.analyze(Counter(cards), game=source)
    assert {name: each.ways for name, each in found.outcomes.items() if each.ways} == expected
    first, second = game.hands
    net = (
        expected[first] * (1 - game.commission)
        - expected[second]
        - expected["tie"] * game.tie_loses
    )
    assert (found.total_ways, found.bets[first].house_edge) == (len(draws), -net / len(draws))
    row = [[cards.count(card) for card in naive.DECK]]
    assert outcome_ways(row, game=source).tolist() == [[expected[each] for each in game.outcomes]]
    assert line_ways(row, game=source, bet="tie")[0, 0] == expected["tie"]
    assert all(odds.deal(each, game=source).winner == winner(each, game) for each in draws[::400])


@pytest.mark.parametrize(
    ("line", "edge"),
    [
        ("dragon-tiger --bet dragon", "3.7349%"),
        ("dragon-tiger --bet tie", "32.7711%"),
        ("dragon-tiger --bet tie --tie-pays 11", "10.36%"),
        ("dragon-tiger --bet suited-tie", "13.98%"),
        ("dragon-tiger --bet tiger-big", "7.6923%"),
        ("dragon-tiger --bet dragon-small", "7.6923%"),
        ("top-card --bet home", "3.73%"),
        ("top-card --bet tie", "10.36%"),
        ("three-card --bet player", "2.41%"),
        ("three-card --bet three-faces", "83.08%"),
        ("three-card --bet total-0", "2.9140%"),
        ("three-card --bet tie", "20.7083%"),
        ("three-card-genting --bet banker", "2.25493%"),
        ("three-card-genting --bet tie", "11.77499%"),
        ("punto-banco --bet tiger", "16.6836%"),
    ],
)
def test_published_edges(run, line, edge):
    (found,) = run.json(f"--game {line}")["bets"].values()
    assert f"{found['house_edge']['decimal']:.{len(edge.partition('.')[2]) - 1}%}" == edge


@pytest.mark.parametrize(
    "line",
    [
        "bets",
        "paytable --bet all",
        "chance 'tiger.first.face' --after dragon",
        "scores",
        "removal --bet dragon-big",
        "count --bet dragon-big --tags A=1,K=-1 --dealt 99",
        "simulate --bet suited-tie --wager dragon=1 --shoes 9",
        "advantage --knowing dragon.first.rank",
        "session --side DD=tiger --coups 9",
        f"session --replay {LOG} --wager tiger-big=1",
        "streak dragon tiger --length 3 --coups 9",
        "promotion --rebate 30%",
        f"luck {LOG}",
        "solve --for tie-pays --edge 0",
        "formula",
        "report --bet all --output -",
        "deal 'Kh 2c' --bet dragon",
        "vectors",
        f"audit {LOG}",
    ],
)
def test_no_question_speaks_of_baccarat_in_another_game(run, line):
    text = run.out(f"{line} --game dragon-tiger")
    assert "ragon" in text and not {"Player", "Banker", "Tableau", "banker"} & {
        *text.replace("'", " ").split()
    }


def test_a_batch(run):
    Path("shoes.csv").write_text("A,2,3,4,5,6,7,8,9,10,J,Q,K\n" + ",".join(["32"] * 13))
    assert "31/830" in run.out("batch shoes.csv --game dragon-tiger --exact")


def test_burned_cards_stay_unseen():
    game = odds.load_game("dragon-tiger")
    order = shuffled(odds.Shoe.from_decks(1), 6, np.random.default_rng(1))
    dealt, expected = Dealt(order, odds.load_tableau("standard"), 11, game), []
    for row in order.tolist():
        left, at, last = set(row[1:]), 1 + (naive.VALUE[naive.DECK[row[0]]] or 10), False
        while not last:
            expected.append(left)
            last, left, at = at >= 52 - 11, left - {*row[at + 1 : at + 3]}, at + 3
    unseen = dealt.counts(np.arange(len(expected)), BY_CARD)
    assert [set(np.flatnonzero(each)) for each in unseen] == expected
    assert dealt.unseen.tolist() == list(map(len, expected))


def test_an_audit_finds_what_is_planted():
    rows = json.loads(LOG.read_text())
    assert odds.audit(LOG, game="dragon-tiger", strict=True).passed
    rows[0] |= {"winner": "dragon"}
    rows[1] |= {"dragon_card": "7C", "tiger_card": "7H", "winner": "tie", "net": -10}
    faults = odds.audit(rows, game="dragon-tiger").faults
    assert [(each.line, each.kind) for each in faults] == [(1, "wrong-winner"), (2, "wrong-payout")]
    assert "The log says Dragon, but it is Tiger" in faults[0].message


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.sampled
def test_vectors_are_a_log_with_no_fault(run, game):
    run.out(f"vectors --game {game} --bet all --format csv --output v.csv")
    found = odds.audit("v.csv", game=game)
    assert not found.faults and found.replayed > 99 and "settlement" in found.checked


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"hand": 1}, "unknown key 'hand'"),
        ({"ranking": ["3"]}, "ranking: '3' names no card"),
        ({"ranking": ["hand.wins"]}, "ranking: unknown fact"),
        ({"ranking": ["hand.first.rank"]}, "Use .number"),
        ({"cards": 4}, "cards: 4 to each hand is more than six"),
        ({"hands": ["margin", "b"]}, "hands: 'margin' already has a meaning"),
        ({"hands": ["a", "a"]}, "different names"),
        ({"tie_pays": None}, "'tie_pays' is missing"),
    ],
)
def test_a_bad_game_file(change, reason):
    with pytest.raises(odds.OddsError, match=reason):
        odds.load_game(random_game(0) | change)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--game dragon-tiger --tableau 7-up", "no hand draws"),
        ("--game dragon-tiger --player K", "--given"),
        ("--game dragon-tiger --bet lucky-6", "is a bet of Punto banco"),
        ("--bet suited-tie", "Use --game dragon-tiger"),
        ("--bet faces.toml", "Use --game three-card"),
        ("--game dragon-tiger --given banker.wins", "the hands are dragon and tiger"),
        ("--game dragon-tiger --shoe '0=9 1=9'", "needs"),
        (f"audit {LOG}", "add --game dragon-tiger"),
        ("--bet dragon-dragon --meter-seed 100", "both"),
        ("--bet dragon-dragon --meter-seed 100 --contribution 1% --jackpot 5", "in their place"),
        (
            "formula --bet dragon-dragon --meter-seed 100 --contribution 1%",
            "changes with the decks",
        ),
    ],
)
def test_refusals(run, line, reason):
    run.out("bets three-faces --game three-card --output faces.toml")
    assert reason in run.error(line)


def test_a_seeded_meter(run):
    line = "--bet dragon-dragon --meter-seed 10000 --contribution 20%"
    assert run.out(line, "--value", "dragon-dragon.rtp").strip() == "52.9894%"
    page = run.out(f"report {line} --output -")
    assert "20.0000%" in page.partition("from contributions")[2][:60] and "Break-even meter" in page


def test_the_mean_meter_is_what_its_recurrence_settles_to():
    bet = {"line": [{"when": "tie", "jackpot": "100%"}, {"when": "player.wins", "jackpot": "10%"}]}
    found = odds.analyze(bets=bet, meter_seed=50, contribution="25%", stake=4)
    tie, player = (float(found.outcomes[name].probability) for name in ("tie", "player"))
    meter = 0
    for _ in range(500):
        meter = tie * 50 + (1 - tie - player / 10) * meter + 1
    assert float(found.assumptions.terms.jackpot) == pytest.approx(meter)
    assert isinstance(found.assumptions.terms.jackpot, Fraction)


def test_another_game_has_no_tableaux_to_compare():
    with pytest.raises(odds.InputError, match="in Dragon Tiger no hand draws") as refusal:
        odds.compare_tableaux(against="7-up", game="dragon-tiger")
    assert refusal.value.field == "game"


def test_a_game_that_ignores_totals_has_no_margin_and_shows_none(run):
    assert "unknown fact 'margin'" in run.error("chance 'margin == 0' --game dragon-tiger")
    assert "Total" not in run.out("deal 'Kh 2c' --game dragon-tiger")
    assert "Total" in run.out("deal 'Kh 2c 3d 4s 5h 6c' --game three-card")


def test_a_run_of_initials_is_a_shoe(tmp_path):
    (path := tmp_path / "shoes.txt").write_text("DTTDDD\nTTDDTD\n")
    played = odds.session(game="dragon-tiger", wagers="dragon=1", replay=path).replay
    assert (played.coups, played.net) == (12, 7 - 5)


def test_hands_of_one_letter_are_not_taken_for_cards(run):
    text = 'name = "X"\ndecks = 8\ntie_pays = 8\nhands = ["a", "b"]\ncards = 1\n'
    Path("x.toml").write_text(text + 'ranking = ["hand.first.number"]\n')
    Path("v.csv").write_text(run.out("vectors --game x.toml --format csv"))
    assert not odds.audit("v.csv", game="x.toml").faults
