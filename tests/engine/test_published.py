"""Figures that others published, and those worked out for the rule guides."""

from fractions import Fraction

import pytest

from exact_odds import Shoe, analyze, load_tableau
from exact_odds.document.definitions import tableau_data
from tests.helpers import PUBLISHED, matches, write_bet, write_tableau

OUTCOMES = ("player", "banker", "tie")


def ways_of(analysis):
    return [analysis.outcomes[name].ways for name in OUTCOMES]


@pytest.mark.parametrize("entry", PUBLISHED["outcomes"])
def test_outcome_ways(entry):
    assert ways_of(analyze(Shoe.from_decks(entry["decks"]))) == [int(entry[n]) for n in OUTCOMES]


@pytest.mark.parametrize("entry", PUBLISHED["probabilities"] + PUBLISHED["given"])
def test_outcome_probabilities(entry):
    outcomes = analyze(Shoe.from_decks(entry["decks"]), given=entry.get("condition")).outcomes
    assert all(matches(outcomes[name].probability, entry[name]) for name in OUTCOMES)


@pytest.mark.parametrize("entry", PUBLISHED["bet"], ids=lambda entry: entry["name"])
def test_catalog_bet(entry):
    analysis = analyze(Shoe.from_decks(entry["decks"]), bets=entry["name"])
    odds = analysis.bets[entry["name"]]
    assert [line.pays for line in odds.lines] == [*map(Fraction, entry["pays"].values()), -1]
    if "ways" in entry:
        assert [str(line.ways) for line in odds.lines[:-1]] == entry["ways"]
    if "house_edge" in entry:
        assert matches(odds.house_edge, entry["house_edge"])


def test_six_deck_edges():
    bets = analyze(Shoe.from_decks(6), tie_pays=8).bets
    assert bets["player"].house_edge == Fraction(18880657128, 1525814595305)
    assert bets["banker"].house_edge == Fraction(460294100, 43594702723)
    assert bets["tie"].house_edge == Fraction(220299549488, 1525814595305)
    assert matches(analyze(Shoe.from_decks(6), tie_pays=10).bets["tie"].house_edge, "-4.5756%")


def test_statistics_follow_their_definitions():
    entry = PUBLISHED["outcomes"][0]
    player, banker, tie = (int(entry[name]) for name in OUTCOMES)
    total, win = player + banker + tie, Fraction(19, 20)
    mean = (banker * win - player) / total
    odds = analyze().bets["banker"]
    assert odds.rtp == 1 + mean
    assert odds.house_edge_resolved == (player - banker * win) / (player + banker)
    assert (odds.hit_frequency, odds.push_frequency) == (
        Fraction(banker, total),
        Fraction(tie, total),
    )
    assert odds.variance == (banker * win**2 + player) / total - mean**2
    assert matches(odds.standard_deviation, "0.9274")


@pytest.mark.parametrize(
    ("name", "ways", "edge_had_banker_stood"),
    [
        ("italian-literal", [368983132621056, 379533540460032, 130352533814592], "-1.2853%"),
        ("french-literal", [399731393723904, 396239899633920, 82897913537856], "-2.8830%"),
    ],
)
def test_rule_guides(name, ways, edge_had_banker_stood, tmp_path):
    shoe = Shoe.from_decks(6)
    assert ways_of(analyze(shoe, tableau=name)) == ways
    rules = tableau_data(load_tableau(name)) | {"banker_draws_on": [0, 1, 2]}
    stood = analyze(shoe, tableau=write_tableau(tmp_path / "stood.toml", rules))
    assert matches(stood.bets["player"].house_edge, edge_had_banker_stood)


@pytest.mark.parametrize(
    ("stake", "chip", "rounding", "edge"),
    [
        (3, "0.25", None, "2.5866%"),
        (10, 1, "down", "3.3509%"),
        (10, 1, "up", "-1.2351%"),
        (10, 1, "nearest", "-1.2351%"),
    ],
)
def test_rounding_to_chips(stake, chip, rounding, edge):
    odds = analyze(stake=stake, chip=chip, rounding=rounding).bets["banker"]
    assert matches(odds.house_edge, edge)


def test_insurance(tmp_path):
    offered = "banker.initial == 6 and player.initial <= 5"
    file = write_bet(tmp_path / "cover.toml", ("player.wins", 3), ("tie", "push"), offered=offered)
    odds = analyze(bets=file).bets["cover"]
    assert matches(odds.house_edge, "0.4123%")
    assert odds.offer_frequency == Fraction(analyze(given=offered).total_ways, 4998398275503360)


def test_either_pair_on_a_depleted_shoe():
    odds = analyze("A=2 2=1 3=1 4=1 5=1", bets="either-pair").bets["either-pair"]
    assert odds.hit_frequency == Fraction(2, 15)
